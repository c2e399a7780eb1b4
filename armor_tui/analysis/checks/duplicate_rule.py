"""A rule that says just what an earlier one does."""

from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.policy.judging import plugin
from armor_tui.policy.rules.rule import Rule


def find(audit: Audit) -> Iterator[Finding]:
    firsts: dict[object, Rule] = {}
    for rule in audit.each_rule():
        # The order within an act rule's lists does not count.
        reach = (rule.tool, *map(frozenset, rule.act.lists), rule.act.until) if rule.act else rule.reach
        if (first := firsts.setdefault((rule.effect, reach), rule)) is not rule:
            # If the plugin misreads the first, this is the one that it enforces.
            fix = None if plugin.misreading(first) else audit.replacing("remove it", rule)
            yield Finding(
                Severity.NOTE, f"{audit.label(rule)} is a duplicate of {audit.label(first)}.", rule, fix
            )
