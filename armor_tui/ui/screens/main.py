"""The main screen: the tabs, what needs attention, and the keys that work on every tab."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal

from armor_tui.base.errors import Refusal
from armor_tui.policy.call import Call
from armor_tui.storage.paths import short_path
from armor_tui.ui.flows import editing, general, reviewing
from armor_tui.ui.job import progress_cells
from armor_tui.ui.keys import ACTIONS
from armor_tui.ui.screens.base import KeyedScreen
from armor_tui.ui.widgets.bars import Bar, KeyBar, badge, label
from armor_tui.ui.widgets.command_list import CommandList
from armor_tui.ui.widgets.inputs import LineInput
from armor_tui.ui.widgets.lead_list import LeadList
from armor_tui.ui.widgets.lines import TextPane
from armor_tui.ui.widgets.rule_list import RuleList
from armor_tui.ui.widgets.split import Split
from armor_tui.ui.widgets.workbench import Workbench
from armor_tui.workflow.views.status import alerts, status
from armor_tui.workflow.views.table import Cell, Table, effect_cell

TABS = ("Rules", "Commands", "Activity", "History")
_ENFORCING = {
    "both": Cell("hook + plugin", "allow"),
    "hook": Cell("hook", "allow"),
    "plugin": Cell("plugin only", "hold"),
    "nothing": Cell("NOT ENFORCED", "deny"),
}
# The actions that need nothing of this screen, and the flow of each. A flow is imported when it is first used.
_FLOWS = {
    "default": "editing.choose_default",
    "template": "commands.choose_template",
    "guard": "commands.choose_guard",
    "profile": "commands.choose_profile",
    "command": "commands.open_prompt",
    "import": "starting.choose_import",
    "replay": "starting.replay_logs",
    "suggest": "starting.suggest_rules",
    "review": "reviewing.review",
    "unconfirmed": "reviewing.show_unconfirmed",
    "waiting": "holding.answer_held",
    "help": "general.show_help",
    "theme": "general.choose_theme",
}


def _lead_of(tab: str) -> LeadList[Any]:
    """The other tabs are built when they are first shown."""
    from armor_tui.ui.widgets.activity_list import ActivityList
    from armor_tui.ui.widgets.history_list import HistoryList

    return ActivityList() if tab == "Activity" else HistoryList()


class FilterLine(Horizontal):
    HINTS = (("accept", "Keep the filter"), ("back", "Clear it"))

    def __init__(self, main: "MainScreen") -> None:
        self.input = LineInput(placeholder="words to look for")
        super().__init__(label("Filter"), self.input, classes="line")
        self._main = main

    def on_input_changed(self) -> None:
        if self.display:
            self._main.lead.set_filter(self.input.text)

    def do_accept(self) -> None:
        self.on_input_changed()
        self._main.do_list_pane()

    def do_back(self) -> None:
        self.input.text = ""
        self.do_accept()

    def do_down(self) -> None:
        self._main.lead.do_down()

    def do_up(self) -> None:
        self._main.lead.do_up()


class MainScreen(KeyedScreen):
    def __init__(self) -> None:
        super().__init__()
        self.rules = RuleList()
        self.commands = CommandList()
        self.bench = Workbench(self.rules, self.commands)
        self.tab = "Rules"
        self.view: Workbench | Split = self.bench
        self._splits: dict[str, Split] = {}
        self.top, self.status, self.keys = Bar(classes="raised"), Bar(classes="raised"), KeyBar()
        self.alerts = TextPane(id="alerts", classes="snug", focusable=False)
        self.filter = FilterLine(self)

    @property
    def lead(self) -> LeadList[Any]:
        return self.view.lead

    def compose(self) -> ComposeResult:
        yield from (self.top, self.alerts, self.bench, self.filter, self.status, self.keys)

    def on_mount(self) -> None:
        self.top.on_pick = lambda name: name in TABS and self.call_later(self.show_tab, name)
        self.set_focus(self.lead)
        self.redraw()
        self.call_after_refresh(self.app.call_later, reviewing.offer_left_draft, self.desk)

    def on_descendant_focus(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self.filter.display = self.focused is self.filter.input
        self.view.redraw()
        self._show_top()
        self.show_status()
        if self.is_typing:
            self.keys.offer((self.filter if self.filter.display else self.bench.tests.line).HINTS)
        else:
            self.keys.offer((*self.view.hints, "help", "quit"))

    def _show_top(self) -> None:
        desk, active = self.desk, self.desk.open_policy.active
        tabs = [Cell(f" {name} ", "accent badge" if name == self.tab else "muted") for name in TABS]
        place = f"demo: {desk.sample}" if desk.sample else short_path(active.path)
        rules = desk.session.rules.active.policy
        default = [] if rules.fault else [Cell("default ", "muted"), effect_cell(rules.default), Cell(" ")]
        enforcing = [Cell(" "), _ENFORCING[desk.enforcing], Cell(" ")] if desk.enforcing else []
        self.top.show(
            tabs, [Cell(f"{place}  ", "muted"), Cell(f"v{active.version}  ", "strong"), *default, *enforcing]
        )

    def show_status(self) -> None:
        desk = self.desk
        word, text, hint, verdict = status(desk.open_policy, desk.assessment)
        after = [
            cell for cell in (verdict, Cell(hint.format_map(desk.keymap), "muted")) if cell and cell.text
        ]
        state = [
            badge(word),
            Cell(f" {text}"),
            *(part for cell in after for part in (Cell(" · ", "muted"), cell)),
        ]
        if desk.job.title:
            state[1:] = [
                Cell(" "),
                *progress_cells(desk.job.title, desk.job.share),
                Cell(f"· {desk.keymap['back']} cancels", "muted"),
            ]
        self.status.show(state)
        rows = [
            [alert.badge, Cell(" · ".join(filter(None, (alert.text, alert.hint.format_map(desk.keymap)))))]
            for alert in alerts(desk.session, desk.open_policy)
        ]
        self.alerts.display = bool(rows)
        self.alerts.show([Table("", rows)])

    def handler(self, action: str) -> Callable[[], object] | None:
        if found := super().handler(action):
            return found
        if action not in _FLOWS:
            return None
        module, _, function = _FLOWS[action].partition(".")
        return lambda: getattr(import_module(f"armor_tui.ui.flows.{module}"), function)(self.desk)

    def unhandled(self, action: str) -> bool:
        if (needs := ACTIONS[action].needs) and not self.is_typing:
            self.desk.say(f"{ACTIONS[action].label} does nothing here. {needs}")
        return not self.is_typing

    async def show_tab(self, name: str) -> None:
        session = self.desk.session
        self.desk.open_policy, self.bench.lead = (
            (session.commands, self.commands) if name == "Commands" else (session.rules, self.rules)
        )
        if name not in ("Rules", "Commands", *self._splits):
            self._splits[name] = Split(_lead_of(name))
            await self.mount(self._splits[name], after=self.bench)
        self.tab, self.view = name, self._splits.get(name, self.bench)
        for view in (self.bench, *self._splits.values()):
            view.display = view is self.view
        self.do_list_pane()

    async def do_next_tab(self) -> None:
        await self.show_tab(TABS[(TABS.index(self.tab) + 1) % len(TABS)])

    async def do_previous_tab(self) -> None:
        await self.show_tab(TABS[TABS.index(self.tab) - 1])

    def _step_pane(self, step: int) -> None:
        panes = self.view.panes
        at = panes.index(self.focused) if self.focused in panes else -step
        self.set_focus(panes[(at + step) % len(panes)], scroll_visible=False)
        self.redraw()

    def do_next_pane(self) -> None:
        self._step_pane(1)

    def do_previous_pane(self) -> None:
        self._step_pane(-1)

    def do_list_pane(self) -> None:
        self.set_focus(self.lead, scroll_visible=False)
        self.redraw()

    def do_back(self) -> None:
        if self.desk.job.title:
            self.desk.job.cancel()
        elif self.focused is self.lead:
            self.lead.set_filter("")
        self.do_list_pane()

    def do_filter(self) -> None:
        self.filter.display, self.filter.input.text = True, self.lead.wanted
        self.set_focus(self.filter.input)

    async def do_try(self, call: Call | None = None) -> None:
        if self.view is not self.bench:
            await self.show_tab("Rules")
        self.bench.try_call(call)

    def _step_draft(self, *, forward: bool) -> None:
        if not self.desk.open_policy.step(forward=forward):
            raise Refusal(f"There is nothing to {'redo' if forward else 'undo'}.")
        self.desk.changed()

    def do_undo(self) -> None:
        self._step_draft(forward=False)

    def do_redo(self) -> None:
        self._step_draft(forward=True)

    def do_discard(self) -> None:
        open_policy = self.desk.open_policy
        if not open_policy.draft.is_dirty:
            raise Refusal("There is no draft to discard. A proposal is discarded from its review.")
        self.desk.edit(open_policy, open_policy.active.policy)
        self.desk.say(f"Draft discarded. {self.desk.keymap['undo']} brings it back.")

    async def do_external(self) -> None:
        await editing.edit_externally(self.desk, self.desk.open_policy)

    async def do_palette(self) -> None:
        await general.show_palette(self)

    async def do_quit(self) -> None:
        await general.quit_editor(self.desk)
