"""Judging trial calls on both sides of a change. Most keep their verdict, so that case is made cheap."""

from collections.abc import Callable

from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.judging.reading import Reading
from armor_tui.policy.judging.verdict import Verdict
from armor_tui.policy.policies import Policies
from armor_tui.policy.protection.check import objection_to
from armor_tui.policy.rules.rule import Effect

# The old verdict and the new.
Shift = tuple[Verdict, Verdict]
_Finder = Callable[[Policies, Policies, Call, str], Shift | None]


def shift_of(old: Policies, new: Policies, call: Call, enforcer: str) -> Shift | None:
    """None if the decision stays."""
    return _rules_first(_changed, old, new, call, enforcer)


class Trials:
    """It remembers verdicts, which depend on the disk, so it must not outlive one search."""

    def __init__(self, old: Policies, new: Policies) -> None:
        self._old, self._new = old, new
        self._known: dict[tuple[str, str], Shift | None] = {}

    @property
    def made(self) -> int:
        return len(self._known)

    def loosened(self, call: Call, enforcer: str) -> Shift | None:
        if (key := (repr(call), enforcer)) not in self._known:
            self._known[key] = _rules_first(_loosened, self._old, self._new, call, enforcer)
        return self._known[key]


def _rules_first(find: _Finder, old: Policies, new: Policies, call: Call, enforcer: str) -> Shift | None:
    """The same self-protection on both sides can hide a shift, but never make one, so it is asked last."""
    if old.protected and old.protected == new.protected:
        found = find(old._replace(protected=None), new._replace(protected=None), call, enforcer)
        if not (found and objection_to(Reading(call, old.machine), old.protected)):
            return found
    return find(old, new, call, enforcer)


def _changed(old: Policies, new: Policies, call: Call, enforcer: str) -> Shift | None:
    was, now = decide(old, call, enforcer), decide(new, call, enforcer)
    return None if was.decision is now.decision else (was, now)


def _loosened(old: Policies, new: Policies, call: Call, enforcer: str) -> Shift | None:
    if (now := decide(new, call, enforcer)).decision is Effect.DENY:
        return None
    was = decide(old, call, enforcer)
    return (was, now) if now.decision.strictness < was.decision.strictness else None
