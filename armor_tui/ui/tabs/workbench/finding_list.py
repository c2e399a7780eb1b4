"""What the checks found in the draft."""

from armor_tui.analysis.checks.findings import Finding
from armor_tui.ui.keys import Action
from armor_tui.ui.layout import GAP, fit
from armor_tui.ui.tabs.tab_list import EditorList
from armor_tui.workflow.views.findings import severity_cell, tally
from armor_tui.workflow.views.table import Cell, Row, Table, say


class FindingList(EditorList[Finding]):
    HINTS = (Action.FIX, (Action.ACCEPT, "Go to its rule"), Action.UNDO, Action.REVIEW)

    def redraw(self) -> None:
        # The cursor stays on the gravest finding, unless the person is going through them.
        self.show(self.assessment.findings or (), None if self.has_focus else 0)

    @property
    def summary(self) -> str:
        return tally(self.items) if self.assessment.findings is not None else "checking"

    @property
    def fix_hint(self) -> str:
        fix = self.selected and self.selected.fix
        return f"{self.editor.keymap[Action.FIX]}: {fix.label}" if fix else ""

    def identity(self, item: Finding) -> object:
        return item.identity

    def row(self, item: Finding, index: int, width: int) -> Row:
        return [severity_cell(item), GAP, fit(Cell(item.message), width - 6)]

    def when_empty(self) -> list[Table]:
        return [say("Nothing to warn about.", "muted")] if self.assessment.findings is not None else []

    def detail(self) -> list[Table]:
        if (finding := self.selected) is None:
            return []
        heading = Table("", [[severity_cell(finding), Cell(finding.check, "muted")]])
        return [heading, say(finding.message), say(self.fix_hint, "accent")]
