"""A change that is already in force, and that nobody confirmed."""

from typing import Any

from armor_tui.base import js
from armor_tui.ui.screens.change import ChangeScreen, notice
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.unconfirmed import Unconfirmed
from armor_tui.workflow.views.table import Cell, Table


class UnconfirmedScreen(ChangeScreen):
    def __init__(self, open_policy: OpenPolicy[Any], found: Unconfirmed[Any]) -> None:
        super().__init__(open_policy)
        self._found, self._stored = found, open_policy.active

    def on_mount(self) -> None:
        self.heading.show([Cell(" Unconfirmed ", "deny badge"), Cell(f" {self._found.what}")])
        self.keys.offer(
            (("apply", "Accept it"), ("undo", "Draft the policy before it"), "raw", "copy", "back")
        )
        self.compare(self._found.before, self._stored.policy)

    def raw_json(self) -> js.Json:
        return self._stored.policy.to_json()

    def notices(self) -> list[Table]:
        return [notice("IN FORCE", "deny", "This change is already enforced, and nobody confirmed it.")]

    def do_apply(self) -> None:
        self.open_policy.accept_unconfirmed(self._stored)
        self.app.pop_screen()
        self.desk.changed()

    def do_undo(self) -> None:
        self.desk.edit(self.open_policy, self._found.before, "undid a change that nobody confirmed")
        self.app.pop_screen()
