"""Judge a call under either enforcer."""

from typing import NamedTuple

from armor_tui.policy import plugin
from armor_tui.policy.call import Call
from armor_tui.policy.conditions import Matching
from armor_tui.policy.rule import Effect, Rule, RuleSet
from armor_tui.policy.subject import Subject
from armor_tui.policy.tools import canonical
from armor_tui.policy.verdict import ARMOR, Verdict, by_rule


class Policies(NamedTuple):
    """Everything that has a say in a verdict."""

    rules: RuleSet

    @property
    def errors(self) -> list[str]:
        return self.rules.errors


def judge(policies: Policies, call: Call, enforcer: str = ARMOR) -> Verdict:
    if enforcer != ARMOR:
        return plugin.judge(policies.rules, call)
    if errors := policies.errors:
        return Verdict(Effect.DENY, None, f"denied: the policy cannot be understood: {errors[0]}")
    subject = Subject(canonical(call.tool), call.input, plugin.classify, Matching())
    return by_rule(policies.rules, subject.first_match(policies.rules.entries), subject)


def data_classes(call: Call, enforcer: str = ARMOR) -> list[str]:
    found = (
        plugin.classify(canonical(call.tool), call.input)
        if enforcer == ARMOR
        else plugin.subject_of(call).classes
    )
    return sorted(found)


def disagreement(policies: Policies, call: Call) -> str | None:
    """What the plugin would say instead of the armor enforcer, and why."""
    ours, theirs = judge(policies, call), plugin.judge(policies.rules, call)
    if ours.decision is theirs.decision:
        return None
    why = plugin.explain_difference(policies.rules, call, ours, theirs)
    return f"armor says {ours.decision.upper()}, but the plugin says {theirs.decision.upper()}: {why}."


def matches_alone(rule: Rule, call: Call) -> bool:
    """Whether the rule would match the call if no other came first."""
    return judge(Policies(RuleSet((rule,))), call).rule is rule
