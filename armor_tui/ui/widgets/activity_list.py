"""The hook's decisions as they happen, newest first."""

from armor_tui.policy.call import Scope
from armor_tui.policy.language.typed_call import call_text
from armor_tui.storage.calls.activity import Decided
from armor_tui.storage.clock import local_time
from armor_tui.ui.flows.holding import draft_rule
from armor_tui.ui.layout import GAP, fit
from armor_tui.ui.widgets.lead_list import LeadList
from armor_tui.ui.widgets.lines import set_titles
from armor_tui.workflow.views.calls import call_table
from armor_tui.workflow.views.table import Cell, Row, Table, effect_cell, say


class ActivityList(LeadList[Decided]):
    HINTS = (("try", "Try this call"), ("add", "Draft a rule from it"), "filter", "copy")
    DETAIL_TITLE = "Call"

    def redraw(self) -> None:
        # At the top the cursor follows the newest; anywhere else it stays on its call.
        self.show(self.desk.session.activity.entries, 0 if self.cursor == 0 else None)
        set_titles(self, "Activity", self.place)

    def identity(self, item: Decided) -> object:
        return id(item)

    def text_of(self, item: Decided) -> str:
        return f"{item.decision} {item.rule or '–'} {call_text(item.call._replace(scope=Scope()))}"

    def row(self, item: Decided, index: int, width: int) -> Row:
        lead = [
            effect_cell(item.decision),
            GAP,
            fit(Cell(local_time(item.time, "%b %d %H:%M:%S"), "muted"), 17),
        ]
        return [
            *lead,
            fit(Cell(call_text(item.call._replace(scope=Scope()))), width - 38),
            GAP,
            fit(Cell(item.rule or "", "muted"), 12, right=True),
        ]

    def when_empty(self) -> list[Table]:
        return [
            say(
                "No decisions yet. `armor install codex` or `armor install claude` adds the hook that logs them.",
                "muted",
            )
        ]

    def detail(self) -> list[Table]:
        return [call_table(self.selected.call, self.selected.reason)] if self.selected else []

    async def do_try(self) -> None:
        await self.desk.app.main.do_try(self.selected and self.selected.call)

    do_accept = do_try

    async def do_add(self) -> None:
        await draft_rule(self.desk, self.chosen().call)
