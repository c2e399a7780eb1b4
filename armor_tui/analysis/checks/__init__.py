"""The checks. Each module has a `find`, and its name with hyphens is the check's stable name."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module

from armor_tui.analysis.checks.findings import Audit, Finding, gravest_first
from armor_tui.analysis.proof.budget import never
from armor_tui.policy.call import SavedTest
from armor_tui.policy.judging.evaluator import Policies

CHECKS = (
    "unreadable",
    "failing-test",
    "hidden-rule",
    "never-matches",
    "literal-syntax",
    "broad-allow",
    "wide-allow",
    "avoidable-deny",
    "crossing-regex",
    "outdated-guard",
    "plugin-differs",
    "invisible-characters",
    "slow-regex",
    "unknown-key",
    "duplicate-id",
    "duplicate-rule",
    "cancelled-allow",
    "empty-allow-list",
    "open-default",
)


def _finder(name: str) -> Callable[[Audit], Iterator[Finding]]:
    # Imported on first use, in a worker, so that the editor's first frame does not wait for them.
    find: Callable[[Audit], Iterator[Finding]] = import_module(f"{__name__}.{name.replace('-', '_')}").find
    return find


def run_checks(
    policies: Policies, tests: Sequence[SavedTest] = (), is_cancelled: Callable[[], bool] = never
) -> list[Finding]:
    """Every finding, the gravest first."""
    audit = Audit(policies, tests, is_cancelled)
    findings = [finding._replace(check=name) for name in CHECKS for finding in _finder(name)(audit)]
    return gravest_first(findings)
