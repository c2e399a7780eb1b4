"""Where rules go that were written for a system in which the strictest match wins."""

from collections.abc import Sequence
from contextlib import suppress

from armor_tui.analysis.proof.acts.solver import ActSolver, wanted_by
from armor_tui.analysis.proof.budget import Budget, Unknown
from armor_tui.analysis.proof.call_solver import Question, Solver, atoms_of
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import covers

_STEPS_PER_PAIR = 2_000


def _may_overlap(one: Rule, other: Rule) -> bool:
    if one.act and other.act:
        with suppress(Unknown):
            return any(ActSolver(wanted_by(one, other), [], Budget(_STEPS_PER_PAIR)).sketches())
    if one.act or other.act:
        return True
    if not (covers(one.tool, other.tool) or covers(other.tool, one.tool)):
        return False
    question = Question(one.tool, [*atoms_of(one), *atoms_of(other)], [])
    try:
        return Solver(question, Budget(_STEPS_PER_PAIR)).solve() is not None
    except Unknown:
        return True


def _first_looser(rule: Rule, above: Sequence[Rule]) -> int:
    """The place of the first of `above` that could take calls from the rule, or else their number."""
    looser = (
        at
        for at, other in enumerate(above)
        if other.effect.strictness < rule.effect.strictness and _may_overlap(rule, other)
    )
    return next(looser, len(above))


def _not_in_force(new: Sequence[Rule], rules: RuleSet) -> list[Rule]:
    """A twin that stands under a looser rule does not count."""
    places = {(rule.effect, rule.reach): at for at, rule in reversed(list(enumerate(rules.entries)))}
    return [
        rule
        for key, rule in {(rule.effect, rule.reach): rule for rule in new}.items()
        if (at := places.get(key)) is None or _first_looser(rule, rules.entries[:at]) < at
    ]


def add_by_strictness(new: Sequence[Rule], rules: RuleSet) -> RuleSet:
    missing = _not_in_force(new, rules)
    denies, holds, allows = (
        [rule for rule in missing if rule.effect is effect] for effect in reversed(Effect)
    )
    rules = editing.insert(rules, denies)
    # A hold goes under every deny, so as to lift none, unless an allow would then take its calls.
    last_deny = max(
        (at for rule, at in rules.positions.items() if rule.effect is Effect.DENY and not rule.is_catch_all),
        default=0,
    )
    by_place: dict[int, list[Rule]] = {}
    for hold in holds:
        by_place.setdefault(_first_looser(hold, rules.entries[:last_deny]), []).append(hold)
    for at in sorted(by_place, reverse=True):
        rules = editing.insert(rules, by_place[at], at)
    return editing.insert_above_default(rules, allows)
