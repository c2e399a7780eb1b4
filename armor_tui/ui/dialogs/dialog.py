"""A box over the screen, and the simplest one: tables to read."""

from collections.abc import Callable, Sequence
from inspect import isawaitable
from typing import Generic, TypeVar

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.screen import ModalScreen

from armor_tui.ui.keys import Action, Handlers, Hints
from armor_tui.ui.screen import KeyedScreen
from armor_tui.ui.widgets.bars import KeyBar
from armor_tui.ui.widgets.lines import TextPane, set_titles
from armor_tui.workflow.views.table import Table

Result = TypeVar("Result")


class Dialog(KeyedScreen, ModalScreen[None], Generic[Result], inherit_bindings=False):
    """Subclasses fill it in `contents`."""

    HINTS: Hints = (Action.BACK,)
    BOX = ""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.box = Vertical(id="box", classes=self.BOX)
        set_titles(self.box, title)
        self._then: Callable[[Result], object] = lambda _: None

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.contents()
            yield KeyBar(self.HINTS)

    async def open(self, then: Callable[[Result], object] = lambda _: None) -> None:
        self._then = then
        await self.app.push_screen(self)
        if self.focused is None:
            self.focus_next()

    async def finish(self, result: Result) -> None:
        self.app.pop_screen()
        if isawaitable(outcome := self._then(result)):
            await outcome

    def close(self) -> None:
        self.app.pop_screen()

    def actions(self) -> Handlers:
        return {
            Action.NEXT_PANE: self.focus_next,
            Action.PREVIOUS_PANE: self.focus_previous,
            Action.BACK: self.close,
        }


class Reader(Dialog[None]):
    HINTS = ((Action.DOWN, Action.UP, "Scroll"), Action.BACK)
    BOX = "tall"

    def __init__(self, title: str, tables: Sequence[Table]) -> None:
        super().__init__(title)
        self.pane = TextPane()
        self.pane.tables = tables

    def contents(self) -> ComposeResult:
        yield self.pane

    def actions(self) -> Handlers:
        return super().actions() | dict.fromkeys((Action.QUIT, Action.HELP, Action.ACCEPT), self.close)
