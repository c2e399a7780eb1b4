"""The saved tests, and the line where any call can be tried."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.policy.call import Call, SavedTest, Scope
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.language.typed_call import call_text, read_call, shown_call
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls.calls_file import same_call
from armor_tui.ui.desk import AtDesk, Desk
from armor_tui.ui.layout import fit
from armor_tui.ui.widgets.bars import Bar
from armor_tui.ui.widgets.inputs import LineInput
from armor_tui.ui.widgets.list_pane import ListPane
from armor_tui.workflow.views.table import Cell, Row, effect_cell

_COLUMNS = (("ACTIVE", 8), ("DRAFT", 7), ("EXPECTED", 11))
_NEXT_EXPECTATION = {
    None: Effect.ALLOW,
    Effect.ALLOW: Effect.HOLD,
    Effect.HOLD: Effect.DENY,
    Effect.DENY: Effect.ALLOW,
}


def _decisions(desk: Desk, call: Call, *, is_current: bool = False) -> tuple[Effect, Effect]:
    session = desk.session
    # The draft last assessed has its index ready, and is at most a moment behind.
    drafted = session.drafted if is_current else desk.assessment.of or session.drafted
    after = decide(drafted, call, session.enforcer).decision
    return (
        after if session.active == drafted else decide(session.active, call, session.enforcer).decision
    ), after


def _decision_cells(before: Effect, after: Effect) -> list[Cell]:
    if before is after:
        return [fit(Cell(before.upper(), "muted"), 8), fit(effect_cell(after), 7)]
    return [effect_cell(before), Cell(" → ", "accent"), fit(effect_cell(after), 7)]


class TestList(ListPane[SavedTest]):
    HAS_HEADER = True
    HINTS = ("try", "pin", ("cycle", "Expect"), "edit", "delete", "scope", "review")

    def __init__(self) -> None:
        super().__init__()
        self.tried: SavedTest | None = None

    def redraw(self) -> None:
        self.show([*self.desk.session.tests, *filter(None, [self.tried])])

    def identity(self, item: SavedTest) -> object:
        return item.call

    def text_of(self, item: SavedTest) -> str:
        return call_text(item.call)

    def header(self, width: int) -> Row:
        return [*(fit(Cell(name, "muted"), size) for name, size in _COLUMNS), Cell("CALL", "muted")]

    def row(self, item: SavedTest, index: int, width: int) -> Row:
        known = (
            _decisions(self.desk, item.call)
            if item is self.tried
            else self.desk.assessment.verdicts.get(id(item))
        )
        verdicts = _decision_cells(*known) if known else [fit(Cell("…", "muted"), 15)]
        if item.expect is None:
            expected = [fit(Cell("not saved" if item is self.tried else "–", "muted"), 11)]
        else:
            fails = known is not None and known[1] is not item.expect
            result = Cell("FAIL", "deny") if fails else Cell("ok", "muted")
            expected = [fit(Cell(item.expect.upper(), "" if fails else "muted"), 6), fit(result, 5)]
        return [*verdicts, *expected, fit(Cell(shown_call(item.call)), width - 26)]

    def _save(self, test: SavedTest, expect: Effect) -> None:
        self.desk.session.update_tests(save=[SavedTest(test.call, expect)])
        if test is self.tried:
            self.tried = None
        self.desk.changed()

    def do_pin(self) -> None:
        test = self.chosen()
        expect = _decisions(self.desk, test.call, is_current=True)[1]
        self._save(test, expect)
        self.desk.say(f"Saved, expecting {expect.upper()}. {self.desk.keymap['cycle']} changes that.")

    def do_cycle(self) -> None:
        self._save(self.chosen(), _NEXT_EXPECTATION[self.chosen().expect])

    def do_delete(self) -> None:
        test = self.chosen()
        if test is self.tried:
            self.tried = None
        elif self.desk.session.saved_tests:
            self.desk.session.update_tests(remove=[test.call])
            # Tests are written at once, with no undo, so the call stays at hand.
            self.tried = SavedTest(test.call)
            self.desk.say(
                f"Test removed. It is in the last row, where {self.desk.keymap['pin']} saves it again."
            )
        else:
            raise Refusal("These are samples. They go once you save a test.")
        self.desk.changed()


class TryLine(Horizontal, AtDesk):
    HINTS = (("accept", "Keep"), "back")

    def __init__(self, pane: "TestsPane") -> None:
        super().__init__(classes="line")
        self._pane = pane
        self._verdicts = Bar([Cell(" " * 26)], classes="label")
        self.input = LineInput(placeholder="git push -f, or TOOL {json}")
        self.call: Call | None = None
        self.error = ""

    def compose(self) -> ComposeResult:
        yield self._verdicts
        yield self.input

    def redraw(self) -> None:
        try:
            self.call, self.error = (
                read_call(self.input.text, self._pane.scope) if self.input.text.strip() else None,
                "",
            )
        except ArmorError as error:
            self.call, self.error = None, str(error)
        verdicts = _decision_cells(*_decisions(self.desk, self.call)) if self.call else [Cell(" " * 15)]
        self._verdicts.show([Cell(" "), *verdicts, fit(Cell("try ›", "accent"), 9, right=True), Cell(" ")])

    def on_input_changed(self) -> None:
        self.redraw()
        self._pane.on_select()

    def do_accept(self) -> None:
        self.redraw()
        if self.error:
            raise ArmorError(self.error)
        if self.call:
            self._pane.keep(self.call)
        self.do_back()

    def do_back(self) -> None:
        self.input.text = ""
        self.screen.set_focus(self._pane.tests)


class TestsPane(Vertical, AtDesk):
    def __init__(self, on_select: Callable[[], object]) -> None:
        super().__init__(classes="pane")
        self.scope = Scope()
        self.tests, self.line = TestList(), TryLine(self)
        self.on_select = self.tests.on_select = on_select

    def compose(self) -> ComposeResult:
        yield self.tests
        yield self.line

    @property
    def summary(self) -> str:
        saved, failing = len(self.desk.session.saved_tests), self.desk.assessment.failing
        state = f"{failing} failing" if failing else f"{saved} passing" if saved else "samples"
        state += " · the plugin's verdicts" * (self.desk.session.enforcer != ARMOR)
        return state + (f" · trying in {', '.join(filter(None, self.scope))}" if any(self.scope) else "")

    @property
    def call(self) -> Call | None:
        if self.line.input.text.strip():
            return self.line.call
        return self.tests.selected.call if self.tests.selected else None

    def redraw(self) -> None:
        self.tests.redraw()
        self.line.redraw()

    async def choose_scope(self) -> None:
        from armor_tui.ui.screens.command_forms import ScopeForm

        def use(scope: Scope) -> None:
            self.scope = scope
            if self.tests.tried:
                self.keep(self.tests.tried.call._replace(scope=scope))
            self.desk.app.redraw()

        await ScopeForm(self.scope).open(use)

    def keep(self, call: Call) -> None:
        """Put the cursor on this call, as a row of its own unless it is a test already."""
        known = next((test for test in self.desk.session.tests if same_call(test.call, call)), None)
        self.tests.tried = None if known else SavedTest(call)
        self.tests.redraw()
        self.tests.select(known or SavedTest(call))

    def do_edit(self) -> None:
        self.line.input.text = call_text(self.tests.chosen().call)
        self.screen.set_focus(self.line.input)

    do_accept = do_edit
