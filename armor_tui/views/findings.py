"""Findings as rows."""

from collections import Counter
from collections.abc import Sequence

from armor_tui.analysis.checks.findings import Finding, Severity, gravest_first
from armor_tui.analysis.checks.grouping import in_common
from armor_tui.base.text import count
from armor_tui.policy.language.commands import Caveat
from armor_tui.views.table import Cell, Table

_SEVERITY_CELLS = {
    Severity.RISK: Cell("RISK", "deny"),
    Severity.WARNING: Cell("WARN", "hold"),
    Severity.NOTE: Cell("NOTE", "muted"),
}


def severity_cell(finding: Finding) -> Cell:
    return Cell("OKAY", "muted") if finding.is_accepted else _SEVERITY_CELLS[finding.severity]


def group_words(group: Sequence[Finding]) -> str:
    return f"{len(group):,} {in_common(group[0])}" if len(group) > 1 else group[0].message


def fix_label(group: Sequence[Finding]) -> str:
    """What one fix for them all does. Empty if none of them has one."""
    labels = [each.fix.label for each in group if each.fix and not each.is_accepted]
    if not labels or len(group) == 1:
        return "".join(labels)
    share = f"all {len(group):,}" if len(labels) == len(group) else f"{len(labels):,} of {len(group):,}"
    return f"{labels[0]} ({share})" if len(set(labels)) == 1 else f"fix {share}"


def findings_table(findings: Sequence[Finding]) -> Table:
    return Table("", [[severity_cell(finding), Cell(finding.message)] for finding in findings])


def caveats_table(caveats: Sequence[Caveat]) -> Table:
    return findings_table(
        gravest_first(Finding(Severity(severity), message) for severity, message in caveats)
    )


def tally(findings: Sequence[Finding]) -> str:
    numbers = Counter(finding.severity for finding in findings if not finding.is_accepted)
    parts = [count(numbers[severity], severity) for severity in Severity if numbers[severity]]
    accepted = len(findings) - numbers.total()
    if accepted:
        parts.append(f"{accepted:,} accepted")
    return ", ".join(parts) or "none"


def without_plugin_notes(findings: Sequence[Finding]) -> list[Finding]:
    """For someone who does not have the plugin. A risk stays, since it fails `armor check`."""
    return [each for each in findings if each.check != "plugin-differs" or each.severity is Severity.RISK]
