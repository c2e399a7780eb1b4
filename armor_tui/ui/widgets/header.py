"""The top line: tabs on the left, and on the right some facts and a flag that never gives way."""

from collections.abc import Sequence

from textual import events
from textual.message import Message

from armor_tui.ui.layout import row_width
from armor_tui.ui.widgets.bars import Bar
from armor_tui.views.table import Cell, Row


class Header(Bar):
    """Where room is short the facts go, from the left, and then the tabs that are not in view."""

    class FlagClicked(Message):
        pass

    _parts: tuple[Row, int, Sequence[Row], Row] = ((), 0, (), ())

    def lay_out(self, tabs: Row, current: int, facts: Sequence[Row], flag: Row) -> None:
        self._parts = tabs, current, facts, flag
        self._fit()

    def on_resize(self) -> None:
        self._fit()

    def _fit(self) -> None:
        tabs, current, facts, flag = self._parts
        room = self.size.width - row_width(flag)
        if row_width(tabs) > room:
            tabs = tabs[current : current + 1]
        while facts and row_width(tabs) + sum(map(row_width, facts)) >= room:
            facts = facts[1:]
        self.show(tabs, [*(cell for fact in facts for cell in fact), *flag])

    def cells(self, width: int) -> Row:
        return [*self.left, Cell(" " * (width - row_width(self.left) - row_width(self.right))), *self.right]

    def on_click(self, event: events.Click) -> None:
        if event.x >= self.size.width - row_width(self._parts[-1]):
            self.post_message(self.FlagClicked())
