"""All that a person should know about a change before confirming it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from armor_tui.analysis.checks import run_checks
from armor_tui.analysis.checks.findings import Finding, Severity, gravest_first
from armor_tui.analysis.diff import Difference
from armor_tui.analysis.proof.budget import never
from armor_tui.analysis.proof.change import Change, compare
from armor_tui.analysis.weakening import dropped, weakened
from armor_tui.policy.call import SavedTest
from armor_tui.policy.document import with_outer_keys
from armor_tui.policy.judging.evaluator import Policies, decide
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.language.commands import Caveat
from armor_tui.policy.rules.rule import Effect, Rule


class Outcome(NamedTuple):
    test: SavedTest
    before: Effect
    after: Effect


class Review(NamedTuple):
    before: Policies
    after: Policies
    change: Change
    rows: list[Difference]
    outcomes: list[Outcome]
    new: list[Finding]
    fixed: list[Finding]
    standing: list[Finding]


def run_tests(
    before: Policies, after: Policies, tests: Sequence[SavedTest], enforcer: str = ARMOR
) -> list[Outcome]:
    return [
        Outcome(
            test, decide(before, test.call, enforcer).decision, decide(after, test.call, enforcer).decision
        )
        for test in tests
    ]


def _is_about(finding: Finding, lost: set[Rule]) -> bool:
    """Whether it is about one of these rules, or about the misread file that they were in."""
    return (
        finding.entry in lost
        if finding.entry
        else bool(lost) and finding.check == "plugin-differs" and not finding.topic
    )


def review(
    rows: list[Difference],
    before: Policies,
    after: Policies,
    tests: Sequence[SavedTest],
    is_cancelled: Callable[[], bool] = never,
    enforcer: str = ARMOR,
    caveats: Sequence[Caveat] = (),
) -> Review:
    """`rows` are the diff of the one policy that changes."""
    after = after._replace(
        rules=with_outer_keys(after.rules, before.rules.outer_keys),
        commands=with_outer_keys(after.commands, before.commands.outer_keys),
    )
    old, new = run_checks(before, tests, is_cancelled), run_checks(after, tests, is_cancelled)
    change = compare(before, after, [test.call for test in tests], is_cancelled)
    old_names, new_names = ({finding.identity for finding in findings} for findings in (old, new))
    lost = [Finding(Severity(each.severity), each.message, check=each.check) for each in caveats]
    losses = list(dropped(before.rules, rows)) if before.rules is not after.rules else []
    unmended = {finding.entry for finding in losses}
    weaker = weakened([] if change.is_no_looser else rows)
    return Review(
        before,
        after,
        change,
        rows,
        run_tests(before, after, tests, enforcer),
        new=gravest_first(
            [
                *lost,
                *losses,
                *(finding for finding in weaker if finding.entry not in unmended),
                *(finding for finding in new if finding.identity not in old_names),
            ]
        ),
        fixed=[
            finding
            for finding in old
            if finding.identity not in new_names and not _is_about(finding, unmended)
        ],
        standing=[finding for finding in new if finding.identity in old_names],
    )
