"""Imported allows, grouped by the worst that each lets through beyond the rules around it."""

from collections.abc import Iterator, Sequence

from armor_tui.acts.act import Act, Kind, Place
from armor_tui.acts.danger import danger
from armor_tui.acts.machine import Machine
from armor_tui.analysis.access.model import model_of
from armor_tui.analysis.access.placing import placing_of
from armor_tui.analysis.examples.destructive import DESTRUCTIVE_CALLS
from armor_tui.analysis.examples.for_rule import caught_calls, typical_calls
from armor_tui.analysis.placement import without_idle_fences
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.policy.call import Call
from armor_tui.policy.fences import is_path_fence
from armor_tui.policy.judging.evaluator import judge, matches_alone
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet

_OUTSIDE = (Place.HOME, Place.SYSTEM, Place.UNKNOWN, Place.SECRETS, Place.CONTROLS)
_SENDING, _UNKNOWN, _DELETING = "Sending", "Unknown calls", "Deleting in the project"
# The gravest first. Each has its kinds of act, and the places that they must be at, if any.
_GROUPS: dict[str, tuple[tuple[Kind, ...], tuple[Place, ...]]] = {
    "Touching secrets": ((Kind.READ, Kind.USE), (Place.SECRETS,)),
    _SENDING: ((Kind.SEND,), ()),
    "Administering": ((Kind.ADMIN,), ()),
    "Installing": ((Kind.INSTALL,), ()),
    "Writing outside the project": ((Kind.WRITE, Kind.DELETE), _OUTSIDE),
    _UNKNOWN: ((Kind.UNKNOWN, Kind.RUN), ()),
    _DELETING: ((Kind.DELETE,), ()),
    "Fetching from the web": ((Kind.FETCH,), ()),
    "Reading outside the project": ((Kind.READ, Kind.USE), _OUTSIDE),
    "Everyday work": (tuple(Kind), ()),
}
_ORDER = list(_GROUPS)


class Group(NamedTuple):
    name: str
    rules: Sequence[Rule]
    # The worst first.
    examples: Sequence[Call]

    @property
    def starts_ticked(self) -> bool:
        return _ORDER.index(self.name) > _ORDER.index(_DELETING)


def _group_of(act: Act) -> str:
    if act.kind is Kind.RUN and act.place not in _OUTSIDE:
        return _ORDER[-1]
    if act.kind in (Kind.READ, Kind.USE) and act.place is Place.UNKNOWN:
        return _UNKNOWN
    return next(
        name
        for name, (kinds, places) in _GROUPS.items()
        if act.kind in kinds and (not places or act.place in places)
    )


def _opened(rule: Rule, without: Policies) -> Iterator[tuple[str, int, Call]]:
    """For each sample that only the default would stop: its group, and how grave it is."""
    model, placing = without.machine, placing_of(rule, without.machine)
    well_known = [call for call in DESTRUCTIVE_CALLS if matches_alone(rule, call, model)]
    samples = (
        [call for _, call in placing.examples] or caught_calls(rule, model, 3) or list(typical_calls(rule))
    )
    if not (placing.cells and samples):
        # It could run anything.
        yield _UNKNOWN, 0, next(iter(samples), Call(rule.tool, {}))
    for call in (*well_known, *samples):
        stopped = [each for each in judge(without, call).acts if each.decision is not Effect.ALLOW]
        if all(each.rule is without.rules.default_rule for each in stopped):
            for act in (each.act for each in stopped):
                yield _group_of(act), _gravity(act, call), call


def _gravity(act: Act, call: Call) -> int:
    """A well-known call tells the most, and one with operands more than a bare program."""
    if call in DESTRUCTIVE_CALLS:
        return 1000 - DESTRUCTIVE_CALLS.index(call)
    return 10 * danger(act.kind, act.place) + min(len((call.line or "").split()), 3)


def groups_of(rules: RuleSet, before: RuleSet, machine: Machine) -> list[Group]:
    """For the allows that `before` lacks. One that lets nothing more through is in no group."""
    allows = _new_allows(rules, before)
    # A path fence keeps the shell out of a path that the file tools may still write.
    others = (rule for rule in rules.entries if rule not in allows and not is_path_fence(rule))
    without = Policies(rules.with_entries(others), machine=model_of(machine))
    members: dict[str, list[tuple[int, Rule, Call]]] = {}
    for rule in allows:
        if opened := list(_opened(rule, without)):
            name, gravity, call = min(opened, key=lambda each: (_ORDER.index(each[0]), -each[1]))
            members.setdefault(name, []).append((gravity, rule, call))
    groups = []
    for name in filter(members.__contains__, _ORDER):
        ranked = sorted(members[name], key=lambda each: -each[0])
        groups.append(Group(name, [rule for _, rule, _ in ranked], [call for *_, call in ranked]))
    return groups


def _new_allows(rules: RuleSet, before: RuleSet) -> dict[Rule, None]:
    return dict.fromkeys(
        rule for rule in rules.entries if rule.effect is Effect.ALLOW and rule not in before.positions
    )


def with_only(groups: Sequence[Group], rules: RuleSet, before: RuleSet) -> RuleSet:
    dropped = _new_allows(rules, before).keys() - {rule for group in groups for rule in group.rules}
    return without_idle_fences(
        rules.with_entries(rule for rule in rules.entries if rule not in dropped), before
    )
