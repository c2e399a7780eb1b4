"""From a draft to its review."""

import time
from contextlib import suppress
from functools import partial
from typing import Any

from armor_tui.analysis.review.diff import changes, diff
from armor_tui.base.errors import Refusal
from armor_tui.base.text import count
from armor_tui.storage.locking import LOCK_WAIT_SECONDS, Busy, lock_wait, locked
from armor_tui.ui.actions.sharing import review_shared
from armor_tui.ui.background import Report
from armor_tui.ui.dialogs.picker import Option, Picker
from armor_tui.ui.editor import Editor
from armor_tui.ui.keys import Action
from armor_tui.views.rules import diff_table, entry_rows
from armor_tui.views.table import Cell, Table, say
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.staging import SlotTaken


async def review(editor: Editor) -> None:
    """Review what the tab in view has waiting, or else what the other has."""
    from armor_tui.ui.dialogs.review import ReviewScreen

    editor.reload()
    open_policies = (editor.state.open_policy, *editor.session.open_policies.values())
    open_policy = next(
        (each for each in open_policies if each.draft.is_dirty or each.proposal), open_policies[0]
    )
    shared = editor.session.shared
    if shared and shared.unsettled and not (open_policy.draft.is_dirty or open_policy.proposal):
        await review_shared(editor)
        return
    if open_policy.draft.conflicts:
        await _settle_conflict(editor, open_policy)
        return
    try:
        screen = ReviewScreen(open_policy, open_policy.stage())
    except SlotTaken as taken:
        screen = ReviewScreen(open_policy, taken.staged, partial(review, editor))
    except Busy as busy:
        _review_when_free(editor, busy)
        return
    await editor.push_screen(screen)


def _review_when_free(editor: Editor, busy: Busy) -> None:
    keys_pressed, patience = editor.keys_pressed, lock_wait.get()

    def wait(report: Report) -> None:
        lock_wait.set(patience)
        started = time.monotonic()
        while (waited := time.monotonic() - started) < LOCK_WAIT_SECONDS:
            report(waited / LOCK_WAIT_SECONDS)
            with suppress(Busy), locked(editor.session.context.paths):
                return
        raise busy

    async def resume(_: None) -> None:
        # A review must not open under the fingers of someone who has gone on to something else.
        if editor.keys_pressed != keys_pressed:
            editor.say(f"The other armor has finished. {editor.keymap[Action.REVIEW]} reviews your draft.")
        else:
            await review(editor)

    editor.start_job("Waiting for another armor", wait, resume)


async def _settle_conflict(editor: Editor, open_policy: OpenPolicy[Any]) -> None:
    conflict = open_policy.draft.conflicts[0]

    async def settle(*, keep_mine: bool) -> None:
        open_policy.settle_conflict(conflict, keep_mine=keep_mine)
        if open_policy.draft.is_dirty:
            await review(editor)

    sides = [
        Table(title, entry_rows(entry) if entry else [[Cell("removed", "muted")]])
        for title, entry in (("In your draft", conflict.mine), ("On disk", conflict.theirs))
    ]
    options = [
        Option("Keep mine", "The draft replaces what is on disk", partial(settle, keep_mine=True)),
        Option("Take theirs", "Drop this part of the draft", partial(settle, keep_mine=False)),
    ]
    await Picker("Both changed this", options, intro=sides).pick()


async def show_unconfirmed(editor: Editor) -> None:
    from armor_tui.ui.dialogs.review import UnconfirmedScreen

    for open_policy in (editor.state.open_policy, *editor.session.open_policies.values()):
        if open_policy.unconfirmed:
            await editor.push_screen(UnconfirmedScreen(open_policy, open_policy.unconfirmed))
            return
    raise Refusal("No change is unconfirmed.")


async def offer_left_draft(editor: Editor) -> None:
    if (kept := editor.session.left_draft()) is None:
        return

    async def settle(*, resume: bool) -> None:
        editor.session.settle(kept, resume=resume)
        await offer_left_draft(editor)

    rows = diff(kept.base, kept.policy)
    preview = [diff_table(rows)]
    options = [
        Option("Resume it", "It stays a draft until you apply it", partial(settle, resume=True), preview),
        Option("Throw it away", "", partial(settle, resume=False), preview),
    ]
    left = f"{count(len(changes(rows)), 'change')} to the {kept.format.title}"
    await Picker(
        "A draft was left", options, intro=[say(f"The editor closed with {left} not applied.")]
    ).pick()
