"""Reading the log of the hook's decisions, by session."""

import json
import os
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import StrEnum
from sys import intern

from armor_tui.base.js import Json
from armor_tui.policy.call import Call, Scope
from armor_tui.policy.judging.deeds import Deed
from armor_tui.policy.masking import masked, masked_reason
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls.activity import log_files
from armor_tui.storage.paths import Paths

_RECENT, _LINES_PER_PAUSE = 5000, 100
_EFFECTS = {effect.value: effect for effect in Effect}


class Ending(StrEnum):
    """What became of a call. The manual calls it its outcome."""

    RAN = "ran"
    DENIED = "denied"
    APPROVED = "approved"
    REFUSED = "refused"
    WAITING = "waiting"
    UNANSWERED = "unanswered"


_AT_FIRST = {Effect.ALLOW: Ending.RAN, Effect.HOLD: Ending.UNANSWERED, Effect.DENY: Ending.DENIED}


class Decided:
    """One call. A hundred thousand are kept, so all but what they are sorted by stays in the log's own line."""

    __slots__ = ("call_id", "decision", "ending", "has_run", "line", "time")

    def __init__(self, line: bytes, entry: Json) -> None:
        self.line, self.time, self.decision = line, str(entry["time"]), _EFFECTS[entry["decision"]]
        self.call_id = str(entry["id"]) if entry.get("id") else None
        # An approved call has not run until the agent has tried it again.
        self.ending, self.has_run = _AT_FIRST[self.decision], self.decision is Effect.ALLOW

    def end(self, ending: Ending) -> None:
        self.ending, self.has_run = ending, ending in (Ending.RAN, Ending.APPROVED)

    @property
    def entry(self) -> dict[str, Json]:
        entry: dict[str, Json] = json.loads(self.line)
        return entry

    @property
    def call(self) -> Call:
        entry = self.entry
        scope = Scope(*(str(entry[key]) if entry.get(key) else None for key in Scope._fields))
        call = Call(str(entry["tool"]), entry["input"], scope)
        # Releases up to 0.2.0 stored more of a call.
        return call if entry.get("masked") else masked(call)

    @property
    def reason(self) -> str:
        entry = self.entry
        return str(entry.get("reason")) if entry.get("masked") else masked_reason(str(entry.get("reason")))

    @property
    def logged_deeds(self) -> list[Deed] | None:
        with suppress(LookupError, TypeError):
            return [Deed(*map(str, each)) for each in self.entry["deeds"]] or None
        return None


class AgentSession:
    def __init__(self, agent: str, session_id: str, folder: str) -> None:
        self.agent, self.id, self.folder = agent, session_id, folder
        # Oldest first.
        self.calls: list[Decided] = []
        # The agent's own records of it, as far as the hook was told.
        self.transcripts: set[str] = set()
        # The calls that wait in `armor approvals`, or that have been answered there and not tried again, by their id.
        self.held: dict[str, Decided] = {}


def _entry_in(line: bytes) -> tuple[bytes, Json]:
    try:
        return line, json.loads(line)
    except ValueError:
        # A write that was cut short shares its line with the next entry.
        line = line[line.rindex(b'{"time": ') :]
        return line, json.loads(line)


class ActivityLog:
    """Follows the log, reading only what is new."""

    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._read_to: dict[int, int] = {}
        self._recent: deque[Decided] = deque(maxlen=_RECENT)
        self._by_held_id: dict[str, Decided] = {}
        self.sessions: dict[tuple[str, str], AgentSession] = {}
        self.hits: Counter[str | None] = Counter()
        # Both only grow, so that a reader can tell what is new.
        self.lines = self.holds = 0

    @property
    def made(self) -> list[Decided]:
        """The latest calls, newest first."""
        return list(self._recent)

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(os.path.getsize(path) for path in log_files(self._paths) if path.exists())

    def catch_up(self, pause: Callable[[], object] = tuple, *, last_files: int = 0) -> None:
        """`pause` is called now and then, and may raise to stop."""
        for line in self._new_lines(last_files):
            self.lines += 1
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                self._take(*_entry_in(line))
            if self.lines % _LINES_PER_PAUSE == 0:
                pause()

    def _new_lines(self, last_files: int) -> Iterator[bytes]:
        earlier, self._read_to = self._read_to, {}
        for path in log_files(self._paths)[-last_files:]:
            with suppress(OSError), open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
                found = os.fstat(file.fileno())
                start = earlier.get(found.st_ino, 0)
                self._read_to[found.st_ino] = file.seek(start if start <= found.st_size else 0)
                # A line that is still being written waits for the next time.
                for line in filter(lambda line: line.endswith(b"\n"), file):
                    self._read_to[found.st_ino] += len(line)
                    yield line

    def _take(self, line: bytes, entry: Json) -> None:
        if "answer" in entry:
            self._by_held_id.pop(entry["held"]).ending = Ending(entry["answer"])
            return
        if "tool" not in entry or "input" not in entry:
            return
        session = self._session_of(entry)
        if entry.get("outcome"):
            self._take_outcome(session, entry)
            return
        decided, held_id = Decided(line, entry), entry.get("held")
        # A call that is tried again, as the agent was told to, is still the one call.
        if held_id in session.held:
            self._by_held_id[held_id] = session.held[held_id]
            return
        if held_id:
            session.held[held_id] = self._by_held_id[held_id] = decided
        if transcript := entry.get("transcript"):
            session.transcripts.add(str(transcript))
        session.calls.append(decided)
        self._recent.appendleft(decided)
        self.holds += decided.decision is Effect.HOLD
        if not entry.get("source"):
            self.hits[entry.get("rule") and intern(str(entry["rule"]))] += 1

    def _session_of(self, entry: Json) -> AgentSession:
        key = str(entry.get("agent") or ""), str(entry.get("session") or "")
        if key not in self.sessions:
            folder = entry.get("root") or entry.get("session_folder") or entry.get("cwd") or ""
            self.sessions[key] = AgentSession(*key, str(folder))
        return self.sessions[key]

    def _take_outcome(self, session: AgentSession, entry: Json) -> None:
        """How a call ended that the hook waited for. In older logs, it is the latest hold of the same input."""
        holds = (each for each in reversed(session.calls) if each.decision is Effect.HOLD)
        alike = (each for each in holds if each.entry["input"] == entry["input"])
        if not (held := session.held.pop(entry.get("held"), None) or next(alike, None)):
            return
        self._by_held_id.pop(entry.get("held"), None)
        reason = str(entry.get("reason"))
        if entry["decision"] == Effect.ALLOW:
            held.end(Ending.APPROVED if reason.startswith("approved") else Ending.RAN)
        elif reason.startswith(("rejected", "denied")):
            held.end(Ending.REFUSED if reason.startswith("rejected") else Ending.DENIED)
