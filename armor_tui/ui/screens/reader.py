"""Tables to read, in a box that scrolls."""

from collections.abc import Sequence

from textual.app import ComposeResult

from armor_tui.ui.screens.base import Dialog
from armor_tui.ui.widgets.lines import TextPane
from armor_tui.workflow.views.table import Table


class Reader(Dialog[None]):
    HINTS = (("down up", "Scroll"), "back")
    BOX = "tall"

    def __init__(self, title: str, tables: Sequence[Table]) -> None:
        super().__init__(title)
        self.pane = TextPane()
        self.pane.tables = tables

    def contents(self) -> ComposeResult:
        yield self.pane

    def do_quit(self) -> None:
        self.do_back()

    do_help = do_accept = do_quit
