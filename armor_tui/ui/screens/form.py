"""A form that is checked as one types."""

from collections.abc import Sequence

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widget import Widget
from textual.widgets import Input

from armor_tui.base.errors import ArmorError
from armor_tui.ui.screens.base import Dialog, Result
from armor_tui.ui.widgets.bars import Hint, label
from armor_tui.ui.widgets.inputs import Choice
from armor_tui.ui.widgets.lines import TextPane
from armor_tui.workflow.views.table import Cell, Table


def field(name: str, *inputs: Widget) -> Horizontal:
    return Horizontal(label(name), *inputs, classes="field")


class Incomplete(ArmorError):
    """Not wrong, only not filled in yet."""


class Form(Dialog[Result]):
    HINTS: tuple[Hint, ...] = (
        ("accept", "Save to the draft"),
        ("next_pane", "Next field"),
        ("back", "Cancel"),
    )

    def __init__(self, title: str) -> None:
        super().__init__(title)
        self.body = VerticalScroll(classes="fields", can_focus=False)
        self.notes = TextPane(classes="notes", focusable=False, spaced=False)

    def fields(self) -> ComposeResult:
        raise NotImplementedError

    def build(self) -> Result:
        """The form's result, or an ArmorError that says what is wrong."""
        raise NotImplementedError

    def preview(self, result: Result) -> Sequence[Table]:
        return []

    def advice(self) -> Sequence[Table]:
        """Help for the focused field."""
        return []

    def contents(self) -> ComposeResult:
        with self.body:
            yield from self.fields()
        yield self.notes

    @on(Input.Changed)
    @on(Choice.Changed)
    def redraw(self) -> None:
        try:
            tables = self.preview(self.build())
        except ArmorError as error:
            lead = Cell("TO DO", "muted") if isinstance(error, Incomplete) else Cell("ERROR", "deny")
            tables = [Table("", [[lead, Cell(str(error))]])]
        self.notes.show([*self.advice(), *tables])

    def on_descendant_focus(self) -> None:
        self.redraw()

    async def do_save(self) -> None:
        await self.finish(self.build())

    do_accept = do_save

    def do_down(self) -> None:
        self.focus_next()

    def do_up(self) -> None:
        self.focus_previous()
