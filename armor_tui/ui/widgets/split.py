"""A tab with a list and the detail of its selected row."""

from collections.abc import Sequence
from typing import Any

from textual.app import ComposeResult
from textual.widget import Widget

from armor_tui.ui.widgets.bars import Hint
from armor_tui.ui.widgets.lead_list import LeadList
from armor_tui.ui.widgets.lines import TextPane, set_titles


class Split(Widget):
    def __init__(self, lead: LeadList[Any]) -> None:
        super().__init__(classes="split")
        self.lead, self.detail = lead, TextPane(classes="pane")
        self.panes: list[Widget] = [lead, self.detail]
        lead.on_select = self.redraw

    def compose(self) -> ComposeResult:
        yield from self.panes

    @property
    def hints(self) -> Sequence[Hint]:
        return self.lead.HINTS

    def redraw(self) -> None:
        self.lead.redraw()
        set_titles(self.detail, self.lead.DETAIL_TITLE)
        self.detail.show(self.lead.detail())
