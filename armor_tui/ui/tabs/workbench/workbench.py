"""What the tabs that edit a policy share: a list, with its detail, the findings, the tests and their trace."""

from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from armor_tui.base.errors import ArmorError
from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.ui.background import Background
from armor_tui.ui.editor import InEditor
from armor_tui.ui.keys import Action, Handlers, Hints
from armor_tui.ui.sandbox_preview import preview_later
from armor_tui.ui.tabs.tab_list import EditorList, PolicyList
from armor_tui.ui.tabs.workbench.finding_list import FindingList
from armor_tui.ui.tabs.workbench.tests_pane import TestsPane
from armor_tui.ui.widgets.inputs import LineInput
from armor_tui.ui.widgets.lines import TextPane, set_titles
from armor_tui.ui.widgets.list_pane import ListPane
from armor_tui.views.table import say
from armor_tui.views.trace import verdict_tables

if TYPE_CHECKING:
    from armor_tui.views.sandbox import Preview

_BORDERS = 2
_ONE_LINE, _LEAST_HEIGHT, _LOWER_HEIGHT = 3, 5, 9


class Workbench(Widget, InEditor):
    def __init__(self, *tabs: PolicyList[Any]) -> None:
        super().__init__()
        self.tabs, self.tab = tabs, tabs[0]
        self.detail = TextPane(classes="pane", spaced=False)
        self.findings = FindingList(classes="pane")
        self.tests = TestsPane()
        self.why = TextPane(id="why", classes="pane", spaced=False)
        self._right = Vertical(self.findings, self.detail, self.why, id="right")
        self._lower: Widget = self.tests
        self._explained: object = None

    def compose(self) -> ComposeResult:
        yield Vertical(*self.tabs, self.tests, id="left")
        yield self._right

    @property
    def panes(self) -> list[Widget]:
        """In the order of their numbers."""
        return [self.tab, self.tests.tests, self.findings, self.detail, self.why]

    @property
    def hints(self) -> Hints:
        if (focused := self.screen.focused) is self.tests.input:
            return (Action.ACCEPT, "Keep"), Action.BACK
        return focused.HINTS if isinstance(focused, EditorList) else self.tab.HINTS

    def redraw(self) -> None:
        self.tab.redraw()
        self._arrange()
        self.findings.redraw()
        self.tests.tests.redraw()
        self.tests.redraw_line()
        self._show_detail()

    def _arrange(self) -> None:
        """Trying a call gives its trace more room. On a small screen the lower panes take turns."""
        narrow, focused = self.screen.has_class("narrow"), self.screen.focused
        lower = (self.tests, self.findings, self.detail, self.why)
        self._lower = next(
            (pane for pane in lower if focused and pane in focused.ancestors_with_self), self._lower
        )
        # A call is always shown beside its trace.
        beside = focused in (self.tests.input, self.tests.tests)
        trying = beside or focused is self.why
        for tab in self.tabs:
            tab.display = tab is self.tab and not (narrow and beside)
        for pane in lower:
            in_turn = pane is self._lower or (beside and pane is self.why)
            pane.display = in_turn if narrow else not (trying and pane is self.detail)
        self._right.display = not narrow or beside or self._lower is not self.tests
        self.set_class(trying, "trying").set_class(beside, "typing")
        # The lower pane gives up a few rows if the whole list can then be read.
        left_over = self.size.height - len(self.tab.items) - _BORDERS
        # Samples give way to the rules altogether, down to the line on which a call is tried.
        is_only_samples = self._lower is self.tests and not self.session.saved_tests
        left_over = max(left_over, _ONE_LINE) if is_only_samples else left_over
        may_shrink = is_only_samples or (narrow and left_over >= _LEAST_HEIGHT)
        gives_way = focused is self.tab and left_over < _LOWER_HEIGHT and may_shrink
        self.tests.styles.height = left_over if gives_way else None
        self._right.styles.height = left_over if gives_way and narrow else None
        self.tests.tests.display = not (gives_way and left_over < _LEAST_HEIGHT)

    def on_resize(self) -> None:
        self._arrange()

    def _show_titles(self) -> None:
        on_finding = self.screen.focused is self.findings
        titles: dict[Widget, str] = {
            self.tests: f"2 Tests · {self.tests.summary}",
            self.findings: f"3 Findings · {self.findings.summary}",
            self.detail: "4 Finding" if on_finding else f"4 {self.tab.DETAIL_TITLE}",
            self.why: "5 Why",
        }
        is_typing = self.screen.focused is self.tests.input
        hints: dict[Widget, str] = {
            self.findings: self.findings.fix_hint,
            self.why: "" if is_typing else f"{self.editor.keymap[Action.TRACE]} full trace",
        }
        for pane, title in titles.items():
            others = " │ ".join(other for other in titles.values() if other != title)
            takes_turns = self.screen.has_class("narrow") and pane is self._lower
            set_titles(
                pane,
                title,
                others if takes_turns else hints.get(pane, ""),
            )

    @on(ListPane.Selected)
    def _show_detail(self) -> None:
        self.tab.redraw()
        self.detail.show((self.findings if self.screen.focused is self.findings else self.tab).detail())
        self._show_titles()
        self._show_why()

    @property
    def _call(self) -> Call | ArmorError | None:
        test = self.tests.tests.selected
        return self.tests.typed() or (test.call if test else None)

    async def _show_full_trace(self) -> None:
        from armor_tui.ui.dialogs.full_trace import show_full_trace

        if isinstance(call := self._call, Call):
            await show_full_trace(self.session, self.session.drafted, call, self.session.enforcer)

    @on(LineInput.Changed)
    def _show_why(self) -> None:
        session, call = self.session, self._call
        width = self.app.size.width * (5 if self.screen.has_class("narrow") else 2) // 5 - 5
        # Judged against the draft that has been assessed, whose index is ready, so that no key waits for one.
        policies = self.assessment.of
        binds = bool(self.editor.state.sandboxed)
        if (asked := (call, policies, session.enforcer, session.has_plugin, binds, width)) == self._explained:
            return
        self._explained = asked
        self._previewer.cancel()
        if not isinstance(call, Call) or policies is None:
            self.why.show([say(str(call) if isinstance(call, ArmorError) else "", "muted")])
            return
        verdict = decide(policies, call, session.enforcer)
        tables = verdict_tables(
            policies, call, verdict, session.enforcer, with_plugin=session.has_plugin, width=width
        )
        self.why.show(tables)

        def add_sandbox(found: "Preview") -> None:
            from armor_tui.views.sandbox import short_tables

            self.why.add(short_tables(found, width, binds=binds))

        if session.enforcer == ARMOR:
            preview_later(self._previewer, session, policies, call, add_sandbox)

    @cached_property
    def _previewer(self) -> Background:
        return self.editor.background()

    def go_to(self, pane: Widget) -> None:
        self.screen.set_focus(pane, scroll_visible=False)

    def try_call(self, call: Call | None) -> None:
        if call:
            self.tests.keep(call)
        self.go_to(self.tests.tests if call else self.tests.input)

    def actions(self) -> Handlers:
        return {
            Action.TESTS_PANE: partial(self.go_to, self.tests.tests),
            Action.FINDINGS_PANE: partial(self.go_to, self.findings),
            Action.DETAIL_PANE: partial(self.go_to, self.detail),
            Action.WHY_PANE: partial(self.go_to, self.why),
            Action.TRACE: self._show_full_trace,
            Action.ADD: self._add,
            Action.ACCEPT: self._go_to_entry,
            Action.FIX: lambda: self.findings.fix(self._entry_in_focus),
            Action.ACCEPT_FINDING: lambda: self.findings.accept(self._entry_in_focus),
            Action.SCOPE: self.tests.choose_scope,
        }

    async def _add(self) -> None:
        self.go_to(self.tab)
        await self.tab.add()

    def _go_to_entry(self) -> None:
        if self.screen.focused is self.findings:
            self.tab.select(self.findings.chosen().findings[0].entry)
            self.go_to(self.tab)

    @property
    def _entry_in_focus(self) -> object:
        return self.tab.selected if self.screen.focused is self.tab else None
