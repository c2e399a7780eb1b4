"""A definition that holds every command it does not block."""

from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.policy.command_policies.model import title_of


def find(audit: Audit) -> Iterator[Finding]:
    for definition in audit.policies.commands.definitions:
        if definition.is_active and not definition.error and not definition.allow:
            message = f"{title_of(definition)} has no allow pattern, so it holds every command that it does not block."
            yield Finding(Severity.WARNING, message, definition)
