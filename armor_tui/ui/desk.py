"""What the screens share: the session, what is known about the draft, and the way to change it."""

import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, cast

from rich.style import Style
from textual.dom import DOMNode
from textual.message import Message
from textual.timer import Timer
from textual.worker import get_current_worker

from armor_tui.analysis.proof.budget import Cancelled
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import visible
from armor_tui.policy.document import Document
from armor_tui.policy.judging.verdict import ARMOR, ARMORCODEX
from armor_tui.ui.job import Job, reporter
from armor_tui.ui.keys import Keymap
from armor_tui.workflow.assessment import Assessment, assess
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.session import Session

if TYPE_CHECKING:
    from armor_tui.ui.app import ArmorApp

# Long enough for the key's own paint to go first, and for a held key to start no work.
# A longer policy takes longer to assess, so it waits for a longer pause.
_SETTLE_SECONDS, _SETTLE_SECONDS_PER_RULE = 0.04, 0.00004
_PAINT_SECONDS = 0.02
_READING_SECONDS = 1


class FromThread(Message):
    """A worker's result on its way to the app's own thread. Unlike `call_from_thread`, it never blocks."""

    def __init__(self, deliver: Callable[[], object]) -> None:
        super().__init__()
        self.deliver = deliver


class Desk:
    def __init__(self, app: "ArmorApp", session: Session, keymap: Keymap, sample: str | None) -> None:
        self.app, self.session, self.keymap, self.sample = app, session, keymap, sample
        self.open_policy = session.rules
        self.assessment = Assessment()
        self.styles: dict[str, Style] = {}
        self.is_assessing = False
        self.enforcing: str | None = None
        self._timer: Timer | None = None
        self._round = 0
        self.job = Job(self)
        self.keys_pressed = 0
        self._last_key = self._said_at = 0.0
        # A dialog whose content got ready while the person was busy.
        self.offered: Callable[[], Awaitable[None]] | None = None
        self.replayed_hits: Counter[str | None] | None = None

    @property
    def hits(self) -> Counter[str | None]:
        """How many calls each rule decides, by id: of the replayed logs, or else of the hook's own."""
        return self.replayed_hits or self.session.activity.hits

    def say(self, text: str, *, bad: bool = False) -> None:
        self._said_at = time.monotonic()
        self.app.notify(
            visible(text),
            severity="error" if bad else "information",
            timeout=8 if bad else 3 + len(text) / 30,
            markup=False,
        )

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show a refusal or bad input as a message."""
        try:
            yield
        except ArmorError as error:
            self.say(str(error), bad=True)

    def edit(
        self, open_policy: OpenPolicy[Any], policy: Document, reason: str = "", since: Document | None = None
    ) -> None:
        open_policy.edit(policy, reason, since)
        self.changed()

    def reload(self) -> None:
        before = self.session.active, self.session.saved_tests
        for notice in self.session.reload():
            if notice.text:
                self.say(notice.text)
            if notice.urgent:
                self.app.bell()
        if before == (self.session.active, self.session.saved_tests):
            self.app.redraw()
        else:
            self.changed()

    def survey(self) -> None:
        """Find out what is enforcing. Where only the plugin is, its verdicts lead."""
        from armor_tui.agents.enforcement import survey

        found = survey(self.session.context.paths).summary
        if found != self.enforcing:
            self.enforcing, self.session.enforcer = found, ARMORCODEX if found == "plugin" else ARMOR
            self.changed()

    def changed(self) -> None:
        """Show the session's new state now, and assess it once the keyboard rests."""
        self._round += 1
        self.offered = None
        self.is_assessing = True
        self.app.workers.cancel_group(self.app, "assess")
        if self._timer:
            self._timer.stop()
        pause = _SETTLE_SECONDS + _SETTLE_SECONDS_PER_RULE * len(self.session.rules.draft.policy.entries)
        self._timer = self.app.set_timer(pause, self._start_assessing)
        self.app.redraw()

    def in_background(self, group: str, work: Callable[[], object]) -> None:
        def until_cancelled() -> None:
            with suppress(Cancelled):
                work()

        self.app.run_worker(until_cancelled, group=group, thread=True, exclusive=True)

    def note_key(self) -> None:
        self.keys_pressed += 1
        self._last_key = time.monotonic()
        # A message that there has been time to read must not cover what the key brings up.
        if self._said_at and self._last_key - self._said_at > _READING_SECONDS:
            self._said_at = 0.0
            self.app.clear_notifications()

    def is_cancelled(self) -> bool:
        """From a worker: whether its result is no longer wanted. It also gives way to a key being painted."""
        if (since := time.monotonic() - self._last_key) < _PAINT_SECONDS:
            time.sleep(_PAINT_SECONDS - since)
        return get_current_worker().is_cancelled

    def deliver(self, result: Callable[[], object]) -> None:
        """From a worker: run `result` on the app's thread, unless the worker has been cancelled."""
        worker = get_current_worker()
        self.app.post_message(FromThread(lambda: worker.is_cancelled or result()))

    def _start_assessing(self) -> None:
        session, this_round, drafted = self.session, self._round, self.session.drafted
        stages = assess(
            self.assessment,
            session.active,
            drafted,
            session.tests,
            session.enforcer,
            self.is_cancelled,
        )

        def work() -> None:
            self.deliver(partial(self._assessed, this_round, next(stages)))
            for open_policy in session.open_policies.values():
                # A failure shows as a banner for as long as it lasts.
                with suppress(ArmorError):
                    open_policy.keep_draft()
            for assessment in stages:
                self.deliver(partial(self._assessed, this_round, assessment))
            if logged := session.logged:
                from armor_tui.analysis.replay import replay

                hits = replay(logged.each(reporter(self, lambda _: None)), drafted, drafted).hits
                self.deliver(partial(setattr, self, "replayed_hits", hits))
            self.deliver(partial(self._assessed, this_round, None))

        self.in_background("assess", work)

    def _assessed(self, of_round: int, assessment: Assessment | None) -> None:
        if of_round == self._round:
            self.assessment, self.is_assessing = assessment or self.assessment, assessment is not None
            self.app.redraw()


class AtDesk(DOMNode):
    @property
    def desk(self) -> Desk:
        return cast("ArmorApp", self.app).desk
