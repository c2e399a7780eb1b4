"""A form that is checked as one types."""

from collections.abc import Sequence

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.events import DescendantFocus
from textual.widget import Widget
from textual.widgets import Input

from armor_tui.base.errors import ArmorError
from armor_tui.ui.dialogs.dialog import Dialog, Result
from armor_tui.ui.keys import Action, Handlers, Hints
from armor_tui.ui.widgets.bars import Bar, label
from armor_tui.ui.widgets.inputs import Choice
from armor_tui.ui.widgets.lines import TextPane
from armor_tui.views.table import Cell, Table, say


def field(name: str, *inputs: Widget) -> Horizontal:
    return Horizontal(label(name), *inputs, classes="field")


def between(words: str) -> Bar:
    """What joins two inputs on one line."""
    bar = Bar([Cell(f" {words} ", "muted")], classes="between")
    bar.styles.width = len(words) + 2
    return bar


class Incomplete(ArmorError):
    """Not wrong, only not filled in yet."""


class Form(Dialog[Result]):
    HINTS: Hints = (
        (Action.ACCEPT, "Save to the draft"),
        (Action.NEXT_PANE, "Next field"),
        (Action.BACK, "Cancel"),
    )

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.body = VerticalScroll(classes="fields", can_focus=False)
        self.notes = TextPane(classes="notes", focusable=False, spaced=False)

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def build(self) -> Result:
        """The form's result, or an ArmorError that says what is wrong. It changes nothing."""
        raise NotImplementedError

    def preview(self, result: Result) -> Sequence[Table]:
        return []

    def advice(self) -> str | None:
        """Help for the focused field, in a form that keeps a line for it."""
        return None

    def contents(self) -> ComposeResult:
        with self.body:
            yield from self.fields()
        yield self.notes

    @on(Input.Changed)
    @on(Choice.Changed)
    @on(DescendantFocus)
    def _changed(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        try:
            tables = self.preview(self.build())
        except ArmorError as error:
            lead = Cell("TO DO", "muted") if isinstance(error, Incomplete) else Cell("ERROR", "deny")
            tables = [Table("", [[lead, Cell(str(error))]])]
        self.notes.show(tables if (advice := self.advice()) is None else [say(advice, "muted"), *tables])

    async def save(self) -> None:
        await self.finish(self.build())

    def actions(self) -> Handlers:
        saving: Handlers = dict.fromkeys((Action.SAVE, Action.ACCEPT), self.save)
        return super().actions() | saving | {Action.DOWN: self.focus_next, Action.UP: self.focus_previous}
