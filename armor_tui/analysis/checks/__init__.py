"""The checks. Each module has a `find`, and its name with hyphens is the check's stable name."""

from collections.abc import Callable, Iterator, Sequence
from importlib import import_module

from armor_tui.analysis.checks.acceptance import is_accepted
from armor_tui.analysis.checks.findings import Audit, Finding, gravest_first
from armor_tui.analysis.proof.budget import never
from armor_tui.policy.call import SavedTest
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.policies import Policies

CHECKS = (
    "unreadable",
    "failing-test",
    "hidden-rule",
    "never-matches",
    "literal-syntax",
    "path-from-root",
    "bare-host",
    "broad-allow",
    "destructive-call",
    "wide-allow",
    "avoidable-deny",
    "crossing-regex",
    "outdated-guard",
    "older-template",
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
# A shared file has no default and is made from no template, and the plugin never reads one.
_PERSONAL = ("open-default", "plugin-differs", "older-template", "destructive-call")


def _finder(name: str) -> Callable[[Audit], Iterator[Finding]]:
    # Imported on first use, in a worker, so that the editor's first frame does not wait for them.
    find: Callable[[Audit], Iterator[Finding]] = import_module(f"{__name__}.{name.replace('-', '_')}").find
    return find


def run_checks(
    policies: Policies,
    tests: Sequence[SavedTest] = (),
    is_cancelled: Callable[[], bool] = never,
    enforcer: str = ARMOR,
    *,
    with_plugin: bool = True,
) -> list[Finding]:
    """Every finding, the gravest first. Without the plugin, how it differs is of no concern."""
    audit = Audit(policies, tests, is_cancelled, enforcer)
    left_out = _PERSONAL if policies.rules_are_shared else () if with_plugin else ("plugin-differs",)
    names = [name for name in CHECKS if name not in left_out]
    findings = [finding._replace(check=name) for name in names for finding in _finder(name)(audit)]
    return gravest_first(finding._replace(is_accepted=is_accepted(finding)) for finding in findings)
