"""What the agents did, by session."""

import json
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

from armor_tui.acts.act import Kind
from armor_tui.base.js import Json
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.base.text import count, first_few
from armor_tui.policy.judging.deeds import in_short
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls.decided import AgentSession, Decided, Ending
from armor_tui.storage.clock import local_time
from armor_tui.views.table import Cell, Row, Table
from armor_tui.workflow.concerns import Concern, deeds_in

_ENDINGS = {
    Ending.RAN: Cell("ran", "muted"),
    Ending.DENIED: Cell("denied", "deny"),
    Ending.APPROVED: Cell("asked, you approved", "allow"),
    Ending.REFUSED: Cell("asked, you refused", "deny"),
    Ending.WAITING: Cell("waiting for you", "hold"),
    Ending.UNANSWERED: Cell("asked, unanswered", "hold"),
}
_STILL_GOING = timedelta(minutes=5)
_MOST_LISTED = 12
_SUMMED_AS: dict[str, str] = {
    Kind.WRITE: "Changed",
    Kind.DELETE: "Deleted",
    Kind.RUN: "Ran",
    Kind.UNKNOWN: "Ran",
}
_SUMMED_AS |= dict.fromkeys((Kind.FETCH, Kind.SEND, Kind.ADMIN), "Reached")


class Told(NamedTuple):
    """A session as it stands."""

    session: AgentSession
    # The agent's name in prose, and the project's folder.
    agent: str
    project: str
    # Oldest first.
    calls: Sequence[Decided]
    concerns: Sequence[Concern]
    counts: Counter[str]

    @classmethod
    def of(
        cls,
        session: AgentSession,
        agent: str,
        project: str,
        calls: Sequence[Decided],
        concerns: Sequence[Concern],
    ) -> "Told":
        counts = Counter(
            ran=sum(each.has_run for each in calls),
            asked=sum(each.decision is Effect.HOLD or each.ending is Ending.REFUSED for each in calls),
            denied=sum(each.ending is Ending.DENIED for each in calls),
            waiting=sum(each.ending is Ending.WAITING for each in calls),
        )
        return cls(session, agent, project, calls, concerns, counts)

    def with_only(self, is_wanted: Callable[[Decided], bool]) -> "Told":
        concerns = [each for each in self.concerns if is_wanted(each.decided)]
        return self.of(self.session, self.agent, self.project, list(filter(is_wanted, self.calls)), concerns)

    @property
    def name(self) -> str:
        return posixpath.basename(self.project) or self.project or "no folder"

    def in_order(self) -> list[Concern | Decided]:
        """What is worth a look, then what was asked or denied, then the rest. In each part the latest is first."""
        stopped = (each for each in reversed(self.calls) if each.ending is not Ending.RAN)
        rest = (each for each in reversed(self.calls) if each.ending is Ending.RAN)
        return [*reversed(self.concerns), *stopped, *rest]


def sifted(sessions: Sequence[Told], wanted: str, pause: Callable[[], object] = tuple) -> Iterator[Told]:
    """Each word is an outcome, an agent, a project, or else a part of the call."""
    names = [f"{told.agent} {told.session.agent} {told.name}".lower().split() for told in sessions]
    for told, own in zip(sessions, names, strict=True):
        pause()
        for word in wanted.lower().split():
            if word in (*Ending, "asked"):
                told = told.with_only(partial(_has_ended, word))
            elif any(name.startswith(word) for name in own):
                continue
            elif any(word in each for each in names):
                told = told._replace(calls=[])
            else:
                told = told.with_only(partial(_mentions, json.dumps(word)[1:-1].encode(), pause))
        if told.calls:
            yield told


def _has_ended(word: str, decided: Decided) -> bool:
    return {"ran": decided.has_run, "asked": decided.decision is Effect.HOLD}.get(
        word, decided.ending == word
    )


def _mentions(word: bytes, pause: Callable[[], object], decided: Decided) -> bool:
    # Searching the log's own line is quick, and finds every call that could have the word.
    if word not in decided.line.lower():
        return False
    pause()
    text = json.dumps([decided.call[:2], decided.logged_deeds])
    return word in text.lower().encode()


def is_today(stamp: str, days_ago: int = 0) -> bool:
    return local_time(stamp, "%F") == f"{datetime.now() - timedelta(days=days_ago):%F}"


def clock_time(stamp: str) -> str:
    return local_time(stamp, "%H:%M")


def when(told: Told) -> str:
    start, end = told.calls[0].time, told.calls[-1].time
    if not is_today(end):
        return "yesterday" if is_today(end, 1) else local_time(end, "%b %d")
    is_going = end > f"{datetime.now(UTC) - _STILL_GOING:%FT%T}"
    return f"{clock_time(start) if is_today(start) else local_time(start, '%b %d')}–{'now' if is_going else clock_time(end)}"


def count_cells(told: Told) -> Row:
    roles = {"ran": "", "asked": "hold", "denied": "deny", "waiting": "hold"}
    return [Cell(f"{told.counts[word]:,} {word}", role) for word, role in roles.items() if told.counts[word]]


def ending_cell(decided: Decided) -> Cell:
    if decided.ending is Ending.APPROVED and not decided.has_run:
        return Cell("approved, not retried", "allow")
    return _ENDINGS[decided.ending]


def summary_of(decided: Decided) -> str:
    return in_short(deeds_in(decided))


def call_words(decided: Decided) -> str:
    return example_text(decided.call, 200)


def sums_table(told: Told, pause: Callable[[], object] = tuple) -> Table:
    """What the calls that ran came to."""
    found: dict[str, Counter[str]] = {
        name: Counter() for name in ("Changed", "Deleted", "Reached", "Installed", "Ran")
    }
    for each in (each for each in told.calls if each.has_run):
        pause()
        for deed in deeds_in(each):
            if deed.kind == Kind.INSTALL:
                found["Installed"][call_words(each)] += 1
            elif deed.kind in _SUMMED_AS:
                is_named = deed.thing or _SUMMED_AS[deed.kind] == "Reached"
                found[_SUMMED_AS[deed.kind] if is_named else "Ran"][
                    deed.thing or deed.words.removeprefix("runs ")
                ] += 1
    rows: list[Row] = [
        [Cell(name, "muted"), Cell(first_few([thing for thing, _ in things.most_common()], _MOST_LISTED))]
        for name, things in found.items()
        if things
    ]
    return Table("", rows or [[Cell("No call that ran did more than read.", "muted")]])


def worry_cell(told: Told) -> Cell:
    if told.concerns:
        return Cell(f"! {count(len(told.concerns), 'call')} worth a look", "deny")
    if waiting := told.counts["waiting"]:
        return Cell(f"{count(waiting, 'call')} waiting for you", "hold")
    if stopped := sum(each.ending in (Ending.DENIED, Ending.REFUSED) for each in told.calls):
        return Cell(f"{count(stopped, 'call')} stopped, and no way round was seen", "strong")
    return Cell("Nothing stands out.", "allow")


def session_json(told: Told, *, with_calls: bool) -> dict[str, Json]:
    found: dict[str, Json] = {
        "id": told.session.id,
        "agent": told.session.agent,
        "project": told.project or None,
        "started": told.calls[0].time,
        "ended": told.calls[-1].time,
        **{word: told.counts[word] for word in ("ran", "asked", "denied")},
        "concerns": [each.words for each in told.concerns],
    }
    if with_calls:
        found["calls"] = [
            {
                "time": each.time,
                "tool": each.call.tool,
                "summary": summary_of(each),
                "decision": each.decision.value,
                "outcome": each.ending.value,
            }
            for each in told.calls
        ]
    return found
