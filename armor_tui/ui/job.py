"""Long work in the background, with its progress in the status line."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from armor_tui.analysis.proof.budget import Cancelled
from armor_tui.base.errors import ArmorError
from armor_tui.workflow.views.table import Cell, Row

if TYPE_CHECKING:
    from armor_tui.ui.desk import Desk

Result = TypeVar("Result")
_SECONDS_BETWEEN_REPORTS = 0.2
_BAR = 16


def progress_cells(title: str, share: float) -> Row:
    done = round(share * _BAR)
    return [
        Cell(f"{title} ", "muted"),
        Cell("━" * done, "accent"),
        Cell("─" * (_BAR - done), "muted"),
        Cell(f" {share:.0%} ", "muted"),
    ]


def reporter(desk: "Desk", show: Callable[[float], object]) -> Callable[[float], None]:
    """For a worker to report its progress with. It raises once the worker is cancelled."""
    last = 0.0

    def report(share: float) -> None:
        nonlocal last
        if desk.is_cancelled():
            raise Cancelled
        if time.monotonic() - last > _SECONDS_BETWEEN_REPORTS:
            last = time.monotonic()
            desk.deliver(partial(show, share))

    return report


class Job:
    """One at a time: starting another cancels it."""

    def __init__(self, desk: "Desk") -> None:
        self._desk = desk
        self.title, self.share = "", 0.0

    def start(
        self, title: str, work: Callable[[Callable[[float], None]], Result], then: Callable[[Result], object]
    ) -> None:
        desk = self._desk

        def finish(outcome: Callable[[], object]) -> None:
            self._show("", 0)
            outcome()

        def run() -> None:
            outcome: Callable[[], object]
            try:
                outcome = partial(then, work(reporter(desk, partial(self._show, title))))
            except ArmorError as error:
                outcome = partial(desk.say, str(error), bad=True)
            desk.deliver(partial(finish, outcome))

        self._show(title, 0)
        desk.in_background("job", run)

    def cancel(self) -> None:
        self._desk.app.workers.cancel_group(self._desk.app, "job")
        self._show("", 0)

    def _show(self, title: str, share: float) -> None:
        self.title, self.share = title, share
        self._desk.app.main.show_status()
