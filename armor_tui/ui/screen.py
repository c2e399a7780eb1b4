"""A screen whose keys come from the key table."""

import asyncio
from contextlib import suppress
from typing import Self

from textual import events
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from armor_tui.ui.editor import InEditor
from armor_tui.ui.keys import Action, Handler, Hints
from armor_tui.ui.theming import Keyed
from armor_tui.ui.widgets.inputs import Choice, LineInput

_SCROLLING = (Action.DOWN, Action.UP, Action.TOP, Action.BOTTOM, Action.PAGE_DOWN, Action.PAGE_UP)
# Bindings of Textual's inputs whose keys mean something else here.
_NOT_FOR_INPUTS = ("submit", "scroll_", "page_")
_WIDE = Size(100, 30)


class KeyedScreen(Screen[None], InEditor, inherit_bindings=False):
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self._measure()

    def _measure(self) -> None:
        self.set_class(self.app.size.width < _WIDE.width or self.app.size.height < _WIDE.height, "narrow")

    def on_resize(self) -> None:
        self._measure()
        self.redraw()

    def redraw(self) -> None:
        """Show the state. This never changes it."""

    @property
    def pane_hints(self) -> Hints:
        """The keys of the pane in focus."""
        return ()

    def successor(self) -> Self | None:
        """A screen to take this one's place, if what this one was built from is outdated."""
        return None

    @property
    def is_typing(self) -> bool:
        return self.focused is not None and self.focused.check_consume_key("a", "a")

    async def press(self, event: events.Key) -> bool:
        """Handle a key, or return False to leave it to the focused widget."""
        focused = self.focused
        if isinstance(focused, Choice) and focused.take_key(event):
            # At once, since a choice may reveal the field that the next key goes to.
            self.redraw()
            return True
        action = self.editor.keymap.action(event.key, event.character)
        if focused and self.is_typing:
            if event.is_printable:
                return False
            await _caught_up(focused)
            if event.key == "enter" and not isinstance(focused, LineInput):
                return False
            own = self.active_bindings.get(event.key)
            if own and own.node is focused and not own.binding.action.startswith(_NOT_FOR_INPUTS):
                return await self.app.run_action(own.binding.action, focused)
        if action and (handler := self.handler(action)):
            # A list reports its own cursor, so moving it need not repaint the whole screen.
            await self.editor.perform(handler, redraw=action not in _SCROLLING)
            return True
        return action is not None and self.unhandled(action)

    def handler(self, action: Action) -> Handler | None:
        nodes = self.focused.ancestors_with_self if self.focused else [self]
        return next(
            filter(None, (node.actions().get(action) for node in nodes if isinstance(node, Keyed))), None
        )

    def unhandled(self, action: Action) -> bool:
        return False


async def _caught_up(widget: Widget) -> None:
    """Wait until the widget has taken in the characters typed before this key."""
    done = asyncio.Event()
    if widget.call_later(done.set):
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), 1)
