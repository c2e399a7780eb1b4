"""The calls in one of Claude Code's transcripts."""

from uuid import uuid4

from armor_tui.agents.log_reader import LogReader
from armor_tui.base.js import Json
from armor_tui.policy.call import Call, Scope
from armor_tui.storage.calls.call_store import CallStore


class TranscriptReader(LogReader):
    def __init__(self, store: CallStore) -> None:
        super().__init__(store)
        self._unnamed = str(uuid4())

    def take(self, line: dict[str, Json]) -> bool:
        if not isinstance(line.get("message"), dict):
            return False
        content = line["message"].get("content")
        self._session = line.get("sessionId") or self._session or self._unnamed
        self._began_in(line.get("cwd"))
        for block in content if isinstance(content, list) else ():
            if isinstance(block, dict) and block.get("type") == "tool_use":
                self._add(block.get("id"), Call(block["name"], block["input"], Scope(cwd=line.get("cwd"))))
        return True
