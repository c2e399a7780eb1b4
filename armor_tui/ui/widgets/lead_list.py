"""The first pane of a tab."""

from collections.abc import Sequence

from armor_tui.analysis.checks.findings import Severity
from armor_tui.ui.widgets.bars import Hint
from armor_tui.ui.widgets.list_pane import Item, ListPane
from armor_tui.workflow.views.rules import severity_cell
from armor_tui.workflow.views.table import Cell, Row, Table


class LeadList(ListPane[Item]):
    HINTS: Sequence[Hint] = ()
    DETAIL_TITLE = "Detail"

    def __init__(self) -> None:
        super().__init__(classes="pane lead")

    def redraw(self) -> None:
        """Catch up with the session."""
        raise NotImplementedError

    def detail(self) -> list[Table]:
        """All about the selected row."""
        raise NotImplementedError

    def flags(self, item: Item) -> Row:
        """How the draft changed it, and whether a check has something against it."""
        assessment = self.desk.assessment
        grave = next(
            (found for found in assessment.by_entry.get(item, ()) if found.severity is not Severity.NOTE),
            None,
        )
        return [
            Cell(assessment.marks.get(item, " "), "accent"),
            Cell("!", severity_cell(grave).role) if grave else Cell(" "),
        ]

    def steps(self, *steps: tuple[str, str]) -> Table:
        """What to do first, as keys and what they do."""
        return Table("", [[Cell(self.desk.keymap[action], "accent"), Cell(text)] for action, text in steps])
