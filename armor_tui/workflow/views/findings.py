"""Findings as rows."""

from collections.abc import Sequence

from armor_tui.analysis.checks.findings import Finding, Severity, gravest_first
from armor_tui.base.text import count
from armor_tui.policy.language.commands import Caveat
from armor_tui.workflow.views.table import Cell, Table

_SEVERITY_CELLS = {
    Severity.RISK: Cell("RISK", "deny"),
    Severity.WARNING: Cell("WARN", "hold"),
    Severity.NOTE: Cell("NOTE", "muted"),
}


def severity_cell(finding: Finding) -> Cell:
    return _SEVERITY_CELLS[finding.severity]


def findings_table(findings: Sequence[Finding]) -> Table:
    return Table("", [[severity_cell(finding), Cell(finding.message)] for finding in findings])


def caveats_table(caveats: Sequence[Caveat]) -> Table:
    return findings_table(
        gravest_first(Finding(Severity(severity), message) for severity, message in caveats)
    )


def tally(findings: Sequence[Finding]) -> str:
    numbers = {severity: sum(finding.severity is severity for finding in findings) for severity in Severity}
    return ", ".join(count(number, severity) for severity, number in numbers.items() if number) or "none"
