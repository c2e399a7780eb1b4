"""How a person answered the prompts that an agent showed itself. Its own records say so."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from armor_tui.agents.claude.logs import outcome_on
from armor_tui.agents.copilot.dialect import translate
from armor_tui.agents.dialects import DIALECTS
from armor_tui.agents.log_reader import WRONG_SHAPE
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.call import Call
from armor_tui.policy.masking import masked
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls.call_store import Outcome
from armor_tui.storage.calls.decided import AgentSession, Decided, Ending

# A prompt that is older may belong to an agent that has been closed.
_WAITING_SECONDS = 3600


class Answers:
    """Follows the records of one session, reading only what is new."""

    # A line without one of these says nothing of a prompt.
    MARKS: tuple[bytes, ...] = ()

    def __init__(self, session: AgentSession) -> None:
        self.session = session
        self._read_to: dict[Path, int] = {}
        self.is_live = False

    def files(self) -> Iterator[Path]:
        yield from ()

    def take(self, line: Json) -> None:
        raise NotImplementedError

    def settle(self, calls: list[Decided]) -> None:
        """Give each call the ending that has been read for it."""

    def catch_up(self) -> None:
        self.is_live = False
        for path in self.files() if re.fullmatch(r"[\w-]+", self.session.id) else ():
            with (
                suppress(OSError, ValueError),
                open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file,
            ):
                self.is_live |= time.time() - os.fstat(file.fileno()).st_mtime < _WAITING_SECONDS
                file.seek(self._read_to.setdefault(path, 0))
                for line in filter(lambda line: line.endswith(b"\n"), file):
                    self._read_to[path] += len(line)
                    with suppress(*WRONG_SHAPE, ArmorError):
                        if any(mark in line for mark in self.MARKS):
                            self.take(json.loads(line))
        self.settle(self.session.calls[:])


class ClaudeAnswers(Answers):
    MARKS = (b'"tool_result"', b'"declined-call"')

    def __init__(self, session: AgentSession) -> None:
        super().__init__(session)
        self._by_call: dict[str | None, Outcome | None] = {}

    def files(self) -> Iterator[Path]:
        # Releases up to 0.2.0 did not log where the transcript is.
        usual = (DIALECTS["claude"].home / "projects").glob(f"*/{self.session.id}.jsonl")
        yield from {*usual, *map(Path, list(self.session.transcripts))}

    def take(self, line: Json) -> None:
        if line.get("type") == "declined-call":
            self._by_call[line["call"]["id"]] = Outcome.REJECTED
            return
        for block in line["message"]["content"]:
            if block["type"] == "tool_result":
                self._by_call.setdefault(block["tool_use_id"], outcome_on(line))

    def settle(self, calls: list[Decided]) -> None:
        for each in calls if self._read_to else ():
            outcome = self._by_call.get(each.call_id)
            if each.decision is Effect.ALLOW and outcome is Outcome.REJECTED:
                each.end(Ending.REFUSED)
            elif each.decision is Effect.HOLD and each.ending in (Ending.UNANSWERED, Ending.WAITING):
                is_open = self.is_live and each.call_id not in self._by_call
                unanswered = Ending.WAITING if is_open else Ending.UNANSWERED
                each.end(_BY_OUTCOME.get(outcome, unanswered))


_BY_OUTCOME: dict[Outcome | None, Ending] = {
    Outcome.APPROVED: Ending.APPROVED,
    Outcome.REJECTED: Ending.REFUSED,
    Outcome.UNASKED: Ending.RAN,
}


class CopilotAnswers(Answers):
    """The hook is told no id, so a prompt is known by its input and its turn."""

    MARKS = (b'"permission.requested"', b'"permission.completed"')

    def __init__(self, session: AgentSession) -> None:
        super().__init__(session)
        self._asked: dict[str, Json] = {}
        self._endings: dict[str, Ending] = {}

    def files(self) -> Iterator[Path]:
        yield DIALECTS["copilot"].home / "session-state" / self.session.id / "events.jsonl"

    def take(self, line: Json) -> None:
        data = line["data"]
        if line["type"] == "permission.completed":
            # With no terminal, Copilot answers by itself, in the same words.
            is_by_a_person, is_yes = (
                data.get("decisionSource") == "human_response",
                data["result"]["kind"].startswith("approved"),
            )
            yes, no = (Ending.APPROVED, Ending.REFUSED) if is_by_a_person else (Ending.RAN, Ending.UNANSWERED)
            self._endings[data["requestId"]] = yes if is_yes else no
        elif (request := data["permissionRequest"])["kind"] == "hook":
            servers = DIALECTS["copilot"].servers_file
            tool, fields = translate(request["toolName"], request["toolArgs"], servers, self.session.folder)
            self._asked[data["requestId"]] = masked(Call(tool, fields)).input

    def settle(self, calls: list[Decided]) -> None:
        asked = dict(self._asked)
        for each in calls if asked else ():
            entry = each.entry if each.decision is Effect.HOLD else {"held": True}
            if not entry.get("held") and (
                key := next((key for key in asked if asked[key] == entry["input"]), None)
            ):
                del asked[key]
                each.end(self._endings.get(key, Ending.WAITING if self.is_live else Ending.UNANSWERED))


def answers_of(session: AgentSession) -> Answers:
    """Under the other agents it is the hook that waits, and its own log has the answer."""
    return {"claude": ClaudeAnswers, "copilot": CopilotAnswers}.get(session.agent, Answers)(session)
