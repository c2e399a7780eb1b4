"""The first pane of a tab."""

from collections.abc import Sequence

from armor_tui.ui.widgets.bars import Hint
from armor_tui.ui.widgets.list_pane import Item, ListPane
from armor_tui.workflow.views.table import Cell, Table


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

    def steps(self, *steps: tuple[str, str]) -> Table:
        """What to do first, as keys and what they do."""
        return Table("", [[Cell(self.desk.keymap[action], "accent"), Cell(text)] for action, text in steps])
