"""The app: start-up, themes, live reload and the way keys get to a screen."""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress

from textual import events
from textual.app import App

from armor_tui.base.errors import ArmorError
from armor_tui.storage.calls import presence
from armor_tui.storage.files import lock_wait
from armor_tui.storage.settings import Settings, read_palettes, read_settings, remember_theme, settings_path
from armor_tui.storage.watching import watch
from armor_tui.ui.desk import Desk, FromThread
from armor_tui.ui.keys import Keymap
from armor_tui.ui.screens.base import KeyedScreen
from armor_tui.ui.screens.main import MainScreen
from armor_tui.ui.theming import role_styles, textual_theme
from armor_tui.workflow.session import Session

_LOCK_WAIT_SECONDS = 0.15


class ArmorApp(App[None]):
    TITLE = "armor"
    CSS_PATH = "armor.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, session: Session, sample: str | None = None) -> None:
        super().__init__()
        lock_wait.set(_LOCK_WAIT_SECONDS)
        self.palettes, self._problems = read_palettes()
        try:
            settings = read_settings()
        except ArmorError as error:
            settings = Settings()
            self._problems.append(f"Settings skipped. {error}")
        self.desk = Desk(self, session, Keymap(settings.keys), sample)
        self._problems += [f"{settings_path()}: {problem}" for problem in self.desk.keymap.problems]
        if settings.theme not in self.palettes:
            self._problems.append(f'{settings_path()}: there is no theme "{settings.theme}".')
        self.show_palette(settings.theme if settings.theme in self.palettes else Settings().theme)
        self._stop_watching = threading.Event()
        self._watcher = threading.Thread(target=self._watch_files, daemon=True)

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen()
        return self.main

    def on_mount(self) -> None:
        self.desk.is_assessing = True
        self.call_after_refresh(self._after_first_frame)

    def _after_first_frame(self) -> None:
        gc.freeze()
        gc.enable()
        self.desk.changed()
        self._watcher.start()
        self.set_interval(20, self.desk.reload)
        self.set_interval(presence.HEARTBEAT_SECONDS, self._heartbeat)
        self._heartbeat()
        for problem in self._problems:
            self.desk.say(problem, bad=True)

    def _heartbeat(self) -> None:
        if not self.desk.sample:
            presence.announce_editor(self.desk.session.context.paths)
            self.desk.survey()

    def _watch_files(self) -> None:
        watch(
            self.desk.session.context.paths,
            self._stop_watching,
            lambda: self.post_message(FromThread(self.desk.reload)),
        )

    def on_unmount(self) -> None:
        self._stop_watching.set()
        presence.retire_editor(self.desk.session.context.paths)
        if self._watcher.is_alive():
            self._watcher.join(1)
        with suppress(ArmorError):
            self.desk.session.keep_drafts()

    def on_from_thread(self, message: FromThread) -> None:
        if self.is_running:
            with self.desk.reporting():
                message.deliver()

    async def on_event(self, event: events.Event) -> None:
        # Keys are handled here, in order, so that one typed ahead reaches the screen that the one before opened.
        if isinstance(event, events.Key) and not event.is_forwarded:
            screen = self.screen
            self.desk.note_key()
            if isinstance(screen, KeyedScreen) and await screen.press(event):
                return
        await super().on_event(event)

    def redraw(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, KeyedScreen) and screen.is_mounted:
                screen.redraw()

    def show_palette(self, name: str) -> None:
        theme = textual_theme(name, self.palettes[name])
        self.palette_name, self.desk.styles = name, role_styles(self.palettes[name])
        self.register_theme(theme)
        self.theme = theme.name

    def choose_palette(self, name: str) -> None:
        self.show_palette(name)
        if not self.desk.sample:
            remember_theme(name)


def run_editor(session: Session, sample: str | None) -> int:
    # Python's default of 5 ms lets a busy worker delay each step of a key's paint by that long.
    sys.setswitchinterval(0.0005)

    def hang_up(number: int, _frame: object) -> None:
        with suppress(ArmorError):
            session.keep_drafts()
        if number == signal.SIGHUP:
            # With its terminal gone, Textual would wait for ever to restore it.
            presence.retire_editor(session.context.paths)
            os._exit(128 + number)
        app.exit(return_code=128 + number)

    app = ArmorApp(session, sample)
    signal.signal(signal.SIGHUP, hang_up)
    signal.signal(signal.SIGTERM, hang_up)
    app.run()
    return app.return_code or 0
