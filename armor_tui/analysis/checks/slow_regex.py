"""A regex that some text makes run out of time."""

from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.analysis.proof.stalling import stalling_text


def find(audit: Audit) -> Iterator[Finding]:
    for matcher in audit.each_matcher():
        if text := stalling_text(matcher.rule.conditions):
            harm = (
                "" if audit.policies.rules_are_shared else "The plugin has no time limit, so it would hang. "
            )
            cure = f"{harm}Avoid a repeat inside a repeat."
            yield matcher.finding(
                Severity.RISK, f"has a slow regex: it runs out of time on a text like {text} {cure}"
            )
