"""Judging a search's trial calls on both sides of a change. Most show nothing, and are dismissed cheaply."""

from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import Policies, decide
from armor_tui.policy.judging.verdict import Verdict
from armor_tui.policy.rules.rule import Effect


class Trials:
    """It remembers verdicts, which depend on the disk, so it must not outlive one search."""

    def __init__(self, old: Policies, new: Policies) -> None:
        self._sides = old, new
        # The same self-protection on both sides can hide a loosening, but never make one.
        is_alike = old.objection == new.objection
        self._bare = [side._replace(objection=None) if is_alike else side for side in self._sides]
        self._known: dict[tuple[str, str], tuple[Verdict, Verdict] | None] = {}

    def loosened(self, call: Call, enforcer: str) -> tuple[Verdict, Verdict] | None:
        """The old verdict and the new, if the new is looser."""
        if (key := (repr(call), enforcer)) not in self._known:
            found = _loosened(self._bare[0], self._bare[1], call, enforcer)
            if found and (objection := self._sides[0].objection) and objection(call):
                found = _loosened(*self._sides, call, enforcer)
            self._known[key] = found
        return self._known[key]


def _loosened(old: Policies, new: Policies, call: Call, enforcer: str) -> tuple[Verdict, Verdict] | None:
    if (now := decide(new, call, enforcer)).decision is Effect.DENY:
        return None
    was = decide(old, call, enforcer)
    return (was, now) if now.decision.strictness < was.decision.strictness else None
