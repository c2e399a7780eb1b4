"""A review as tables."""

from collections.abc import Sequence

from armor_tui.analysis.proof.change import Change, Direction
from armor_tui.analysis.review import Outcome, Review
from armor_tui.policy.call import Call
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.language.typed_call import shown_call
from armor_tui.policy.rules.rule import Effect
from armor_tui.workflow.views.findings import severity_cell, tally
from armor_tui.workflow.views.rules import diff_table, limits_table
from armor_tui.workflow.views.table import Cell, Row, Table, effect_cell

_VERDICTS = {
    Direction.EQUAL: ("allow", "Proven: every call gets the same verdict as before."),
    Direction.STRICTER: ("allow", "Proven: no call gets a looser verdict than before."),
    Direction.LOOSER: ("deny", "Some calls that were held or denied get a looser verdict."),
    Direction.MIXED: ("deny", "Some calls get a looser verdict, and others a stricter one."),
    Direction.UNPROVEN: ("hold", "It may loosen the policy."),
}


def risks_table(review: Review) -> Table:
    rows: list[Row] = [
        [Cell("NEW", "strong"), severity_cell(found), Cell(found.message)] for found in review.new
    ]
    rows += [
        [Cell("FIXED", "allow"), severity_cell(found), Cell(found.message, "muted")] for found in review.fixed
    ]
    rows += [
        [Cell("STILL", "muted"), severity_cell(found), Cell(found.message, "muted")]
        for found in review.standing
    ]
    return Table(f"Risks · new: {tally(review.new)}", rows)


def shift_row(before: Effect, after: Effect, source: str, call: Call) -> Row:
    text = shown_call(call)
    return [effect_cell(before), Cell("→", "muted"), effect_cell(after), Cell(source, "muted"), Cell(text)]


def flip_rows(outcomes: Sequence[Outcome]) -> list[Row]:
    """The tests whose verdict changes, the loosened ones first."""
    flips = [outcome for outcome in outcomes if outcome.before is not outcome.after]
    flips.sort(key=lambda flip: flip.after.strictness - flip.before.strictness)
    return [
        shift_row(flip.before, flip.after, "saved test" if flip.test.expect else "sample", flip.test.call)
        for flip in flips
    ]


def example_rows(change: Change) -> list[Row]:
    return [
        shift_row(before, after, "example" if enforcer == ARMOR else "under the plugin", call)
        for call, enforcer, before, after in change.examples
    ]


def _distinct(review: Review) -> list[Row]:
    tests = flip_rows(review.outcomes)
    return [
        *tests,
        *(row for row in example_rows(review.change) if all(row[-1] != test[-1] for test in tests)),
    ]


def _is_tightened(row: Row) -> bool:
    return Effect(row[0].role).strictness < Effect(row[2].role).strictness


def verdict_cell(change: Change) -> Cell:
    return Cell(change.direction.upper(), _VERDICTS[change.direction][0])


def verdict_table(change: Change) -> Table:
    text = _VERDICTS[change.direction][1] + (
        f" {change.why[0].upper()}{change.why[1:]}." if change.why else ""
    )
    rows: list[Row] = [[verdict_cell(change), Cell(text)]]
    if change.starts_auto_approving:
        rows.append(
            [
                Cell("NOTE", "hold"),
                Cell("With --auto-approve, commands on the new allow list skip the agent's own prompt."),
            ]
        )
    return Table("", rows)


def effects_table(review: Review) -> Table:
    return Table("What changes for the agent", sorted(_distinct(review), key=_is_tightened))


def review_tables(review: Review) -> list[Table]:
    return [
        verdict_table(review.change),
        limits_table(review.rows),
        diff_table(review.rows),
        effects_table(review),
        risks_table(review),
    ]
