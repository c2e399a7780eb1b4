"""Reviewing what it would change to trust a shared file as it is now."""

from collections.abc import Iterator, Sequence
from typing import Final, Self

from armor_tui.analysis.checks.findings import Finding
from armor_tui.base import js
from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.policy.shared.model import State
from armor_tui.ui.dialogs.asking import READING, AskingScreen
from armor_tui.ui.dialogs.change import notice
from armor_tui.ui.keys import Action
from armor_tui.workflow.shared.trusting import Trusting, trust, trusting
from armor_tui.workflow.views.shared_rules import MEANINGS, STATES, file_name
from armor_tui.workflow.views.table import Cell, Table, say


class TrustScreen(AskingScreen):
    def __init__(self, shown: Trusting) -> None:
        super().__init__(shown.before, shown.after, shown.rows)
        # All that Apply can trust. If the files change, a new screen takes this one's place.
        self.shown: Final = shown
        self.VERB = "forget it" if shown.file.now is None else "trust it"
        self._made_from, self._file_name = self.session.active, file_name(shown.file, self.session.root)
        self._obstacle = ""

    def raw_json(self) -> js.Json:
        return (self.shown.file.now or RuleSet()).to_json()

    def successor(self) -> Self | None:
        if (active := self.session.active) == self._made_from:
            return None
        self._made_from = active
        try:
            fresh = trusting(self.session.context, active, self.shown.file.path)
        except ArmorError as error:
            self._obstacle = str(error)
            return None
        if fresh.file.state is State.TRUSTED:
            self._obstacle = "Nothing is left to review: the file now says what you have trusted."
            return None
        screen = type(self)(fresh)
        differs = _content(fresh) != _content(self.shown)
        screen._swapped, screen._unread = differs or self._swapped, differs or self._unread
        return screen

    def redraw(self) -> None:
        file = self.shown.file
        reach = "every project" if file.is_everywhere else "this project"
        self.heading.show(
            [Cell(" Shared ", "accent badge"), Cell(f" {self._file_name}  ", "strong"), STATES[file.state]],
            [Cell(f"applies in {reach} ", "muted")],
        )
        may_apply = self.session.context.actor.is_person and not self._obstacle
        self.hints = (
            *[(Action.APPLY, self.VERB.capitalize())] * may_apply,
            (Action.CYCLE, "Fold" if self.is_unfolded else "Unfold"),
            *READING,
        )
        super().redraw()

    def notices(self) -> Iterator[Table]:
        actor = self.session.context.actor
        if self._obstacle:
            yield notice("OUTDATED", "deny", self._obstacle)
        elif self._swapped:
            yield notice(
                "CHANGED", "deny", "The file or your policy changed while you read. This is the new state."
            )
        elif not actor.is_person:
            yield notice("READ ONLY", "hold", f"Only a person can trust this, and {actor.doubt}.")
        else:
            yield say(MEANINGS[self.shown.file.state], "muted")

    def fix_hint(self, lifts: Sequence[Finding]) -> str:
        return f"To keep the deny, move it up in {self._file_name}"

    def require_applicable(self) -> None:
        if self._obstacle:
            raise Refusal(self._obstacle)

    def apply(self) -> None:
        self.require_applicable()
        try:
            trust(self.session.context, self.shown)
        finally:
            self.editor.reload()
        self.app.pop_screen()
        is_gone = self.shown.file.now is None
        self.editor.say(
            f"Forgot {self._file_name}." if is_gone else f"Trusted {self._file_name}, as it is now."
        )


def _content(shown: Trusting) -> js.Json:
    sides = (shown.file.now, shown.file.trusted, shown.before.rules, shown.before.commands)
    return [shown.everywhere, *(side and side.to_json() for side in sides)]
