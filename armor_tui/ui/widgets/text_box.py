"""A text input of several lines."""

from textual import events
from textual.widgets import TextArea

from armor_tui.ui.widgets.inputs import Disguise


class TextBox(TextArea):
    OWN_KEYS = ("enter",)

    def __init__(self, text: str, placeholder: str = "") -> None:
        disguise = Disguise()
        shown = disguise.put_on(text.replace("\r\n", "\n"), keep="\n\t")
        super().__init__(shown, show_line_numbers=True, placeholder=placeholder, highlight_cursor_line=False)
        self._disguise = disguise
        self.cursor_blink = False

    @property
    def typed(self) -> str:
        return self._disguise.take_off(self.text)

    def on_paste(self, event: events.Paste) -> None:
        event.text = self._disguise.put_on(event.text, keep="\r\n\t")
