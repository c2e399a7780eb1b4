"""Screens whose keys come from the key table: a key runs the nearest `do_<action>` above the focus."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from inspect import isawaitable
from typing import Any, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Size
from textual.screen import ModalScreen, Screen
from textual.widget import Widget

from armor_tui.ui.desk import AtDesk
from armor_tui.ui.widgets.bars import Hint, KeyBar
from armor_tui.ui.widgets.inputs import Choice
from armor_tui.ui.widgets.lines import set_titles

Result = TypeVar("Result")
_WIDE = Size(100, 30)


class KeyedScreen(Screen[None], AtDesk, inherit_bindings=False):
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
        """Catch up with the session."""

    @property
    def is_typing(self) -> bool:
        return self.focused is not None and self.focused.check_consume_key("a", "a")

    async def press(self, event: events.Key) -> bool:
        """Handle a key, or return False to leave it to the focused widget."""
        focused = self.focused
        if isinstance(focused, Choice) and focused.take_key(event):
            return True
        action = self.desk.keymap.action(event.key, event.character)
        if focused and self.is_typing:
            if event.is_printable:
                return False
            await _caught_up(focused)
            if event.key in getattr(focused, "OWN_KEYS", ()):
                return False
            own = self.active_bindings.get(event.key)
            if (
                own
                and own.node is focused
                and not own.binding.action.startswith(("submit", "scroll_", "page_"))
            ):
                return await self.app.run_action(own.binding.action, focused)
        return action is not None and (await self.perform(action) or self.unhandled(action))

    def handler(self, action: str) -> Callable[[], object] | None:
        nodes = self.focused.ancestors_with_self if self.focused else [self]
        return next(filter(None, (getattr(node, f"do_{action}", None) for node in nodes)), None)

    async def perform(self, action: str) -> bool:
        if handler := self.handler(action):
            with self.desk.reporting():
                if isawaitable(result := handler()):
                    await result
        return handler is not None

    def unhandled(self, action: str) -> bool:
        return False


async def _caught_up(widget: Widget) -> None:
    """Wait until the widget has taken in the characters typed before this key."""
    done = asyncio.Event()
    if widget.call_later(done.set):
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), 1)


class Dialog(KeyedScreen, ModalScreen[None], Generic[Result], inherit_bindings=False):
    """A box over the screen. Subclasses fill it in `contents`."""

    HINTS: tuple[Hint, ...] = ("back",)
    BOX = ""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.box = Vertical(id="box", classes=self.BOX)
        set_titles(self.box, title)
        self._then: Callable[[Result], Any] = lambda _: None

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.contents()
            yield KeyBar(self.HINTS)

    async def open(self, then: Callable[[Result], Any] = lambda _: None) -> None:
        self._then = then
        await self.app.push_screen(self)
        if self.focused is None:
            self.focus_next()
        self.redraw()

    async def finish(self, result: Result) -> None:
        then, app = self._then, self.app
        app.pop_screen()
        if isawaitable(outcome := then(result)):
            await outcome

    def do_back(self) -> None:
        self.app.pop_screen()

    def do_next_pane(self) -> None:
        self.focus_next()

    def do_previous_pane(self) -> None:
        self.focus_previous()
