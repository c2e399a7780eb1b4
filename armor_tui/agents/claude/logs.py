"""The calls in one of Claude Code's transcripts."""

from pathlib import Path
from uuid import uuid4

from armor_tui.agents.log_reader import LogReader
from armor_tui.base.js import Json
from armor_tui.policy.call import Call, Scope
from armor_tui.storage.calls.call_store import CallStore, Outcome


def outcome_on(line: dict[str, Json]) -> Outcome | None:
    """Of the call whose result is on this line. A denial by a hook or an entry says nothing of the person."""
    said = line.get("permissionDecision") or {}
    is_by_person = str(said.get("source")).startswith("user")
    if line.get("toolDenialByPerson") or line.get("toolDenialKind") == "user-rejected":
        return Outcome.REJECTED
    if said.get("decision") == "accept":
        return Outcome.APPROVED if is_by_person else Outcome.UNASKED
    return Outcome.REJECTED if is_by_person and said.get("decision") == "reject" else None


class TranscriptReader(LogReader):
    def __init__(self, store: CallStore, path: Path) -> None:
        super().__init__(store, path)
        self._unnamed = str(uuid4())

    def take(self, line: dict[str, Json]) -> bool:
        if line.get("type") == "declined-call":
            self._note(line["call"]["id"], Outcome.REJECTED)
            return True
        if not isinstance(line.get("message"), dict):
            return False
        content = line["message"].get("content")
        self._session = line.get("sessionId") or self._session or self._unnamed
        self._began_in(line.get("cwd"))
        for block in content if isinstance(content, list) else ():
            if isinstance(block, dict) and block.get("type") == "tool_use":
                self._add(block.get("id"), Call(block["name"], block["input"], Scope(cwd=line.get("cwd"))))
            elif (
                isinstance(block, dict)
                and block.get("type") == "tool_result"
                and (outcome := outcome_on(line))
            ):
                self._note(block.get("tool_use_id"), outcome)
        return True
