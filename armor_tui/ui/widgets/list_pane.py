"""A list with a cursor and a filter."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from textual import events
from textual.message import Message
from textual.strip import Strip

from armor_tui.base.errors import Refusal
from armor_tui.ui.layout import lay_out_all
from armor_tui.ui.widgets.lines import Lines, draw
from armor_tui.views.table import Cell, Row, Table, say

Item = TypeVar("Item")


class ListPane(Lines, Generic[Item]):
    HAS_HEADER = False

    class Selected(Message):
        """The cursor was moved, or the filter changed."""

    def __init__(self, *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.items: Sequence[Item] = ()
        self.cursor = 0
        self.wanted = ""
        self._all: Sequence[Item] = ()

    def row(self, item: Item, index: int, width: int) -> Row:
        raise NotImplementedError

    def header(self, width: int) -> Row:
        return []

    def when_empty(self) -> list[Table]:
        return []

    def text_of(self, item: Item) -> str:
        """What the filter searches and `copy` copies."""
        return " ".join(cell.text.strip() for cell in self.row(item, 0, 400)).strip()

    def sieve(self, wanted: str) -> Callable[[Item], bool]:
        """What passes the filter."""
        words = wanted.lower().split()
        return lambda item: all(map(self.text_of(item).lower().__contains__, words))

    def sift(self, items: Sequence[Item]) -> Sequence[Item]:
        return list(filter(self.sieve(self.wanted), items))

    def identity(self, item: Item) -> object:
        """What the cursor follows when the list is replaced."""
        return item

    @property
    def selected(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    def chosen(self) -> Item:
        if not self.items:
            raise Refusal("The list is empty.")
        return self.items[self.cursor]

    @property
    def place(self) -> str:
        """Where the cursor is, for the border."""
        position = f"{self.cursor + 1:,} of {len(self.items):,}" if self.items else ""
        return " · ".join(filter(None, (self.wanted and f"/{self.wanted}", position)))

    def show(self, items: Sequence[Item], cursor: int | None = None) -> None:
        if items is not self._all:
            self._all = items
            self._refilter(cursor)
        self.refresh()

    def set_filter(self, text: str) -> None:
        self.wanted = text
        self._refilter(None)
        self.post_message(self.Selected())

    def _refilter(self, cursor: int | None) -> None:
        held, words = self.selected, self.wanted.lower().split()
        self.items = self.sift(self._all) if words else self._all
        if (cursor is None or words) and held is not None:
            cursor = self._find(self.identity(held))
        self.set_length(len(self.items) + self.HAS_HEADER)
        self._put_cursor(self.cursor if cursor is None else cursor)

    def _find(self, identity: object) -> int | None:
        if self.cursor < len(self.items) and self.identity(self.items[self.cursor]) == identity:
            return self.cursor
        return next((at for at, item in enumerate(self.items) if self.identity(item) == identity), None)

    def select(self, item: Item) -> None:
        if self.wanted and item not in self.items:
            self.set_filter("")
        if item in self.items:
            self.step(self.items.index(item) - self.cursor)

    def _put_cursor(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.items) - 1))
        self._reveal_cursor()
        self.refresh()

    def _reveal_cursor(self) -> None:
        top, room = self.scroll_offset.y, self.height - self.HAS_HEADER
        if room > 0 and not top <= self.cursor < top + room:
            self.go_to(self.cursor if self.cursor < top else self.cursor - room + 1)

    def on_resize(self) -> None:
        self._reveal_cursor()

    def step(self, lines: int) -> None:
        self._put_cursor(self.cursor + lines)
        self.post_message(self.Selected())

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is not None:
            self.step(offset.y + self.scroll_offset.y - self.HAS_HEADER - self.cursor)

    def render_line(self, y: int) -> Strip:
        styles, base, width = self.themed.role_styles, self.rich_style, self.width
        index = y + self.scroll_offset.y - self.HAS_HEADER
        row: Row = []
        if not self.items:
            tables = [say("Nothing matches the filter.", "muted")] if self._all else self.when_empty()
            lines = lay_out_all(tables, width - 2)
            row = [Cell(" "), *lines[y]] if y < len(lines) else []
        elif self.HAS_HEADER and y == 0:
            row = [Cell(" "), *self.header(width - 2)]
        elif index < len(self.items):
            current, lit = index == self.cursor, self.has_focus or not self.can_focus
            base += styles["cursor" if lit else "resting"] if current else None
            marker = Cell("▌" if current else " ", "accent" if lit else "muted")
            row = [marker, *self.row(self.items[index], index, width - 2)]
        return draw(row, width, styles, base)
