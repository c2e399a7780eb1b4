"""What a tab is made of: a list with its own actions, and the detail of its selected row."""

from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.widget import Widget

from armor_tui.analysis.checks.findings import Severity
from armor_tui.ui.editor import InEditor
from armor_tui.ui.keys import Action, Handlers, Hints
from armor_tui.ui.widgets.lines import TextPane, set_titles
from armor_tui.ui.widgets.list_pane import Item, ListPane
from armor_tui.views.findings import severity_cell
from armor_tui.views.table import Cell, Row, Table
from armor_tui.workflow.open_policy import OpenPolicy


class EditorList(ListPane[Item], InEditor):
    HINTS: Hints = ()

    def actions(self) -> Handlers:
        return super().actions() | {Action.COPY: lambda: self.editor.copy(self.text_of(self.chosen()))}


class TabList(EditorList[Item]):
    NAME: str
    DETAIL_TITLE = "Detail"
    # Whether the parts of its detail have blank lines between them.
    IS_SPACED = True
    # The height of its detail, where that of the list is 1.
    DETAIL_SHARE = 1.0

    def __init__(self) -> None:
        super().__init__(classes="pane tab-list")

    def redraw(self) -> None:
        """Show the state. This never changes it."""
        raise NotImplementedError

    @property
    def detail_title(self) -> str:
        return self.DETAIL_TITLE

    def detail(self) -> list[Table]:
        """All about the selected row."""
        raise NotImplementedError


class PolicyList(TabList[Item]):
    """A tab that edits a policy. It is shown in the workbench, beside the tests and the findings."""

    @property
    def open_policy(self) -> OpenPolicy[Any]:
        raise NotImplementedError

    async def add(self) -> None:
        raise NotImplementedError

    def flags(self, item: Item) -> Row:
        """How the draft changed it, and whether a check has something against it."""
        assessment = self.assessment
        findings = assessment.by_entry.get(item, ())
        grave = next(
            (found for found in findings if found.severity is not Severity.NOTE and not found.is_accepted),
            None,
        )
        return [
            Cell(assessment.marks.get(item, " "), "accent"),
            Cell("!", severity_cell(grave).role) if grave else Cell(" "),
        ]

    def steps(self, *steps: tuple[Action, str]) -> Table:
        """What to do first, as keys and what they do."""
        return Table("", [[Cell(self.editor.keymap[action], "accent"), Cell(text)] for action, text in steps])


class ListAndDetail(Widget):
    """How every other tab is shown."""

    def __init__(self, tab: TabList[Any]) -> None:
        super().__init__()
        self.tab, self.detail, self.hints = tab, TextPane(classes="pane", spaced=tab.IS_SPACED), tab.HINTS
        self.panes: list[Widget] = [tab, self.detail]
        self.detail.styles.height = f"{tab.DETAIL_SHARE}fr"

    def compose(self) -> ComposeResult:
        yield from self.panes

    @on(ListPane.Selected)
    def redraw(self) -> None:
        self.tab.redraw()
        set_titles(self.detail, self.tab.detail_title)
        self.detail.show(self.tab.detail())
