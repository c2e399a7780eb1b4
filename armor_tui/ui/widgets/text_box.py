"""A text input of several lines."""

from collections.abc import Sequence

from textual import events
from textual.widgets import TextArea

from armor_tui.ui.widgets.inputs import Disguise


class TextBox(TextArea):
    def __init__(self, text: str, placeholder: str = "") -> None:
        disguise = Disguise()
        shown = disguise.put_on(text.replace("\r\n", "\n"), keep="\n\t")
        super().__init__(shown, show_line_numbers=True, placeholder=placeholder, highlight_cursor_line=False)
        self._disguise = disguise
        self.cursor_blink = False

    @property
    def typed(self) -> str:
        return self._disguise.take_off(self.text)

    @classmethod
    def of_lines(cls, lines: Sequence[str], placeholder: str) -> "TextBox":
        """A box in which a line break inside one of the lines stays inside it."""
        box = cls("", placeholder)
        box.text = "\n".join(map(box._disguise.put_on, lines))
        return box

    @property
    def typed_lines(self) -> list[str]:
        return [self._disguise.take_off(line) for line in self.text.split("\n")]

    def on_paste(self, event: events.Paste) -> None:
        event.text = self._disguise.put_on(event.text, keep="\r\n\t")
