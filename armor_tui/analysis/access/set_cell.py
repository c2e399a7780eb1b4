"""Giving one cell another verdict. Each way of doing it is tried on the grid, the smallest change first."""

from collections.abc import Iterator

from armor_tui.acts.act import Kind
from armor_tui.analysis.access.grid import Access, AccessCell, access_of, effect_of
from armor_tui.analysis.cells import ActCell
from armor_tui.analysis.proof.scenarios import beside
from armor_tui.base.errors import Refusal
from armor_tui.policy.judging.reasons import PAST
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet

_PLAIN_KEYS = {"id", "action", "tool", "params"}


def with_verdict(policies: Policies, act_cell: ActCell, effect: Effect) -> RuleSet:
    """The rules with that cell changed, and no other but using where it follows reading. No narrower deny or hold is lifted."""
    shown = access_of(policies)
    if shown.fault:
        raise Refusal("The policy cannot be understood. Mend it first.")
    if shown.cells[act_cell].decision is effect:
        return policies.rules
    # One's own rules hold in every project, so they must do just that with no shared file too.
    whole, policies = policies, beside(policies, ())
    before, overruled = access_of(policies), None
    partial = None
    for rules in _attempts(policies, act_cell, effect):
        after = access_of(policies._replace(rules=_keep_deleting(policies, rules, act_cell)))
        if _does_only_that(before, after, act_cell, effect):
            now = access_of(whole._replace(rules=after.rules)) if shown.files else after
            if now.cells[act_cell].decision is not effect:
                overruled = overruled or ((rule := now.cells[act_cell].rule) and now.origins.get(rule))
                continue
            if any(shown.cells[at].decision is not now.cells[at].decision for at in _others(shown, act_cell)):
                continue
            # Tightening is meant for every tool, if that can be had.
            ways = after.cells[act_cell].ways
            if all(effect_of(rule).strictness >= effect.strictness for _, rule in ways):
                return after.rules
            partial = partial or after.rules
    if partial is None and overruled:
        raise Refusal(
            f"Rule #{overruled.number} of {overruled.path} keeps {act_cell.words} {PAST[overruled.rule.effect]}. "
            "No rule of yours outranks that."
        )
    if partial is None:
        raise Refusal(f"No rule can {effect} {act_cell.words} here without changing more. Edit the rules.")
    return partial


def _others(access: Access, act_cell: ActCell) -> list[ActCell]:
    """The cells that must stay as they are. Using follows reading, unless a rule about using decides it."""
    moving = [act_cell]
    if act_cell.kind is Kind.READ:
        using = ActCell(Kind.USE, act_cell.place)
        rule = access.cells[using].rule
        if rule is None or not editing.is_about(rule, Kind.USE):
            moving.append(using)
    return [at for at in access.cells if at not in moving]


def _rule_for(act_cell: ActCell, effect: Effect) -> Rule:
    act = HasAct(act_cell.kind, (act_cell.place.value,) if act_cell.place else ())
    return editing.make_rule(effect, act.tool, [act])


def _places(rule: Rule | None, act_cell: ActCell) -> tuple[str, ...] | None:
    """Those of a rule that is about this kind and about places alone."""
    act = rule.act if rule else None
    return (
        act.places if act and act.kind is act_cell.kind and not (act.is_by_command or act.is_scoped) else None
    )


def _with_places(rules: RuleSet, rule: Rule, places: list[str]) -> RuleSet:
    assert rule.act
    new = [editing.with_conditions(rule, [rule.act._replace(places=tuple(places))])] if places else []
    return editing.replace(rules, rules.positions[rule] - 1, *new)


def _closers(rules: RuleSet, cell: AccessCell) -> list[int]:
    """The indexes at which a new rule would come just before one that catches the cell, the lowest first."""
    found = {rules.positions[rule] - 1 if rule else len(rules.entries) for _, rule in cell.ways}
    return sorted(found, reverse=True)


def _attempts(policies: Policies, act_cell: ActCell, effect: Effect) -> Iterator[RuleSet]:
    rules, starts = policies.rules, [policies.rules]
    rule = access_of(policies).cells[act_cell].rule
    if rule and (places := _places(rule, act_cell)) is not None:
        rest = [place for place in places if place != act_cell.place]
        is_its_own = not rest and bool(places) == bool(act_cell.place)
        if is_its_own or act_cell.place in places:
            starts.insert(0, _with_places(rules, rule, rest))
            # A rule that holds more than its meaning, such as a note, is changed rather than dropped.
            yield from starts[:1] if rest or set(rule.raw) <= _PLAIN_KEYS else ()
        if is_its_own:
            yield editing.replace(rules, rules.positions[rule] - 1, editing.with_effect(rule, effect))
    for start in starts:
        for alike in start.act_rules:
            if alike.effect is effect and act_cell.place and (listed := _places(alike, act_cell)):
                yield _with_places(start, alike, [*listed, act_cell.place.value])
        for index in _closers(start, access_of(policies._replace(rules=start)).cells[act_cell]):
            yield editing.insert(start, [_rule_for(act_cell, effect)], index)


def _keep_deleting(policies: Policies, rules: RuleSet, act_cell: ActCell) -> RuleSet:
    """A deny or hold of writing covers deleting too, so deleting may need a rule of its own."""
    if act_cell.kind is not Kind.WRITE:
        return rules
    deleting = ActCell(Kind.DELETE, act_cell.place)
    was, now = (access_of(each).cells[deleting] for each in (policies, policies._replace(rules=rules)))
    if was.decision is now.decision:
        return rules
    # If a rule that covered it is gone, what lay below that rule must stay unreached.
    index = min(_closers(rules, now)[-1], _closers(policies.rules, was)[0] + 1)
    return editing.insert(rules, [_rule_for(deleting, was.decision)], index)


def _meaning(cell: AccessCell) -> object:
    narrower = [rule.id for rule in cell.exceptions if rule.conditions]
    return cell.decision, [effect_of(rule) for _, rule in cell.ways], narrower


def _does_only_that(before: Access, after: Access, act_cell: ActCell, effect: Effect) -> bool:
    was, now = before.cells[act_cell], after.cells[act_cell]
    kept = {rule.id for rule in now.exceptions}
    # The rules that were stricter than the cell, and would be still.
    stricter = (rule for rule in was.tighter if rule.effect.strictness > effect.strictness)
    return (
        now.decision is effect
        and all(rule.id in kept for rule in stricter if not rule.is_catch_all)
        and not _passes_a_stricter_rule(before, after, was, now)
        and all(_meaning(before.cells[at]) == _meaning(after.cells[at]) for at in _others(before, act_cell))
    )


def _passes_a_stricter_rule(before: Access, after: Access, was: AccessCell, now: AccessCell) -> bool:
    """A text rule may catch more than it is placed at, so the cell's rule stays below every stricter one."""

    def above(access: Access, cell: AccessCell) -> set[str]:
        last = _closers(access.rules, cell._replace(ways=cell.ways[:1]))[0]
        return {
            rule.id
            for rule in access.rules.entries[:last]
            if rule.conditions
            and not (rule.act and not (rule.act.is_by_command or rule.act.on))
            and rule.effect.strictness > now.decision.strictness
        }

    return not above(before, was) <= above(after, now)
