"""An allow or hold that a change puts in the way of a deny. It takes two versions, so it is not in `CHECKS`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from armor_tui.acts.act import Kind
from armor_tui.analysis.checks.findings import Finding, Fix, Severity, named
from armor_tui.analysis.proof.budget import Unknown, never
from armor_tui.analysis.proof.search import calls_between
from armor_tui.analysis.proof.shell_facts import are_for_other_programs
from armor_tui.analysis.review.trials import Trials
from armor_tui.base import js
from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import matches_alone
from armor_tui.policy.judging.index import telling_literals
from armor_tui.policy.judging.reasons import PAST
from armor_tui.policy.judging.subject import by_literals
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.language.typed_call import shown_call
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.quoting import quote
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import SHELL

# The likeliest calls come first, and most pairs have none that shows a lift.
_TRIES_PER_PAIR = 20


def _kept_denies(old: RuleSet, new: RuleSet) -> dict[Rule, Rule]:
    """Each old deny as the new rules have it. A default is there for other rules to make exceptions to."""
    denies = [rule for rule in reversed(new.entries) if rule.effect is Effect.DENY]
    by_reach, by_id = {rule.reach: rule for rule in denies}, {rule.id: rule for rule in denies}
    return {
        rule: kept
        for rule in old.entries
        if rule.effect is Effect.DENY and not rule.is_catch_all and rule.act != HasAct(None)
        if (kept := by_reach.get(rule.reach) or by_id.get(rule.id))
    }


def _newly_above(old: RuleSet, new: RuleSet, denies: dict[Rule, Rule]) -> set[Rule]:
    """The allows and holds that stand above a deny which they did not stand above before."""
    was = {(rule.effect, rule.reach): old.positions[rule] for rule in reversed(old.entries)}
    deny_was = {kept: old.positions[rule] for rule, kept in reversed(denies.items())}
    found, highest = set(), (absent := len(old.entries) + 1)
    for rule in reversed(new.entries):
        highest = min(highest, deny_was.get(rule, absent))
        if rule.effect is not Effect.DENY and was.get((rule.effect, rule.reach), absent) > highest:
            found.add(rule)
    return found


def find(
    before: Policies,
    after: Policies,
    known: Sequence[Call] = (),
    is_cancelled: Callable[[], bool] = never,
    enforcer: str = ARMOR,
) -> list[Finding]:
    """`known` are calls that make better examples than any that can be built."""
    old, new = before.rules, after.rules
    if old is new or before.errors or after.errors:
        return []
    denies = _kept_denies(old, new)
    if not (suspects := _newly_above(old, new, denies)):
        return []
    # The plugin judges by its own copies of the rules.
    strict_of = {(rule.id, rule.reach): kept for rule, kept in denies.items()}
    loose_of = {(rule.id, rule.reach): rule for rule in suspects}
    lifted: dict[Rule, dict[Rule, tuple[Call, Effect]]] = {}
    trials = Trials(before, after)

    def open_pair(strict: Rule | None, loose: Rule | None) -> tuple[Rule, Rule] | None:
        deny = strict_of.get((strict.id, strict.reach)) if strict else None
        rule = loose_of.get((loose.id, loose.reach)) if loose else None
        # A rule about using is meant as an exception to a deny of reading. The review still calls it looser.
        if deny and rule and editing.is_about(rule, Kind.USE) and editing.is_about(deny, Kind.READ):
            return None
        is_open = deny and rule and new.positions[rule] < new.positions[deny]
        return (deny, rule) if deny and rule and is_open and deny not in lifted.get(rule, ()) else None

    def shows_a_lift(call: Call) -> bool:
        if (found := trials.loosened(call, enforcer)) is None or found[0].decision is not Effect.DENY:
            return False
        was, now = found
        pair = next(filter(None, (open_pair(was.rule, rule) for rule in now.matched_rules)), None)
        # A deny that was rewritten may no longer be meant for the call.
        if (
            pair
            and was.rule
            and (pair[0].reach == was.rule.reach or matches_alone(pair[0], call, after.machine))
        ):
            lifted.setdefault(pair[1], {})[pair[0]] = call, now.decision
        return pair is not None

    def is_wanted(strict: Rule, loose: Rule) -> bool:
        return open_pair(strict, loose) is not None and not are_for_other_programs(strict, loose)

    def may_show_one(call: Call) -> bool:
        return bool(select(loose_rules, call.tool, js.texts(call.input)))

    loose_rules = RuleSet(tuple(suspects))
    # An allow needs its text as it is written. A hold also matches other spellings.
    allows = [rule for rule in suspects if rule.effect is Effect.ALLOW]
    select = by_literals(dict(zip(allows, telling_literals(allows), strict=True)))
    for call in known:
        shows_a_lift(call)
    with suppress(Unknown):
        for calls in calls_between(before, after, is_wanted, enforcer, is_cancelled):
            any(map(shows_a_lift, filter(may_show_one, islice(calls, _TRIES_PER_PAIR))))
    return [_finding(new, rule, lifted[rule]) for rule in sorted(lifted, key=new.positions.__getitem__)]


def _finding(rules: RuleSet, rule: Rule, lifted: dict[Rule, tuple[Call, Effect]]) -> Finding:
    deny, (call, decision) = next(iter(lifted.items()))
    at, to = rules.positions[rule], max(rules.positions[each] for each in lifted)
    more = f" and {len(lifted) - 1} more" if len(lifted) > 1 else ""
    message = (
        f"{named(rules, rule)} lifts the deny {named(rules, deny)}{more}: "
        f"`{shown_call(call, 120).removeprefix(SHELL + ' ')}` is now {PAST[decision]}."
    )
    move = partial(editing.move, rules, at - 1, to - 1)
    fix = Fix(f"move it below #{to}", move, f"policy move {quote(rules.handle(rule))} {to}")
    return Finding(Severity.RISK, message, rule, fix, check="lifts-deny", call=call)
