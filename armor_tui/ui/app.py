"""The app: start-up, live reload and the way keys get to a screen."""

import gc
import os
import signal
import sys
import threading
from functools import partial

from textual import events

from armor_tui.storage.calls import presence
from armor_tui.storage.calls.decided import ActivityLog
from armor_tui.storage.locking import lock_wait
from armor_tui.storage.watching import Changed, changes
from armor_tui.ui.editor import DraftRule, Editor, TryCall
from armor_tui.ui.main_screen import MainScreen
from armor_tui.ui.screen import KeyedScreen
from armor_tui.workflow.session import Session

_LOCK_WAIT_SECONDS = 0.15
# For what changes with no watched file: a proposal expires, or the hook's program is uninstalled.
_RECHECK_SECONDS = 20
_LONG_LOG_BYTES = 2**19

# Fewer than for a command, since the editor stays open all day.
_OBJECTS_BEFORE_COLLECTING = 200_000


class ArmorApp(Editor):
    TITLE = "armor"
    CSS_PATH = "armor.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, session: Session, sample: str | None = None) -> None:
        super().__init__(session, sample)
        lock_wait.set(_LOCK_WAIT_SECONDS)
        self._stop_watching = threading.Event()
        self._watcher = threading.Thread(target=self._watch_files, daemon=True)

    def get_default_screen(self) -> MainScreen:
        self.main = MainScreen()
        return self.main

    def on_mount(self) -> None:
        self.call_after_refresh(self.perform_soon, self._after_first_frame)

    async def _after_first_frame(self) -> None:
        from armor_tui.ui.actions.reviewing import offer_left_draft

        self.state.is_painted = True
        gc.freeze()
        gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
        gc.enable()
        self.state.survey()
        self._read_a_long_log()
        self._watcher.start()
        self.set_interval(_RECHECK_SECONDS, partial(self.perform_soon, self.reload))
        self.set_interval(_RECHECK_SECONDS, partial(self.perform_soon, self.state.survey))
        if not self.state.sample:
            announce = partial(presence.announce_editor, self.session.context.paths)
            self.set_interval(presence.HEARTBEAT_SECONDS, announce)
            announce()
        for problem in self.problems:
            self.say(problem, bad=True)
        await offer_left_draft(self)

    def _read_a_long_log(self) -> None:
        session, task = self.session, self.background()
        if session.activity.size < _LONG_LOG_BYTES:
            return

        def take(log: ActivityLog) -> None:
            session.activity, session.is_reading_the_log = log, False
            # Or each full collection would go through all of its calls, with a key waiting.
            gc.freeze()
            self.reload()

        def read() -> None:
            (log := ActivityLog(session.context.paths)).catch_up(partial(task.reporter(), 0))
            task.deliver(take, log)

        session.is_reading_the_log = True
        task.start(read)

    def _watch_files(self) -> None:
        from armor_tui.agents.enforcement import settings_files

        settings = [] if self.state.sample else settings_files()
        session = self.session
        for changed in changes(session.context.paths, settings, self._stop_watching, session.shared_paths):
            self.perform_soon(self.reload if changed is Changed.DATA else self.state.survey)

    def on_unmount(self) -> None:
        self._stop_watching.set()
        presence.retire_editor(self.session.context.paths)
        if self._watcher.is_alive():
            self._watcher.join(1)
        self.session.keep_drafts()

    async def on_event(self, event: events.Event) -> None:
        # Keys are handled here, in order, so that one typed ahead reaches the screen that the one before opened.
        if isinstance(event, events.Key) and not event.is_forwarded:
            screen = self.screen
            self.note_key()
            if isinstance(screen, KeyedScreen) and await screen.press(event):
                return
        await super().on_event(event)

    async def send(self, message: TryCall | DraftRule) -> None:
        await self.main.receive(message)

    async def redraw(self) -> None:
        if isinstance(self.screen, KeyedScreen) and (successor := self.screen.successor()):
            await self.switch_screen(successor)
        with self.reporting():
            if self.state.watcher:
                await self.state.watcher()
        for screen in self.screen_stack:
            if isinstance(screen, KeyedScreen) and screen.is_mounted:
                screen.redraw()


def run_editor(session: Session, sample: str | None) -> int:
    # Python's default of 5 ms lets a busy worker delay each step of a key's paint by that long.
    sys.setswitchinterval(0.0005)

    def hang_up(number: int, _frame: object) -> None:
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
