"""Where rules go that were written for a system in which the strictest match wins."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import filterfalse

from armor_tui.acts.tools import PATH_READERS
from armor_tui.analysis.proof.acts.solver import ActSolver, wanted_by
from armor_tui.analysis.proof.budget import Budget, Unknown
from armor_tui.analysis.proof.call_solver import Question, Solver, atoms_of
from armor_tui.analysis.proof.texts.prefixes import leads
from armor_tui.policy.fences import ANY_COMMAND, is_fence, is_path_fence
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.rules.twins import twins_of
from armor_tui.policy.tools import FILE_WRITERS, OTHER_SHELLS, SHELL, may_share_a_tool

_STEPS_PER_PAIR = 2_000


def may_overlap(one: Rule, other: Rule) -> bool:
    if one.act and other.act:
        with suppress(Unknown):
            return any(ActSolver(wanted_by(one, other), [], Budget(_STEPS_PER_PAIR)).sketches())
    if one.act or other.act:
        return True
    if not may_share_a_tool(one.tool, other.tool):
        return False
    question = Question(one.tool, [*atoms_of(one), *atoms_of(other)], [])
    try:
        return Solver(question, Budget(_STEPS_PER_PAIR)).solve() is not None
    except Unknown:
        return True


def first_looser(rule: Rule, above: Sequence[Rule]) -> int:
    """The place of the first of `above` that could take calls from the rule, or else their number."""
    looser = (
        at
        for at, other in enumerate(above)
        if other.effect.strictness < rule.effect.strictness and may_overlap(rule, other)
    )
    return next(looser, len(above))


def _not_in_force(new: Sequence[Rule], rules: RuleSet) -> list[Rule]:
    """A twin that stands under a looser rule does not count."""
    places = {(rule.effect, rule.reach): at for at, rule in reversed(list(enumerate(rules.entries)))}
    return [
        rule
        for key, rule in {(rule.effect, rule.reach): rule for rule in new}.items()
        if (at := places.get(key)) is None or first_looser(rule, rules.entries[:at]) < at
    ]


def _missing_fences(fences: Sequence[Rule], rules: RuleSet) -> list[Rule]:
    """The fences that the rules lack. Under a default of deny they deny, so as to lift nothing."""
    there = {rule.reach for rule in rules.entries if is_fence(rule)}
    missing = [rule for reach, rule in {rule.reach: rule for rule in fences}.items() if reach not in there]
    return (
        [editing.with_effect(rule, Effect.DENY) for rule in missing] if _denies_the_rest(rules) else missing
    )


def _denies_the_rest(rules: RuleSet) -> bool:
    return rules.default_rule is not None and rules.default_rule.effect is Effect.DENY


def _insert_above_path_fences(rules: RuleSet, new: Sequence[Rule]) -> RuleSet:
    """With no path fence, they go above the default. They never pass any other deny or hold."""
    place = None
    for at, rule in reversed(list(enumerate(rules.entries))):
        if is_path_fence(rule):
            place = at
        elif rule.effect is not Effect.ALLOW and rule is not rules.default_rule:
            break
    return editing.insert_above_default(rules, new) if place is None else editing.insert(rules, new, place)


def add_implied(allows: Sequence[Rule], fences: Sequence[Rule], rules: RuleSet) -> RuleSet:
    """Act rules that no entry asked for. They lift no default of deny, and repeat no wider rule."""
    there = [
        rule.act
        for rule in rules.entries
        if rule.act and rule.effect is Effect.ALLOW and not (rule.act.is_by_command or rule.act.is_scoped)
    ]

    def is_there(act: HasAct) -> bool:
        return any(
            each.kind is act.kind and set(act.places) <= set(each.places or act.places) for each in there
        )

    missing = [rule for rule in allows if not (rule.act and is_there(rule.act))]
    return (
        add_by_strictness(missing, rules, fences=fences) if missing and not _denies_the_rest(rules) else rules
    )


def add_by_strictness(
    new: Sequence[Rule], rules: RuleSet, *, fences: Sequence[Rule] = (), path_allows: Sequence[Rule] = ()
) -> RuleSet:
    before = rules
    fences, path_allows = _missing_fences(fences, rules), _not_in_force(path_allows, rules)
    missing = _not_in_force(new, rules)
    denies, holds, allows = (
        [rule for rule in missing if rule.effect is effect] for effect in reversed(Effect)
    )
    rules = editing.insert(rules, denies)
    # A hold goes under every deny, so as to lift none, unless an allow would then take its calls.
    last_deny = max(
        (
            at
            for rule, at in rules.positions.items()
            if rule.effect is Effect.DENY and not (rule.is_catch_all or is_fence(rule))
        ),
        default=0,
    )
    by_place: dict[int, list[Rule]] = {}
    twins = twins_of(RuleSet(tuple(holds)))
    for hold in holds:
        by_place.setdefault(first_looser(twins.get(hold, hold), rules.entries[:last_deny]), []).append(hold)
    for at in sorted(by_place, reverse=True):
        rules = editing.insert(rules, by_place[at], at)
    rules = _insert_above_path_fences(rules, [*filterfalse(is_path_fence, fences), *allows])
    rules = editing.insert_above_default(rules, [*filter(is_path_fence, fences), *path_allows])
    return without_idle_fences(rules, before)


def without_idle_fences(rules: RuleSet, before: RuleSet) -> RuleSet:
    """Less the new fences that stand above no allow that they could narrow."""
    allows = [
        rule for rule in rules.entries if rule.effect is Effect.ALLOW and rule is not rules.default_rule
    ]
    idle = {
        fence
        for fence in rules.entries
        if is_fence(fence) and fence not in before.positions
        if not any(
            rules.positions[allow] > rules.positions[fence] and _narrows(fence, allow) for allow in allows
        )
    }
    return rules.with_entries(rule for rule in rules.entries if rule not in idle) if idle else rules


def _narrows(fence: Rule, allow: Rule) -> bool:
    if fence.act is None or allow.act or allow.tool.endswith("*") or fence.act.commands == ANY_COMMAND:
        # An allowed shell also opens the tools that run a line.
        return may_overlap(fence, allow) or (allow.tool == SHELL and fence.tool in OTHER_SHELLS)
    if allow.tool != SHELL:
        return allow.tool in (*FILE_WRITERS, *PATH_READERS, *OTHER_SHELLS) and not fence.act.commands
    programs = {
        lead.words.partition(" ")[0] for _, tests in allow.texts[:1] for lead in leads(tests[0]) or ()
    }
    return not (programs and fence.act.commands) or not programs.isdisjoint(fence.act.commands)
