"""A rule under a catch-all."""

from collections.abc import Iterator

from armor_tui.analysis.findings import Audit, Finding, Severity
from armor_tui.policy.rule import Rule
from armor_tui.policy.tools import covers


def find(audit: Audit) -> Iterator[Finding]:
    broad: list[Rule] = []
    for rule in audit.each_rule():
        if hider := next((above for above in broad if covers(above.tool, rule.tool)), None):
            severity = Severity.NOTE if hider.effect is rule.effect else Severity.RISK
            message = f"{audit.label(rule)} is hidden by {audit.label(hider)}."
            yield Finding(severity, message, rule, audit.moving_above(rule, hider))
        if not rule.has_condition:
            broad.append(rule)
