"""The form for where a tried call is made."""

from textual.app import ComposeResult

from armor_tui.policy.call import Scope
from armor_tui.ui.dialogs.form import Form, field
from armor_tui.ui.keys import Action
from armor_tui.ui.widgets.inputs import LineInput
from armor_tui.workflow.views.table import Table, say


class ScopeForm(Form[Scope]):
    HINTS = ((Action.ACCEPT, "Use it"), (Action.NEXT_PANE, "Next field"), (Action.BACK, "Cancel"))
    BOX = "slim"

    def __init__(self, scope: Scope) -> None:
        super().__init__("Where a tried call is made")
        values = scope.workspace, scope.project, scope.ticket, scope.cwd
        given = zip(("Workspace", "Project", "Ticket", "Folder"), values, strict=True)
        self.inputs = {name: LineInput(value or "", "none") for name, value in given}

    def fields(self) -> ComposeResult:
        return (field(name, entry) for name, entry in self.inputs.items())

    def build(self) -> Scope:
        return Scope(*(entry.text.strip() or None for entry in self.inputs.values()))

    def preview(self, result: Scope) -> list[Table]:
        hint = "For one call only, type @workspace=prod, @project=, @ticket= or @folder= before it."
        return [say(hint, "muted")]
