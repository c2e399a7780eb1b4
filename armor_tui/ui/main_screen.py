"""The main screen: the tabs, what needs attention, and the keys that work on every tab."""

from functools import partial
from typing import Any

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.events import DescendantFocus
from textual.widget import Widget

from armor_tui.storage.paths import short_path
from armor_tui.ui.actions.editing import step_draft
from armor_tui.ui.editor import DraftRule, TryCall
from armor_tui.ui.keys import Action, Handler, Handlers, Hints
from armor_tui.ui.screen import KeyedScreen
from armor_tui.ui.tabs.commands.tab import CommandList
from armor_tui.ui.tabs.registry import TABS
from armor_tui.ui.tabs.rules.with_shared import RulesWithShared
from armor_tui.ui.tabs.tab_list import ListAndDetail, PolicyList, TabList
from armor_tui.ui.tabs.workbench.workbench import Workbench
from armor_tui.ui.widgets.bars import Bar, KeyBar, badge, label
from armor_tui.ui.widgets.header import Header
from armor_tui.ui.widgets.inputs import LineInput
from armor_tui.ui.widgets.lines import TextPane
from armor_tui.ui.widgets.list_pane import ListPane
from armor_tui.views.status import alerts, sandbox_fact, status
from armor_tui.views.table import Cell, Row, Table, effect_cell

_BAR = 16
_ENFORCING = {
    "both": Cell("hook + plugin", "allow"),
    "hook": Cell("hook", "allow"),
    "plugin": Cell("plugin only", "hold"),
    "nothing": badge(Cell("NOT ENFORCED", "deny")),
}


class MainScreen(KeyedScreen):
    def __init__(self) -> None:
        super().__init__()
        self.rules = RulesWithShared()
        self.bench = Workbench(self.rules, CommandList())
        self._tabs: dict[str, TabList[Any]] = {tab.NAME: tab for tab in self.bench.tabs}
        self.view: Workbench | ListAndDetail = self.bench
        self._views: dict[Widget, Workbench | ListAndDetail] = dict.fromkeys(self.bench.tabs, self.bench)
        self.top, self.status, self.keys = Header(classes="raised"), Bar(classes="raised"), KeyBar()
        self.alerts = TextPane(id="alerts", classes="snug", focusable=False)
        self.filter = LineInput(placeholder="words to look for")
        self._filter_line = Horizontal(label("Filter"), self.filter, classes="line")

    def compose(self) -> ComposeResult:
        yield from (self.top, self.alerts, self.bench, self._filter_line, self.status, self.keys)

    def on_mount(self) -> None:
        self._focus_list()
        self.redraw()

    @property
    def pane_hints(self) -> Hints:
        return self.view.hints

    def on_bar_clicked(self, message: Bar.Clicked) -> None:
        if message.word in TABS:
            self.editor.perform_soon(partial(self._show_named, message.word))

    def on_header_flag_clicked(self) -> None:
        if install := self.handler(Action.INSTALL):
            self.editor.perform_soon(install)

    def on_input_changed(self) -> None:
        if self.focused is self.filter:
            self.view.tab.set_filter(self.filter.text)

    @on(DescendantFocus)
    def redraw(self) -> None:
        self._filter_line.display = self.focused is self.filter
        self.view.redraw()
        self._show_top()
        self._show_status()
        self._show_keys()

    @on(ListPane.Selected)
    def _show_keys(self) -> None:
        if self.focused is self.filter:
            self.keys.offer(((Action.ACCEPT, "Keep the filter"), (Action.BACK, "Clear it")))
        else:
            self.keys.offer(
                self.view.hints if self.is_typing else (*self.view.hints, Action.HELP, Action.QUIT)
            )

    def _show_top(self) -> None:
        state, rules = self.editor.state, self.session.rules.active.policy
        active = state.open_policy.active
        tabs = [Cell(f" {name} ", "accent badge" if name == self.view.tab.NAME else "muted") for name in TABS]
        place = f"demo: {state.sample}" if state.sample else short_path(active.path)
        is_shared = self.session.context.paths.is_shared
        kind = "shared" if is_shared else f"v{active.version}"
        facts: list[Row] = [[Cell(f"{place}  ", "muted")]]
        if is_shared or not active.policy.fault:
            facts.append([Cell(f"{kind}  ", "strong")])
        if not (rules.fault or is_shared):
            facts.append([Cell("default ", "muted"), effect_cell(rules.default), Cell(" ")])
        if state.enforcing in ("hook", "both"):
            facts.append([sandbox_fact(state.sandbox), Cell(" · ", "muted")])
        flag = [_ENFORCING[state.enforcing], Cell(" ")] if state.enforcing else []
        if is_partial := state.lapsed and state.enforcing in ("hook", "both"):
            which = f"{len(state.lapsed)} HOOKS" if state.lapsed[1:] else state.lapsed[0].upper()
            flag[0] = badge(Cell(f"{which} OFF", "hold"))
        if is_partial or state.enforcing == "nothing":
            flag.append(Cell(f"{self.editor.keymap[Action.INSTALL]} ", "accent"))
        self.top.lay_out(tabs, list(TABS).index(self.view.tab.NAME), facts, flag)

    def _show_status(self) -> None:
        state, keymap = self.editor.state, self.editor.keymap
        word, text, hint, verdict = status(state.open_policy, state.assessment)
        cells = [Cell(f" {text}")]
        for cell in (verdict, Cell(hint.format_map(keymap.by_id), "muted")):
            cells += [Cell(" · ", "muted"), cell] if cell and cell.text else []
        if state.progress:
            title, share = state.progress
            done = round(share * _BAR)
            rest = f"{'─' * (_BAR - done)} {share:.0%} · {keymap[Action.BACK]} cancels"
            cells = [Cell(f" {title} ", "muted"), Cell("━" * done, "accent"), Cell(rest, "muted")]
        self.status.show([badge(word), *cells])
        rows = [
            [alert.badge, Cell(" · ".join(filter(None, (alert.text, alert.hint.format_map(keymap.by_id)))))]
            for alert in alerts(self.session, state.open_policy)
        ]
        self.alerts.display = bool(rows)
        self.alerts.show([Table("", rows)])

    def actions(self) -> Handlers:
        from armor_tui.ui.actions.general import quit_editor, show_palette

        actions: Handlers = {
            Action.NEXT_TAB: partial(self._step_tab, 1),
            Action.PREVIOUS_TAB: partial(self._step_tab, -1),
            Action.NEXT_PANE: partial(self._step_pane, 1),
            Action.PREVIOUS_PANE: partial(self._step_pane, -1),
            Action.LIST_PANE: self._focus_list,
            Action.BACK: self._go_back,
            Action.FILTER: self._open_filter,
            Action.TRY: partial(self.receive, TryCall()),
            Action.UNDO: partial(step_draft, self.editor, forward=False),
            Action.REDO: partial(step_draft, self.editor, forward=True),
            Action.PALETTE: partial(show_palette, self),
            Action.QUIT: partial(quit_editor, self.editor),
        }
        if self.focused is self.filter:
            actions |= {action: self.view.tab.actions()[action] for action in (Action.DOWN, Action.UP)}
            actions[Action.ACCEPT] = lambda: self._close_filter(self.filter.text)
            actions[Action.BACK] = partial(self._close_filter, "")
        return actions

    def handler(self, action: Action) -> Handler | None:
        if found := super().handler(action):
            return found
        from armor_tui.ui.actions.everywhere import ACTIONS

        return partial(ACTIONS[action], self.editor) if action in ACTIONS else None

    def unhandled(self, action: Action) -> bool:
        if action.needs and not self.is_typing:
            self.editor.say(f"{action.label} does nothing here. {action.needs}")
        return not self.is_typing

    async def receive(self, message: TryCall | DraftRule) -> None:
        if isinstance(message, TryCall):
            if self.view is not self.bench:
                await self.show_tab(self.rules)
            self.bench.try_call(message.call)
        else:
            from armor_tui.analysis.drafting import rule_for

            self.session.rules.require_editable()
            await self.show_tab(self.rules)
            await self.rules.add(*rule_for(self.session.drafted, message.call))

    async def show_tab(self, tab: TabList[Any]) -> None:
        self.bench.tab = tab if isinstance(tab, PolicyList) else self.rules
        self.editor.state.open_policy = self.bench.tab.open_policy
        if tab not in self._views:
            self._views[tab] = ListAndDetail(tab)
            await self.mount(self._views[tab], after=self.bench)
        self.view = self._views[tab]
        for view in self._views.values():
            view.display = view is self.view
        self._focus_list()

    async def _show_named(self, name: str) -> None:
        if name not in self._tabs:
            self._tabs[name] = TABS[name]()
        await self.show_tab(self._tabs[name])

    async def _step_tab(self, step: int) -> None:
        names = list(TABS)
        await self._show_named(names[(names.index(self.view.tab.NAME) + step) % len(names)])

    def _step_pane(self, step: int) -> None:
        panes = self.view.panes
        at = panes.index(self.focused) if self.focused in panes else -step
        self.set_focus(panes[(at + step) % len(panes)], scroll_visible=False)

    def _focus_list(self) -> None:
        self.set_focus(self.view.tab, scroll_visible=False)

    def _go_back(self) -> None:
        if self.editor.state.progress:
            self.editor.cancel_job()
        elif self.focused is self.view.tab:
            self.view.tab.set_filter("")
        self._focus_list()

    def _open_filter(self) -> None:
        self._filter_line.display, self.filter.text = True, self.view.tab.wanted
        self.set_focus(self.filter)

    def _close_filter(self, text: str) -> None:
        self.view.tab.set_filter(text)
        self._focus_list()
