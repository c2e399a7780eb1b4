"""The Rules and Commands tabs: a list, with its detail, the findings, the tests and their trace."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget

from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.ui.desk import AtDesk
from armor_tui.ui.flows.editing import draft_fix
from armor_tui.ui.widgets.bars import Hint
from armor_tui.ui.widgets.finding_list import FindingList
from armor_tui.ui.widgets.lead_list import LeadList
from armor_tui.ui.widgets.lines import TextPane, set_titles
from armor_tui.ui.widgets.tests_pane import TestsPane
from armor_tui.workflow.views.table import say
from armor_tui.workflow.views.trace import trace_row, trace_title, traced_rules, verdict_tables


class Workbench(Widget, AtDesk):
    def __init__(self, *leads: LeadList[Any]) -> None:
        super().__init__()
        self.leads, self.lead = leads, leads[0]
        self.detail = TextPane(classes="pane", spaced=False)
        self.findings = FindingList(classes="pane")
        self.tests = TestsPane(self._show_why)
        self.why = TextPane(id="why", classes="pane", spaced=False)
        self._right = Vertical(self.detail, self.findings, self.why, id="right")
        self._lower: Widget = self.tests
        self._explained: object = None
        for pane in (*leads, self.findings):
            pane.on_select = self._show_detail

    def compose(self) -> ComposeResult:
        yield Vertical(*self.leads, self.tests, id="left")
        yield self._right

    @property
    def panes(self) -> list[Widget]:
        """In the order of their numbers."""
        return [self.lead, self.tests.tests, self.findings, self.detail, self.why]

    @property
    def hints(self) -> Sequence[Hint]:
        for pane in (self.tests.tests, self.findings):
            if self.screen.focused is pane:
                return pane.HINTS
        return self.lead.HINTS

    def redraw(self) -> None:
        self._arrange()
        self.findings.redraw()
        self.tests.redraw()
        self._show_detail()
        self._show_why()

    def _arrange(self) -> None:
        """Trying a call gives its trace more room. On a small screen the lower panes take turns."""
        narrow, focused = self.screen.has_class("narrow"), self.screen.focused
        lower = (self.tests, self.findings, self.detail, self.why)
        self._lower = next(
            (pane for pane in lower if focused and pane in focused.ancestors_with_self), self._lower
        )
        typing = focused is self.tests.line.input
        trying = typing or focused in (self.tests.tests, self.why)
        for lead in self.leads:
            lead.display = lead is self.lead and not (narrow and typing)
        for pane in lower:
            in_turn = pane is self._lower or (typing and pane is self.why)
            pane.display = in_turn if narrow else not (trying and pane is self.detail)
        self._right.display = not narrow or typing or self._lower is not self.tests
        self.set_class(trying, "trying").set_class(typing, "typing")

    def _show_titles(self) -> None:
        on_finding = self.screen.focused is self.findings
        titles: dict[Widget, str] = {
            self.tests: f"2 Tests · {self.tests.summary}",
            self.findings: f"3 Findings · {self.findings.summary}",
            self.detail: "4 Finding" if on_finding else f"4 {self.lead.DETAIL_TITLE}",
            self.why: "5 Why",
        }
        for pane, title in titles.items():
            tabs = " │ ".join(other for other in titles.values() if other != title)
            takes_turns = self.screen.has_class("narrow") and pane is self._lower
            set_titles(
                pane, title, tabs if takes_turns else self.findings.fix_hint if pane is self.findings else ""
            )

    def _show_detail(self) -> None:
        self.lead.redraw()
        self.detail.show((self.findings if self.screen.focused is self.findings else self.lead).detail())
        self._show_titles()

    def _show_why(self) -> None:
        session, call = self.desk.session, self.tests.call
        # Judged against the draft that has been assessed, whose index is ready, so that no key waits for one.
        policies = self.desk.assessment.of
        if (asked := (call, policies, session.enforcer, self.tests.line.error)) == self._explained:
            return
        self._explained = asked
        if call is None or policies is None:
            self.why.show([say(self.tests.line.error, "muted")])
            return
        verdict = decide(policies, call, session.enforcer)
        tables = verdict_tables(policies, call, verdict, session.enforcer)
        heading = say(trace_title(verdict) if traced_rules(verdict) else "", "accent")
        self.why.show([*tables, heading], len(traced_rules(verdict)), partial(trace_row, verdict))

    def go_to(self, pane: Widget) -> None:
        self.screen.set_focus(pane, scroll_visible=False)
        self.redraw()

    def try_call(self, call: Call | None = None) -> None:
        if call:
            self.tests.keep(call)
        self.go_to(self.tests.tests if call else self.tests.line.input)

    def do_fix(self) -> None:
        """The selected row's own fix, or else the one that the findings offer."""
        own = (
            self.desk.assessment.by_entry.get(self.lead.selected, [])
            if self.screen.focused is self.lead
            else []
        )
        draft_fix(self.desk, [*own, *filter(None, [self.findings.selected])])

    async def do_scope(self) -> None:
        await self.tests.choose_scope()

    def do_tests_pane(self) -> None:
        self.go_to(self.tests.tests)

    def do_findings_pane(self) -> None:
        self.go_to(self.findings)

    def do_detail_pane(self) -> None:
        self.go_to(self.detail)

    def do_why_pane(self) -> None:
        self.go_to(self.why)

    async def do_add(self) -> None:
        self.go_to(self.lead)
        await self.lead.do_add()  # type: ignore[attr-defined]

    def do_accept(self) -> None:
        if self.screen.focused is self.findings:
            self.lead.select(self.findings.chosen().entry)
            self.go_to(self.lead)
