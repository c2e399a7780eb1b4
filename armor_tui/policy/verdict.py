"""The answer for a call."""

from typing import NamedTuple

from armor_tui.policy.rule import Effect, Rule, RuleSet
from armor_tui.policy.subject import Subject
from armor_tui.policy.words import summary

ARMOR = "armor"
ARMORCODEX = "armorcodex"
ENFORCERS = (ARMOR, ARMORCODEX)
PAST = {Effect.ALLOW: "allowed", Effect.HOLD: "held", Effect.DENY: "denied"}


class Verdict(NamedTuple):
    decision: Effect
    rule: Rule | None
    reason: str
    # The rules as the enforcer reads them and what it matched them against, for the trace.
    rules: RuleSet | None = None
    subject: Subject | None = None


def by_rule(rules: RuleSet, rule: Rule | None, subject: Subject) -> Verdict:
    if rule is None:
        decision, reason = Effect.ALLOW, "allowed: no rule matches"
    elif rule is rules.default_rule:
        decision, reason = rule.effect, f"{PAST[rule.effect]} by the default, rule {rules.label(rule)}"
    else:
        words = f"{rule.effect} {rule.tool} {summary(rule)}".rstrip()
        decision, reason = rule.effect, f"{PAST[rule.effect]} by rule {rules.label(rule)}: {words}"
    if subject.matching.stalled:
        reason += (
            " (a regex ran out of time, which counts as a match for a deny or hold and as none for an allow)"
        )
    return Verdict(decision, rule, reason, rules, subject)
