"""From a draft to its review."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from armor_tui.analysis.diff import changes, diff
from armor_tui.base.errors import Refusal
from armor_tui.base.text import count
from armor_tui.storage.files import LOCK_WAIT_SECONDS, Busy, lock_wait, locked
from armor_tui.ui.desk import Desk
from armor_tui.ui.screens.picker import Option, Picker
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.staging import SlotTaken
from armor_tui.workflow.views.rules import diff_table, entry_rows
from armor_tui.workflow.views.table import Cell, Table, say


async def review(desk: Desk) -> None:
    """Review what the tab in view has waiting, or else what the other has."""
    from armor_tui.ui.screens.review import ReviewScreen

    desk.reload()
    open_policies = (desk.open_policy, *desk.session.open_policies.values())
    open_policy = next(
        (open_policy for open_policy in open_policies if open_policy.draft.is_dirty or open_policy.proposal),
        desk.open_policy,
    )
    if open_policy.draft.conflicts:
        await _settle_conflict(desk, open_policy)
        return
    try:
        screen = ReviewScreen(open_policy, open_policy.stage())
    except SlotTaken as taken:
        screen = ReviewScreen(open_policy, taken.staged, partial(review, desk))
    except Busy as busy:
        _review_when_free(desk, busy)
        return
    await desk.app.push_screen(screen)
    desk.app.redraw()


def _review_when_free(desk: Desk, busy: Busy) -> None:
    keys_pressed, patience = desk.keys_pressed, lock_wait.get()

    def wait(report: Callable[[float], None]) -> None:
        lock_wait.set(patience)
        started = time.monotonic()
        while (waited := time.monotonic() - started) < LOCK_WAIT_SECONDS:
            report(waited / LOCK_WAIT_SECONDS)
            with suppress(Busy), locked(desk.session.context.paths):
                return
        raise busy

    async def resume() -> None:
        # A review must not open under the fingers of someone who has gone on to something else.
        if desk.keys_pressed != keys_pressed:
            desk.say(f"The other armor has finished. {desk.keymap['review']} reviews your draft.")
            return
        with desk.reporting():
            await review(desk)

    desk.job.start("Waiting for another armor", wait, lambda _: desk.app.call_later(resume))


async def _settle_conflict(desk: Desk, open_policy: OpenPolicy[Any]) -> None:
    conflict = open_policy.draft.conflicts[0]

    async def settle(*, keep_mine: bool) -> None:
        open_policy.settle_conflict(conflict, keep_mine=keep_mine)
        desk.changed()
        if open_policy.draft.is_dirty:
            await review(desk)

    sides = [
        Table(title, entry_rows(entry) if entry else [[Cell("removed", "muted")]])
        for title, entry in (("In your draft", conflict.mine), ("On disk", conflict.theirs))
    ]
    options = [
        Option(
            Cell("Keep mine", "strong"), "The draft replaces what is on disk", partial(settle, keep_mine=True)
        ),
        Option(
            Cell("Take theirs", "strong"), "Drop this part of the draft", partial(settle, keep_mine=False)
        ),
    ]
    await Picker(f"Conflict in {(conflict.mine or conflict.theirs).id}", options, intro=sides).pick()


async def show_unconfirmed(desk: Desk) -> None:
    from armor_tui.ui.screens.unconfirmed import UnconfirmedScreen

    for open_policy in (desk.open_policy, *desk.session.open_policies.values()):
        if open_policy.unconfirmed:
            await desk.app.push_screen(UnconfirmedScreen(open_policy, open_policy.unconfirmed))
            desk.app.redraw()
            return
    raise Refusal("No change is unconfirmed.")


async def offer_left_draft(desk: Desk) -> None:
    if (kept := desk.session.left_draft()) is None:
        return

    async def settle(*, resume: bool) -> None:
        desk.session.settle(kept, resume=resume)
        desk.changed()
        await offer_left_draft(desk)

    rows = diff(kept.base, kept.policy)
    preview = [diff_table(rows)].copy
    options = [
        Option(
            Cell("Resume it", "strong"),
            "It stays a draft until you apply it",
            partial(settle, resume=True),
            preview,
        ),
        Option(Cell("Throw it away", "strong"), "", partial(settle, resume=False), preview),
    ]
    intro = say(
        f"The editor closed with {count(len(changes(rows)), 'change')} to the {kept.format.title} not applied."
    )
    await Picker("A draft was left", options, intro=[intro]).pick()
