"""A file or rule that cannot be understood."""

from collections.abc import Iterator

from armor_tui.analysis.findings import Audit, Finding, Severity
from armor_tui.policy import plugin


def find(audit: Audit) -> Iterator[Finding]:
    if audit.rules.fault:
        yield Finding(
            Severity.RISK, f"The file cannot be understood: {audit.rules.fault} {plugin.stance(audit.rules)}"
        )
    for rule in audit.rules.entries:
        if rule.error:
            message = f"{audit.label(rule)}: {rule.error} {plugin.misreading(rule)}, and armor's hook denies every call."
            yield Finding(Severity.RISK, message, rule)
