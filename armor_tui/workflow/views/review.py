"""A review as tables."""

from collections.abc import Sequence

from armor_tui.analysis.review import Outcome, Review
from armor_tui.policy.call import Call
from armor_tui.policy.rule import Effect
from armor_tui.policy.typed_call import shown_call
from armor_tui.workflow.views.rules import diff_table, severity_cell, tally
from armor_tui.workflow.views.table import Cell, Row, Table, effect_cell


def changes_table(review: Review) -> Table:
    return diff_table(review.rows)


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


def effects_table(review: Review) -> Table:
    return Table("What changes for the agent", flip_rows(review.outcomes))


def review_tables(review: Review) -> list[Table]:
    return [changes_table(review), effects_table(review), risks_table(review)]
