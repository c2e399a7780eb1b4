"""One-row inputs."""

from collections.abc import Sequence

from textual import events
from textual.message import Message
from textual.suggester import Suggester
from textual.widgets import Input

from armor_tui.base.text import is_visible, visible
from armor_tui.ui.layout import row_width
from armor_tui.ui.widgets.bars import Bar, badge
from armor_tui.views.table import Cell, Row


class Disguise:
    """Keeps invisible characters out of an input while it is edited, and puts them back afterwards."""

    def __init__(self) -> None:
        self._hidden: dict[str, str] = {}

    def put_on(self, text: str, keep: str = "") -> str:
        parts = []
        for char in text:
            if char not in keep and not is_visible(char):
                self._hidden[f"‹{visible(char)}›"] = char
                char = f"‹{visible(char)}›"
            parts.append(char)
        return "".join(parts)

    def take_off(self, text: str) -> str:
        for shown, char in self._hidden.items():
            text = text.replace(shown, char)
        return text


class LineInput(Input):
    def __init__(
        self, text: str = "", placeholder: str = "", *, suggester: Suggester | None = None, classes: str = ""
    ) -> None:
        disguise = Disguise()
        shown = disguise.put_on(text)
        super().__init__(shown, placeholder, suggester=suggester, select_on_focus=False, classes=classes)
        self._disguise = disguise
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.cursor_position = len(self.value)

    @property
    def text(self) -> str:
        return self._disguise.take_off(self.value)

    @text.setter
    def text(self, text: str) -> None:
        self.value = self._disguise.put_on(text)
        self.cursor_position = len(self.value)

    def on_paste(self, event: events.Paste) -> None:
        # Textual would keep only the first line, and a call judged in part is judged wrongly.
        event.prevent_default().stop()
        text = event.text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")
        self.replace(self._disguise.put_on(text), *self.selection)


class Choice(Bar, can_focus=True):
    """One of a few words, picked with the arrows, space or its first letter."""

    class Changed(Message):
        pass

    def __init__(
        self, options: Sequence[Cell], index: int = 0, *, classes: str = "", by_letter: bool = True
    ) -> None:
        super().__init__(classes=classes)
        self.options, self.index, self._by_letter = options, index, by_letter

    @property
    def value(self) -> str:
        return self.options[self.index].text

    def cells(self, width: int) -> Row:
        current = self.options[self.index]
        lit = badge(Cell(current.text, current.role or "accent")) if self.has_focus else None
        chosen = [
            Cell("‹", "muted"),
            lit or Cell(f" {current.text} ", current.role or "strong"),
            Cell("›", "muted"),
        ]
        others = [[Cell(f"  {option.text}  ", "muted")] for option in self.options]
        whole = [cell for part in (*others[: self.index], chosen, *others[self.index + 1 :]) for cell in part]
        return whole if row_width(whole) <= width else chosen

    def take_key(self, event: events.Key) -> bool:
        step = {"left": -1, "right": 1, "space": 1}.get(event.key)
        if step is None and self._by_letter and event.is_printable and event.character:
            ahead = range(1, len(self.options) + 1)
            initials = [option.text[0].lower() for option in self.options] * 2
            step = next((by for by in ahead if initials[self.index + by] == event.character.lower()), 0)
        if step is not None:
            self._advance(step)
        return step is not None

    def _advance(self, step: int) -> None:
        self.index = (self.index + step) % len(self.options)
        self.refresh()
        self.post_message(self.Changed())

    def on_click(self, event: events.Click) -> None:
        self._advance(1)
