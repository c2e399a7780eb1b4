"""What the editor shows about a draft. Worked out away from the keyboard, the quick parts first."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from armor_tui.analysis.checks import run_checks
from armor_tui.analysis.checks.findings import Finding
from armor_tui.analysis.diff import Difference, changes, diff
from armor_tui.policy.call import SavedTest, shell_call
from armor_tui.policy.judging.enforcers import disagreement
from armor_tui.policy.judging.evaluator import Policies, decide
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.policies.formats import FORMATS

if TYPE_CHECKING:
    from armor_tui.analysis.proof.change import Change


@dataclass(frozen=True)
class Assessment:
    of: Policies | None = None
    changes: dict[str, list[Difference]] = field(default_factory=dict)
    marks: dict[Any, str] = field(default_factory=dict)
    # The verdict under the active policy and under the draft, by the identity of each test.
    verdicts: dict[int, tuple[Effect, Effect]] = field(default_factory=dict)
    tests: Sequence[SavedTest] = ()
    # How many tests each rule decides: by its id, or for a shared rule by its file and id.
    decided: Counter[Any] = field(default_factory=Counter)
    # The verdict on each kind of draft. Never carried over from an earlier draft.
    proofs: "dict[str, Change]" = field(default_factory=dict)
    findings: list[Finding] | None = None
    findings_of: Policies | None = None
    by_entry: dict[Any, list[Finding]] = field(default_factory=dict)

    @property
    def failing(self) -> int:
        return sum(test.expect not in (None, self.verdicts[id(test)][1]) for test in self.tests)


def assess(
    earlier: Assessment,
    active: Policies,
    drafted: Policies,
    tests: Sequence[SavedTest],
    enforcer: str,
    is_cancelled: Callable[[], bool],
    *,
    with_plugin: bool = True,
) -> Iterator[Assessment]:
    """Ever fuller assessments. The earlier findings stand in until the new ones are ready."""
    changed = {
        policy_format.name: changes(diff(before, after))
        for policy_format in FORMATS
        if (before := policy_format.of(active)) is not (after := policy_format.of(drafted))
    }
    after_edit = [decide(drafted, test.call, enforcer) for test in tests]
    # The trace compares the two enforcers. Their indexes are built here, so that no key press pays for one.
    disagreement(drafted, shell_call(""))
    assessment = replace(
        earlier,
        of=drafted,
        changes=changed,
        proofs={},
        marks={row.new: row.mark for rows in changed.values() for row in rows},
        verdicts={
            id(test): (
                decide(active, test.call, enforcer).decision if changed else verdict.decision,
                verdict.decision,
            )
            for test, verdict in zip(tests, after_edit, strict=True)
        },
        tests=tests,
        decided=Counter(
            (each.source, each.rule.id) if each.source else each.rule.id for each in after_edit if each.rule
        ),
    )
    yield assessment
    from armor_tui.analysis.proof.change import compare  # Here, so that the first frame does not wait for it.

    known = [test.call for test in tests]
    proofs = {
        name: compare(active, active._replace(**{name: getattr(drafted, name)}), known, is_cancelled)
        for name in changed
    }
    yield (assessment := replace(assessment, proofs=proofs))
    from armor_tui.analysis.checks import lifts_deny

    findings = [
        *lifts_deny.find(active, active._replace(rules=drafted.rules), known, is_cancelled, enforcer),
        *run_checks(drafted, tests, is_cancelled, enforcer, with_plugin=with_plugin),
    ]
    by_entry: dict[Any, list[Finding]] = {}
    for finding in findings:
        by_entry.setdefault(finding.entry, []).append(finding)
    yield replace(assessment, findings=findings, findings_of=drafted, by_entry=by_entry)
