"""Choosing one of several things, with a preview of each."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from textual.app import ComposeResult

from armor_tui.base.errors import ArmorError
from armor_tui.ui.layout import GAP, fit
from armor_tui.ui.screens.base import Dialog
from armor_tui.ui.widgets.bars import Hint
from armor_tui.ui.widgets.inputs import LineInput
from armor_tui.ui.widgets.lines import TextPane
from armor_tui.ui.widgets.list_pane import ListPane
from armor_tui.workflow.views.table import Cell, Row, Table, say


class Option(NamedTuple):
    name: Cell
    about: str
    choose: Callable[[], Any]
    preview: Callable[[], list[Table]] | None = None


class OptionList(ListPane[Option], can_focus=False):
    def row(self, item: Option, index: int, width: int) -> Row:
        name_width = min(max(len(option.name.text) for option in self.items), width // 2)
        return [
            Cell(" "),
            fit(item.name, name_width),
            GAP,
            fit(Cell(item.about, "muted"), width - name_width - 3),
        ]

    def text_of(self, item: Option) -> str:
        return f"{item.name.text} {item.about}"


class Picker(Dialog[Option]):
    HINTS: tuple[Hint, ...] = (("accept", "Choose"), "back")

    def __init__(
        self,
        title: str,
        options: Sequence[Option],
        *,
        intro: Sequence[Table] = (),
        start: int = 0,
        searchable: bool = False,
        on_cancel: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(title)
        self.options = OptionList(classes="options")
        self._given, self._intro, self._start, self._on_cancel = options, intro, start, on_cancel
        self._search = LineInput(placeholder="Type to search") if searchable else None
        self._preview = (
            TextPane(classes="pane", focusable=False) if any(option.preview for option in options) else None
        )
        self.box.set_class(self._preview is not None, "tall")
        self.on_highlight: Callable[[Option], object] = lambda _: None

    def contents(self) -> ComposeResult:
        if self._intro:
            yield (intro := TextPane(classes="snug intro", focusable=False))
            intro.show(self._intro)
        yield from filter(None, (self._search, self.options, self._preview))

    async def pick(self) -> None:
        await self.open(lambda option: option.choose())
        self.options.on_select = self._highlighted
        self.options.show(self._given, self._start)
        self._highlighted()

    def _highlighted(self) -> None:
        option = self.options.selected
        if option:
            self.on_highlight(option)
        if self._preview:
            try:
                self._preview.show(option.preview() if option and option.preview else [])
            except ArmorError as error:
                self._preview.show([say(str(error), "deny")])

    def on_input_changed(self) -> None:
        if self._search and self._search.text != self.options.wanted:
            self.options.set_filter(self._search.text)
            self.options.do_top()

    def do_down(self) -> None:
        self.options.do_down()

    def do_up(self) -> None:
        self.options.do_up()

    def do_top(self) -> None:
        self.options.do_top()

    def do_bottom(self) -> None:
        self.options.do_bottom()

    def do_page_down(self) -> None:
        (self._preview or self.options).do_page_down()

    def do_page_up(self) -> None:
        (self._preview or self.options).do_page_up()

    async def do_accept(self) -> None:
        self.on_input_changed()
        await self.finish(self.options.chosen())

    def do_back(self) -> None:
        super().do_back()
        self._on_cancel()
