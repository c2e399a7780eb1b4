"""Review: read a proposal, then apply or discard it."""

from collections.abc import Awaitable, Callable
from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal

from armor_tui.analysis.proof.change import Direction
from armor_tui.base import js
from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.base.text import shorten
from armor_tui.ui.screens.change import ChangeScreen, notice
from armor_tui.ui.widgets.bars import Bar, Hint
from armor_tui.ui.widgets.inputs import LineInput
from armor_tui.workflow.actor import who
from armor_tui.workflow.confirm import require_fresh
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.staging import Staged
from armor_tui.workflow.views.status import time_left
from armor_tui.workflow.views.table import Cell, Table

_READING: tuple[Hint, ...] = ("raw", "copy", ("down up", "Scroll"), "back")


class ReviewScreen(ChangeScreen):
    def __init__(
        self,
        open_policy: OpenPolicy[Any],
        shown: Staged[Any],
        after_set_aside: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        """`after_set_aside` is given when this proposal stands in the way of the person's own draft."""
        super().__init__(open_policy)
        self.shown, self._after_set_aside = shown, after_set_aside
        self.answer = LineInput()
        self.question = Bar(classes="label")
        self.prompt = Horizontal(self.question, self.answer, classes="line")
        self.prompt.display = False
        self._swapped = self._unread = False

    def footer(self) -> ComposeResult:
        yield self.prompt

    def on_mount(self) -> None:
        self.compare(self.shown.base.policy, self.shown.proposal.policy, self.shown.proposal.attached)

    def raw_json(self) -> js.Json:
        return self.shown.proposal.raw

    def _follow_disk(self) -> None:
        proposal, base = self.open_policy.proposal, self.open_policy.active
        if proposal is None or (proposal is self.shown.proposal and base is self.shown.base):
            return
        earlier, self.shown = self.shown, Staged(proposal, base)
        if earlier.fingerprint != self.shown.fingerprint:
            self._swapped = self._unread = True
            self._close_prompt()
            self.compare(base.policy, proposal.policy, proposal.attached)

    def redraw(self) -> None:
        self._follow_disk()
        proposal, base = self.shown
        self.heading.show(
            [
                Cell(" Review ", "accent badge"),
                Cell(f" {shorten(proposal.id, 16)}  ", "muted"),
                Cell(f"v{self.open_policy.version} → v{self.open_policy.version + 1}", "strong"),
                Cell(f"  staged by {'you' if self.open_policy.is_staged else who(proposal.staged_by)}"),
            ],
            [Cell(time_left(proposal, self.open_policy.context.clock()) + " ", "muted")],
        )
        discard: Hint = ("discard", "Set aside") if self._after_set_aside else "discard"
        can_apply = (
            self.open_policy.proposal
            and self.open_policy.context.actor.is_person
            and not proposal.obstacle(base, self.open_policy.context.clock())
        )
        reading = (*["apply"] * bool(can_apply), discard, *_READING)
        self.keys.offer((("accept", "Answer"), "back") if self.prompt.display else reading)
        if self.prompt.display:
            # The proof may arrive after the question, which then stays for the keys that were typed ahead.
            self.question.show([Cell(f" {self._warning()} Type yes to apply: ", "hold")])
            self.question.refresh(layout=True)
        super().redraw()

    def _warning(self) -> str:
        if self.review is None:
            return "The proof is not ready yet."
        change = self.review.change
        if change.is_no_looser:
            return "The proof is in." if change.is_safe else "This can skip the agent's own prompt."
        loosens = change.direction in (Direction.LOOSER, Direction.MIXED)
        return "This loosens the policy." if loosens else "This is not proven safe."

    def notices(self) -> list[Table]:
        proposal, base = self.shown
        context = self.open_policy.context
        tables = []
        if self.open_policy.proposal is None:
            tables.append(notice("GONE", "deny", "This proposal is no longer waiting."))
        elif obstacle := proposal.obstacle(base, context.clock()):
            again = " Go back and review your draft again." if self.open_policy.is_staged else ""
            tables.append(notice("REFUSED", "deny", f"This cannot be applied: {obstacle}.{again}"))
        elif self._swapped:
            tables.append(
                notice(
                    "CHANGED",
                    "deny",
                    "The proposal or the policy changed while you read. This is the new state.",
                )
            )
        elif not context.actor.is_person:
            tables.append(
                notice("READ ONLY", "hold", f"Only a person can apply this, and {context.actor.doubt}.")
            )
        if base.policy.fault:
            tables.append(
                notice(
                    "REPLACES",
                    "hold",
                    f"{base.path.name} cannot be understood. It will be kept as a .bak file beside it.",
                )
            )
        if self._after_set_aside:
            tables.append(
                notice(
                    "WAITING",
                    "hold",
                    "This proposal came first. Apply it or set it aside; your draft is kept.",
                )
            )
        if proposal.slot.reason and not self.open_policy.is_staged:
            tables.append(notice("", "muted", f"Its stated reason: {shorten(proposal.slot.reason, 140)}"))
        return tables

    def _close_prompt(self) -> None:
        if self.prompt.display:
            self.prompt.display, self.answer.text = False, ""
            self.set_focus(None)

    def do_apply(self) -> None:
        self.open_policy.context.actor.require_person("apply a change")
        require_fresh(self.open_policy.context, self.shown)
        if self._unread:
            self._unread = False
            raise Refusal("This changed while you were reading, so nothing was applied. Read it again first.")
        change = self.review.change if self.review else None
        if change and change.is_safe:
            self._apply()
            return
        self.prompt.display = True
        self.set_focus(self.answer)
        self.redraw()

    def do_accept(self) -> None:
        if not self.prompt.display:
            raise Refusal(f"Enter alone never applies. Press {self.desk.keymap['apply']}.")
        agreed = self.answer.text.strip().lower() == "yes"
        if agreed and self.review is None:
            raise Refusal("The review is not ready yet. Read it, then answer.")
        self._close_prompt()
        self.redraw()
        if not agreed:
            raise Refusal("Not applied: that takes the word yes.")
        self._apply()

    def _apply(self) -> None:
        desk = self.desk
        try:
            written = self.open_policy.apply(self.shown)
        except ArmorError:
            desk.reload()
            self._unread = False
            raise
        self.app.pop_screen()
        desk.changed()
        unenforced = " Nothing enforces it yet: see `armor doctor`." * (desk.enforcing == "nothing")
        backup = f" The old file is kept as {written.backup.name}." if written.backup else ""
        desk.say(
            f"Applied. {self.open_policy.active.path.name} is now v{written.version}.{backup}{unenforced}"
        )

    async def do_discard(self) -> None:
        was_draft, desk = self.open_policy.is_staged, self.desk
        self.open_policy.discard(self.shown)
        self.app.pop_screen()
        desk.changed()
        desk.say(
            f"Discarded. {desk.keymap['undo']} brings the draft back." if was_draft else "Proposal discarded."
        )
        if self._after_set_aside:
            await self._after_set_aside()

    def do_back(self) -> None:
        if self.prompt.display:
            self._close_prompt()
            self.redraw()
        else:
            super().do_back()
