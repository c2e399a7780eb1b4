"""A policy with the rules of the `coding` template as an older release wrote them."""

from collections.abc import Iterator
from functools import partial

from armor_tui.acts.act import Kind, Part, Place
from armor_tui.analysis.checks.findings import Audit, Finding, Fix, Severity
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet

_SECRETS = HasAct(Kind.READ, (Place.SECRETS.value,))
_PROD = HasAct(None, on=("cluster:*prod*", "account:*prod*"))
# Each of its allows that has changed, and the places that it has gained.
_GAINED: dict[HasAct, tuple[str, ...]] = {
    HasAct(Kind.READ, ("project", "temp", "system")): (Part.DEPENDENCY_CACHES.value, Part.AGENT_FILES.value),
    HasAct(Kind.WRITE, ("project", "temp")): (Part.AGENT_FILES.value,),
    HasAct(Kind.DELETE, ("temp",)): (Part.DISPOSABLE.value,),
    HasAct(Kind.RUN, ("project",)): (Place.TEMP.value,),
}


def _first(rules: RuleSet, effect: Effect, act: HasAct) -> Rule | None:
    return next((rule for rule in rules.act_rules if rule.effect is effect and rule.act == act), None)


def _updated(rules: RuleSet, deny: Rule) -> RuleSet:
    """Every rule keeps its place, id and note."""
    at = rules.positions[deny] - 1
    for act, gained in _GAINED.items():
        if rule := _first(rules, Effect.ALLOW, act):
            wider = editing.with_conditions(rule, [act._replace(places=(*act.places, *gained))])
            rules = editing.replace(rules, rules.positions[rule] - 1, wider)
    if not any(rule.act == _PROD for rule in rules.entries):
        rules = editing.insert(rules, [editing.make_rule(Effect.HOLD, _PROD.tool, [_PROD])], at + 1)
    using = _SECRETS._replace(kind=Kind.USE)
    if any(rule.act == using for rule in rules.entries[:at]):
        return rules
    return editing.insert(rules, [editing.make_rule(Effect.HOLD, using.tool, [using])], at)


def find(audit: Audit) -> Iterator[Finding]:
    deny = _first(audit.rules, Effect.DENY, _SECRETS)
    if deny and all(_first(audit.rules, Effect.ALLOW, act) for act in _GAINED):
        message = (
            "These rules are from an older coding template. Today's holds using secrets and work on prod, and allows deleting "
            "disposable files, reading dependency caches, the agent's own files, and running in temp."
        )
        fix = Fix("update to today's coding template", partial(_updated, audit.rules, deny))
        yield Finding(Severity.NOTE, message, deny, fix)
