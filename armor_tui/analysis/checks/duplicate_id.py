"""Two rules with one id, which a command or a log then cannot tell apart."""

from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.rule import Rule


def find(audit: Audit) -> Iterator[Finding]:
    free_id = f"policy{editing.next_number(audit.rules.entries)}"
    firsts: dict[str, Rule] = {}
    for rule in audit.each_rule():
        if (first := firsts.setdefault(rule.id, rule)) is not rule:
            fix = audit.replacing(f"call it {free_id}", rule, editing.with_field(rule, "id", free_id))
            yield Finding(
                Severity.WARNING,
                f"{audit.label(rule)} has the same id as #{audit.rules.positions[first]}.",
                rule,
                fix,
            )
