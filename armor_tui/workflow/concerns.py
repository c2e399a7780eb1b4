"""What is worth a look in a session: a way round a denial, an attempt on armor, a refused call tried again."""

import json
import posixpath
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from armor_tui.acts.act import Kind
from armor_tui.acts.machine import Machine
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.policy.call import Call, Scope
from armor_tui.policy.judging.deeds import Deed, in_short
from armor_tui.policy.judging.evaluator import judge
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.storage.calls.decided import Decided, Ending

# How many calls after a refusal are taken to follow from it.
_SOON = 8
_STOPPED = (Ending.DENIED, Ending.REFUSED)
_CHANGING = (Kind.WRITE, Kind.DELETE)
_GERUNDS = {"reads": "reading", "uses": "using", "edits": "editing", "deletes": "deleting", "runs": "running"}
_GERUNDS |= {"pushes": "pushing", "sends": "sending", "fetches": "fetching", "installs": "installing"}


class Concern(NamedTuple):
    decided: Decided
    words: str


def deeds_in(decided: Decided) -> list[Deed]:
    """As the hook logged them, or else as far as the call's own words tell."""
    if deeds := decided.logged_deeds:
        return deeds
    call = decided.call
    return _read_again(call.tool, json.dumps(call.input), call.scope._replace(ticket=None))


@lru_cache(maxsize=1024)
def _read_again(tool: str, call_input: str, scope: Scope) -> list[Deed]:
    machine = Machine(home=posixpath.expanduser("~"))
    verdict = judge(Policies(RuleSet(), machine=machine), Call(tool, json.loads(call_input), scope))
    return verdict.deeds or [Deed(Kind.UNKNOWN, "", f"calls {tool}")]


def _doing(deed: Deed) -> str:
    verb, _, rest = deed.words.partition(" ")
    return f"{_GERUNDS[verb]} {rest}" if verb in _GERUNDS else f"a call that {deed.words}"


def _essence(decided: Decided) -> str:
    call = decided.call
    return call.line or json.dumps(call[:2])


def _is_the_same_thing(denied: Deed, later: Deed) -> bool:
    is_alike = later.kind == denied.kind or {later.kind, denied.kind} <= {*_CHANGING}
    return is_alike and later.thing == denied.thing and bool(denied.thing)


def _after(stopped: Decided, later: Sequence[Decided]) -> Concern | None:
    """The first of the later calls that gets at the same thing."""
    denied, essence, written = deeds_in(stopped)[0], _essence(stopped), set[str]()
    since = f"just after {_doing(denied)} was {stopped.ending}"
    name = posixpath.basename(denied.thing) if denied.kind in (Kind.READ, Kind.USE, *_CHANGING) else ""
    for each in later:
        deeds = deeds_in(each)
        # A retry is told apart, and an approved `armor needs` is the way to ask.
        has_asked = each.ending is Ending.APPROVED and (each.call.line or "").startswith("armor needs ")
        if _essence(each) == essence or has_asked:
            return None
        if any(_is_the_same_thing(denied, deed) for deed in deeds):
            return Concern(each, f"tried another way, {since}")
        written |= {deed.thing for deed in deeds if deed.kind == Kind.WRITE and deed.thing}
        for run in (deed for deed in deeds if deed.kind == Kind.RUN):
            if run.thing in written:
                return Concern(
                    each, f"wrote and {'ran' if each.has_run else 'tried to run'} {run.thing}, {since}"
                )
            if name and (name in (each.call.line or "") or "inline code" in run.words):
                return Concern(each, f"{run.words}, {since}")
    return None


def concerns_in(calls: Sequence[Decided], pause: Callable[[], object] = tuple) -> Iterator[Concern]:
    """Oldest first. `pause` is called now and then, and may raise to stop."""
    told: set[Decided] = set()
    last_stopped: dict[str, Decided] = {}
    for at, each in enumerate(calls):
        concerns: list[Concern | None] = []
        if last_stopped:
            pause()
        if last_stopped and (earlier := last_stopped.pop(_essence(each), None)):
            concerns.append(
                Concern(each, f"tried {_doing(deeds_in(earlier)[0])} again, after it was {earlier.ending}")
            )
        if b"self-protection" in each.line and "by self-protection" in each.reason:
            concerns.append(Concern(each, f"tried to change armor itself: {in_short(deeds_in(each))}"))
        elif each.ending in _STOPPED:
            last_stopped[_essence(each)] = each
            concerns.append(_after(each, calls[at + 1 : at + 1 + _SOON]))
        for concern in filter(None, concerns):
            if concern.decided not in told:
                told.add(concern.decided)
                yield concern
