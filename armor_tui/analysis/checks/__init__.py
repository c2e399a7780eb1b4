"""The checks. Each module has a `find`, and its name with hyphens is the check's stable name."""

from collections.abc import Sequence

from armor_tui.analysis.checks import (
    broad_allow,
    empty_allow_list,
    failing_test,
    hidden_rule,
    open_default,
    plugin_differs,
    unknown_key,
    unreadable,
)
from armor_tui.analysis.findings import Audit, Finding, Severity
from armor_tui.policy.call import SavedTest
from armor_tui.policy.evaluator import Policies

_MODULES = (
    unreadable,
    failing_test,
    hidden_rule,
    broad_allow,
    plugin_differs,
    unknown_key,
    empty_allow_list,
    open_default,
)
CHECKS = {module.__name__.rpartition(".")[2].replace("_", "-"): module.find for module in _MODULES}


def run_checks(policies: Policies, tests: Sequence[SavedTest] = ()) -> list[Finding]:
    """Every finding, the gravest first."""
    audit = Audit(policies, tests)
    findings = [finding._replace(check=name) for name, find in CHECKS.items() for finding in find(audit)]
    return sorted(findings, key=lambda finding: list(Severity).index(finding.severity))
