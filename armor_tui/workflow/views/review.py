"""A review as tables."""

from armor_tui.analysis.review import Review
from armor_tui.policy.call import Call
from armor_tui.policy.rule import Effect
from armor_tui.policy.text import shorten
from armor_tui.policy.typed_call import call_text
from armor_tui.workflow.views.rules import diff_table, severity_cell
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
    return Table(f"Risks · {len(review.new) or 'none'} new", rows)


def shift_row(before: Effect, after: Effect, source: str, call: Call) -> Row:
    text = shorten(call_text(call), 300)
    return [effect_cell(before), Cell("→", "muted"), effect_cell(after), Cell(source, "muted"), Cell(text)]


def effects_table(review: Review) -> Table:
    flips = sorted(review.flips, key=lambda flip: flip.after.strictness - flip.before.strictness)
    rows = [shift_row(flip.before, flip.after, "saved test", flip.test.call) for flip in flips]
    return Table("What changes for the agent", rows)


def review_tables(review: Review) -> list[Table]:
    return [changes_table(review), effects_table(review), risks_table(review)]
