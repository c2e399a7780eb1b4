"""What keeps a call from passing, and where an allow for it can stand."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from armor_tui.acts.act import Act
from armor_tui.analysis.placement import may_overlap
from armor_tui.analysis.proof.acts.solver import ActSolver, wanted_by
from armor_tui.analysis.proof.budget import Budget, Unknown
from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import decide, judge
from armor_tui.policy.judging.rulings import ListRuling
from armor_tui.policy.judging.verdict import ARMOR, Verdict
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.conditions import DEFAULT_BRANCH, Condition
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import canonical, spellings
from armor_tui.shell.command import Command

_STEPS = 2_000
ANY_BRANCH = "branch:*"


class Blocker(NamedTuple):
    """A part of a call that no rule allows by name: it is held, denied or left to the default."""

    tool: str
    decision: Effect
    rule: Rule | None
    # None for the plugin, which takes a call as a whole.
    act: Act | None = None
    command: Command | None = None


class Allow(NamedTuple):
    rule: Rule
    # The rule that it goes above; None for the end.
    above: Rule | None


@lru_cache(maxsize=4096)
def allow_rule(tool: str, *conditions: Condition) -> Rule:
    return editing.make_rule(Effect.ALLOW, tool, conditions)


def is_beyond_rules(verdict: Verdict) -> bool:
    """No allow lifts what self-protection, a limit, a shared file or a Command Policy says."""
    if any(said.source and said.decision is not Effect.ALLOW for said in verdict.lists):
        return True
    return bool(verdict.cause) or any(layer.decision is not Effect.ALLOW for layer in verdict.layers)


def shared_blocker(policies: Policies, call: Call, verdict: Verdict) -> ListRuling | None:
    """What a shared file says against the call. No allow of one's own lifts that either."""
    tools = spellings(canonical(call.tool)) if verdict.lists else ()
    verdicts = [judge(policies, call._replace(tool=tool)) for tool in tools] if len(tools) > 1 else [verdict]
    outcomes = (outcome for each in verdicts for outcome in (each.outcome, each.overruled) if outcome)
    said = (each for outcome in outcomes for each in outcome.lists if each.source)
    return next((each for each in said if each.decision is not Effect.ALLOW), None)


def blockers_of(policies: Policies, call: Call, verdict: Verdict, enforcer: str) -> list[Blocker]:
    def parts() -> Iterator[Blocker]:
        tools = spellings(canonical(call.tool))
        if enforcer != ARMOR:
            # The plugin reads the file by itself, so its rule is another object than ours.
            decider = verdict.rule and verdict.rule.id
            rule = next((each for each in policies.rules.entries if each.id == decider), None)
            yield Blocker(tools[-1], verdict.decision, rule)
            return
        for tool in tools:
            said = verdict if len(tools) == 1 else judge(policies, call._replace(tool=tool))
            yield from (Blocker(tool, each.decision, each.rule, each.act, each.command) for each in said.acts)

    unnamed = (None, policies.rules.default_rule)
    return [blocker for blocker in parts() if blocker.decision is not Effect.ALLOW or blocker.rule in unnamed]


def openness(policies: Policies, call: Call, enforcer: str) -> int:
    """0 if the call is stopped, 1 if the default lets some of it pass, 2 if rules allow all of it."""
    verdict = decide(policies, call, enforcer)
    if verdict.decision is not Effect.ALLOW:
        return 0
    return 1 if blockers_of(policies, call, verdict, enforcer) else 2


def passed_over(rules: RuleSet, allow: Allow) -> list[Rule]:
    """The denies and holds below its place that it might take calls from. The default is not among them."""
    below = rules.entries[rules.positions[allow.above] :] if allow.above else ()
    return [
        rule
        for rule in below
        if rule.effect is not Effect.ALLOW
        and rule is not rules.default_rule
        and may_overlap(allow.rule, rule)
        and not _is_kept_from(rule, allow)
    ]


def _is_kept_from(rule: Rule, allow: Allow) -> bool:
    """Whether the rule that the allow goes above surely took every act that the two have in common."""
    if not (rule.act and allow.rule.act and allow.above):
        return False
    try:
        return not any(ActSolver(wanted_by(allow.rule, rule), [allow.above], Budget(_STEPS)).sketches())
    except Unknown:
        return False


def add_allows(rules: RuleSet, allows: Iterable[Allow]) -> RuleSet:
    for rule, above in allows:
        end = len(rules.entries) - 1 if rules.default_rule else len(rules.entries)
        at = next(
            (at for at, other in enumerate(rules.entries) if above and other.source == above.source), end
        )
        if not any(
            other.effect is Effect.ALLOW and other.reach == rule.reach for other in rules.entries[:at]
        ):
            rules = editing.insert(rules, with_its_hold(rule), at)
    return rules


def with_its_hold(allow: Rule) -> list[Rule]:
    """Pushes to any branch are offered only with a hold of those to the default one."""
    if allow.act is None or allow.act.on != (ANY_BRANCH,):
        return [allow]
    return [editing.make_rule(Effect.HOLD, allow.tool, [allow.act._replace(on=(DEFAULT_BRANCH,))]), allow]
