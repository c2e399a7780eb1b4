"""Whole policies to start from. They are the plugin's four."""

from typing import NamedTuple

from armor_tui.policy.editing import insert, make_rule
from armor_tui.policy.rule import Effect, RuleSet


class Template(NamedTuple):
    about: str
    rules: tuple[tuple[Effect, str], ...]

    def applied_to(self, rules: RuleSet) -> RuleSet:
        # A rule that is already there keeps its id and the others get unused ones, so that the diff reads well.
        there = {
            (rule.effect, rule.tool): rule
            for rule in rules.entries
            if not rule.has_condition and not rule.error
        }
        fresh = insert(rules, [make_rule(effect, tool) for effect, tool in self.rules]).entries
        return rules.with_entries(
            there.get(wanted, new) for wanted, new in zip(self.rules, fresh, strict=False)
        )


TEMPLATES = {
    "balanced": Template(
        "Hold shell commands and patches; allow the rest",
        ((Effect.HOLD, "apply_patch"), (Effect.HOLD, "bash")),
    ),
    "strict-read-only": Template(
        "Hold shell commands; deny the rest",
        ((Effect.DENY, "apply_patch"), (Effect.HOLD, "bash"), (Effect.DENY, "*")),
    ),
    "lockdown": Template("Hold every call", ((Effect.HOLD, "*"),)),
    "all-allow": Template("No rules: allow every call", ()),
}
