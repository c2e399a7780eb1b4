"""The form for where a tried call is made."""

from textual.app import ComposeResult

from armor_tui.policy.call import Scope
from armor_tui.ui.dialogs.form import Form, field
from armor_tui.ui.keys import Action
from armor_tui.ui.widgets.inputs import LineInput
from armor_tui.views.table import Table, say

# Each field's label, and what it is when left empty.
_FIELDS = {
    "workspace": ("Workspace", "none"),
    "project": ("Project", "none"),
    "ticket": ("Session", "none; or a ticket"),
    "cwd": ("Folder", "none"),
    "root": ("Root", "the work tree around the folder"),
}


class ScopeForm(Form[Scope]):
    HINTS = ((Action.ACCEPT, "Use it"), (Action.NEXT_PANE, "Next field"), (Action.BACK, "Cancel"))
    BOX = "slim"

    def __init__(self, scope: Scope) -> None:
        super().__init__("Where a tried call is made")
        self.inputs = {
            key: LineInput(getattr(scope, key) or "", empty) for key, (_, empty) in _FIELDS.items()
        }

    def fields(self) -> ComposeResult:
        return (field(_FIELDS[key][0], entry) for key, entry in self.inputs.items())

    def build(self) -> Scope:
        return Scope(**{key: entry.text.strip() or None for key, entry in self.inputs.items()})

    def preview(self, result: Scope) -> list[Table]:
        hint = "For one call only, type @workspace=prod, @project=, @ticket=, @folder= or @root= before it."
        return [say(hint, "muted")]
