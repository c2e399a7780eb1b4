"""A file or rule that cannot be understood."""

from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.policy.command_policies.model import title_of
from armor_tui.policy.judging import plugin


def find(audit: Audit) -> Iterator[Finding]:
    if audit.rules.fault:
        yield Finding(
            Severity.RISK, f"The file cannot be understood: {audit.rules.fault} {plugin.stance(audit.rules)}"
        )
    commands = audit.policies.commands
    for fault in filter(
        None, (commands.fault and f"The Command Policies: {commands.fault}", audit.policies.fault)
    ):
        yield Finding(Severity.RISK, f"{fault} armor's hook denies every call.", topic=fault)
    for entry, problem in commands.problems:
        yield Finding(Severity.RISK, f"{title_of(entry)}: {problem} armor's hook denies every call.", entry)
    for rule in audit.rules.entries:
        if rule.error:
            message = f"{audit.label(rule)}: {rule.error} {plugin.misreading(rule)}, and armor's hook denies every call."
            yield Finding(Severity.RISK, message, rule)
