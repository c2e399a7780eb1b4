"""A guard as an older release wrote it."""

from collections.abc import Iterator
from functools import partial

from armor_tui.analysis.checks.findings import Audit, Finding, Fix, Severity
from armor_tui.policy.rules.editing import update_guard
from armor_tui.policy.rules.wording import outdated_guard_of


def find(audit: Audit) -> Iterator[Finding]:
    for rule in audit.each_rule():
        if name := outdated_guard_of(rule):
            message = (
                f"{audit.label(rule)} is an older form of the {name} guard, which has been improved since."
            )
            fix = Fix("update it", partial(update_guard, audit.rules, name))
            yield Finding(Severity.WARNING, message, rule, fix)
