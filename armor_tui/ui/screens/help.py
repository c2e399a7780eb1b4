"""The keys, as they are bound now."""

from textual.app import ComposeResult

from armor_tui.ui.keys import GROUPS
from armor_tui.ui.screens.base import Dialog
from armor_tui.ui.widgets.lines import TextPane
from armor_tui.workflow.views.table import Cell, Table, say

_INTRO = "Edits change the draft. Review stages it as a proposal. Only Apply changes what is enforced."


class Help(Dialog[None]):
    HINTS = (("down up", "Scroll"), "back")
    BOX = "tall"

    def contents(self) -> ComposeResult:
        tables = [say(_INTRO)]
        for title in sorted(GROUPS, key=lambda title: title == "Move"):
            keys = [" ".join(self.desk.keymap.keys(action.id)).ljust(11) for action in GROUPS[title]]
            rows = [
                [Cell(key, "strong"), Cell(action.purpose)]
                for key, action in zip(keys, GROUPS[title], strict=True)
            ]
            tables.append(Table(title, rows))
        yield (pane := TextPane())
        pane.show(tables)

    def do_help(self) -> None:
        self.do_back()

    do_quit = do_help
