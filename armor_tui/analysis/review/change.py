"""All that a person should know about a change before confirming it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from armor_tui.analysis.access import CellChange, changed_cells
from armor_tui.analysis.access.unasked import Unasked, unasked
from armor_tui.analysis.checks import acceptance, lifts_deny, run_checks
from armor_tui.analysis.checks.findings import Finding, Severity, gravest_first
from armor_tui.analysis.proof.budget import never
from armor_tui.analysis.proof.change import Direction, Proof, compare
from armor_tui.analysis.proof.scenarios import files_here, meanings
from armor_tui.analysis.replay import Replay
from armor_tui.analysis.review import objections
from armor_tui.analysis.review.changed_tests import ChangedTest
from armor_tui.analysis.review.consequences import Consequence, Tracer, real_calls
from armor_tui.analysis.review.diff import Difference
from armor_tui.analysis.review.weakening import dropped, weakened
from armor_tui.policy.call import Call, SavedTest
from armor_tui.policy.document import with_outer_keys
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.language.commands import Caveat
from armor_tui.policy.language.typed_call import call_text
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.shared.model import Shared

_MOST_SHIFTS, _ALIKE_CALLS = 60, 3


class Outcome(NamedTuple):
    test: SavedTest
    before: Effect
    after: Effect


class Change(NamedTuple):
    """Two versions of the policies, with the proof, findings and objections that `review` found."""

    before: Policies
    after: Policies
    proof: Proof
    rows: list[Difference]
    outcomes: list[Outcome]
    new: list[Finding]
    fixed: list[Finding]
    standing: list[Finding]
    calls: Sequence[Consequence] = ()
    cells: Sequence[CellChange] = ()
    # Those of the new findings that came with the change, as what an import lost.
    caveats: Sequence[Finding] = ()
    changed_tests: Sequence[ChangedTest] = ()
    # For a first policy: samples of what it lets run, the worst first.
    running: Sequence[Unasked] | None = None

    @property
    def lifts(self) -> list[Finding]:
        return [finding for finding in self.new if finding.check == "lifts-deny"]

    @property
    def accepted(self) -> list[tuple[Rule, acceptance.Acceptance]]:
        return acceptance.added(self.before.rules, self.after.rules)

    @property
    def objections_to_applying(self) -> list[objections.Objection]:
        return objections.to_applying(self.before, self.after, self.proof)

    @property
    def objections_to_merging(self) -> list[objections.Objection]:
        return objections.to_merging(self.objections_to_applying, self.changed_tests, self.new)

    def with_changed_tests(self, tests: Sequence[ChangedTest]) -> "Change":
        """A failing test that comes with the change is a new finding, even if it fails under the old rules too."""
        topics = {call_text(test.call) for test in tests if test.after}

        def is_brought(finding: Finding) -> bool:
            return finding.check == "failing-test" and finding.topic in topics

        return self._replace(
            new=[*filter(is_brought, self.standing), *self.new],
            standing=[each for each in self.standing if not is_brought(each)],
            fixed=[each for each in self.fixed if not is_brought(each)],
            changed_tests=tests,
        )

    def ran(self, replayed: Replay) -> list[Consequence]:
        """The calls that were really made, and would now fare otherwise."""
        tracer = Tracer(self.before, self.after, self.rows)
        shifts = replayed.changed[:_MOST_SHIFTS]
        traced = (tracer.trace(replayed.witnesses[each.example], times=each.times) for each in shifts)
        return list(filter(None, traced))


def is_first(before: Policies, after: Policies) -> bool:
    """Whether a person had no rules, and now gets a whole policy."""
    had_none = not (before.rules.entries or before.errors or after.errors or after.rules_are_shared)
    return had_none and len(after.rules.entries) > 1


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


def _finding_key(finding: Finding) -> object:
    """What tells two findings apart. One on a rule whose meaning has changed counts as new."""
    rule = finding.entry
    return finding.identity, (rule.effect, rule.reach) if isinstance(rule, Rule) else None


def _consequences(
    tracer: Tracer,
    proof: Proof,
    lifts: Sequence[Finding],
    tests: Sequence[SavedTest],
    real: Sequence[Call],
    enforcer: str,
    is_cancelled: Callable[[], bool],
) -> list[Consequence]:
    traced = [
        *(tracer.trace(test.call, "saved test" if test.expect else "", enforcer) for test in tests),
        *(tracer.trace(finding.call, "", enforcer) for finding in lifts if finding.call),
    ]
    shown: dict[object, list[Consequence]] = {}
    for each in filter(None, (tracer.trace(call, "", enforcer) for call in real)):
        shown.setdefault((each.cause, each.before, each.after), []).append(each)
    built = (tracer.of_example(each, proof.scenario_of(each)) for each in proof.examples)
    found = [
        *filter(None, traced),
        *(each for alike in shown.values() for each in alike[:_ALIKE_CALLS]),
        *(each for each in built if each and (each.cause, each.before, each.after) not in shown),
    ]
    if proof.direction is Direction.EQUAL:
        return found
    return [*found, *tracer.for_other_rules(found, enforcer, is_cancelled)]


def _trusted_findings(
    files: Sequence[Shared], others: Sequence[Shared], is_cancelled: Callable[[], bool]
) -> list[Finding]:
    """Those in the files whose trust differs from `others`. No fix is offered, since it would edit one's own rules."""
    return [
        finding._replace(fix=None, topic=f"{file.path} {finding.topic}")
        for file in files
        if file.trusted and all(meanings([file]) != meanings([other]) for other in others)
        for finding in run_checks(Policies(file.trusted, rules_are_shared=True), (), is_cancelled)
    ]


def prove(
    rows: list[Difference],
    before: Policies,
    after: Policies,
    tests: Sequence[SavedTest],
    is_cancelled: Callable[[], bool] = never,
) -> Proof:
    """The review's verdict alone, for showing it before the rest."""
    return compare(before, after, [*(test.call for test in tests), *real_calls(rows)], is_cancelled)


def review(
    rows: list[Difference],
    before: Policies,
    after: Policies,
    tests: Sequence[SavedTest],
    is_cancelled: Callable[[], bool] = never,
    enforcer: str = ARMOR,
    caveats: Sequence[Caveat] = (),
    *,
    with_plugin: bool = True,
    proof: Proof | None = None,
) -> Change:
    """`rows` are the diff of the one policy that changes. `proof` is what `prove` gave, if it has run."""
    after = after._replace(
        rules=with_outer_keys(after.rules, before.rules.outer_keys),
        commands=with_outer_keys(after.commands, before.commands.outer_keys),
    )
    old, new = (
        run_checks(side, tests, is_cancelled, enforcer, with_plugin=with_plugin) for side in (before, after)
    )
    old_files, new_files = files_here(before), files_here(after)
    has_same_files = meanings(old_files) == meanings(new_files)
    if not has_same_files:
        old += _trusted_findings(old_files, new_files, is_cancelled)
        new += _trusted_findings(new_files, old_files, is_cancelled)
    real = real_calls(rows)
    known = [*(test.call for test in tests), *real]
    proof = proof or prove(rows, before, after, tests, is_cancelled)
    lifts = [] if proof.is_no_looser else lifts_deny.find(before, after, known, is_cancelled, enforcer)
    old_names, new_names = set(map(_finding_key, old)), {finding.identity for finding in new}
    lost = [Finding(Severity(each.severity), each.message, check=each.check) for each in caveats]
    losses = list(dropped(before.rules, rows)) if before.rules is not after.rules else []
    unmended = {finding.entry for finding in losses}
    weaker = weakened([] if proof.is_no_looser else rows)
    calls = _consequences(Tracer(before, after, rows), proof, lifts, tests, real, enforcer, is_cancelled)
    # The cells are found from a sample, which must not leave out a loosening that the review shows.
    loosened = [each.call for each in calls if each.is_loosened and not any(each.call.scope)]
    return Change(
        before,
        after,
        proof,
        rows,
        run_tests(before, after, tests, enforcer),
        new=gravest_first(
            [
                *lifts,
                *lost,
                *losses,
                *(finding for finding in weaker if finding.entry not in unmended),
                # A change cannot hide what it brings by accepting it.
                *(each._replace(is_accepted=False) for each in new if _finding_key(each) not in old_names),
            ]
        ),
        fixed=[
            finding
            for finding in old
            if finding.identity not in new_names
            and not _is_about(finding, unmended)
            # A deny that is lifted has no way round it to report, and is not mended.
            and not (lifts and finding.check == "avoidable-deny")
        ],
        standing=[finding for finding in new if _finding_key(finding) in old_names],
        calls=calls,
        cells=[]
        if before.rules is after.rules and has_same_files
        else changed_cells(before, after, loosened),
        caveats=lost,
        running=unasked(after) if is_first(before, after) else None,
    )
