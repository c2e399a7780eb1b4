"""From a call that was stopped to the rules that let it through."""

from collections.abc import Callable, Iterable
from functools import partial

from textual import on
from textual.app import ComposeResult

from armor_tui.agents.logs import find_logs, read_logs
from armor_tui.analysis.allowing.blockers import add_allows
from armor_tui.analysis.allowing.choices import Choice, Spared, choices_for, spared_by
from armor_tui.analysis.allowing.naming import location_for
from armor_tui.analysis.replay import counted, example_text
from armor_tui.analysis.suggestions import PastCall
from armor_tui.base.errors import Refusal
from armor_tui.policy.call import Call
from armor_tui.policy.rules.moment import UNITS, moment_at
from armor_tui.storage.machine import this_moment
from armor_tui.ui.actions.reviewing import review
from armor_tui.ui.background import Report
from armor_tui.ui.dialogs.dialog import Page
from armor_tui.ui.dialogs.form import field
from armor_tui.ui.dialogs.picker import Option, Picker
from armor_tui.ui.editor import Editor
from armor_tui.ui.keys import Action
from armor_tui.ui.widgets import inputs
from armor_tui.views.suggestions import calls_spared, choice_tables
from armor_tui.views.table import Cell, say

_DURATIONS = {"ever": 0, "1 hour": UNITS["hour"], "8 hours": 8 * UNITS["hour"], "1 day": UNITS["day"]}


class _Widths(Picker):
    """How wide the rule is, where it holds and for how long."""

    HINTS = (
        (Action.ACCEPT, "Draft and review"),
        (Action.NEXT_PANE, "Where, how long"),
        (Action.PAGE_DOWN, "More"),
        (Action.BACK, "Cancel"),
    )

    def __init__(self, call: Call, project: str, options: Callable[["_Widths"], list[Option]]) -> None:
        self._project, self._options = project, options
        places = ["this project", "every project"] if project else ["every project"]
        self._where = inputs.Choice(list(map(Cell, places)), by_letter=False)
        self._time = inputs.Choice(list(map(Cell, _DURATIONS)), by_letter=False)
        super().__init__("Let it through", options(self), intro=[say(example_text(call), "accent")])

    def contents(self) -> ComposeResult:
        *above, preview = super().contents()
        yield from (*above, field("In", self._where), field("For", self._time), preview)

    def scoped(self, choice: Choice) -> Choice:
        seconds = _DURATIONS[self._time.value]
        projects = (self._project,) if self._where.value == "this project" else ()
        return choice.in_scope(projects, this_moment().after(seconds) if seconds else "")

    @on(inputs.Choice.Changed)
    def refill(self) -> None:
        self.options.show(self._options(self), self.options.cursor)
        self.redraw()


async def let_through(editor: Editor, call: Call) -> None:
    """The choices show at once. Their counts follow, since the logs can be long."""
    session = editor.session
    session.rules.require_editable()
    policies, enforcer, shown = session.drafted, session.enforcer, say(example_text(call), "accent")
    try:
        choices = choices_for(policies, call, enforcer)
    except Refusal as refusal:
        await Page("No rule to draft", [shown, say(str(refusal))], "Close").open()
        return

    async def draft(choice: Choice) -> None:
        rules = add_allows(policies.rules, choice.allows)
        session.rules.edit(rules, "drafted from a call", since=policies.rules)
        await review(editor)

    counts: list[Spared | None] = [None] * len(choices)

    def options(picker: _Widths) -> list[Option]:
        return [
            Option(
                choice.name,
                " · ".join(filter(None, (choice.aim, calls_spared(spared)))),
                partial(draft, choice),
                choice_tables(choice, spared, policies.rules),
            )
            for choice, spared in zip(map(picker.scoped, choices), counts, strict=True)
        ]

    logged, seen = session.logged, (entry.call for entry in session.activity.made)

    def count_spared(report: Report) -> list[Spared]:
        if editor.state.sample:
            calls: Iterable[PastCall] = (PastCall(*each) for each in counted(seen))
        else:
            store = logged or read_logs(find_logs(session.context.paths), report)
            calls = (PastCall(*each) for each in store.with_outcomes(report))
        return spared_by(choices, calls, policies, enforcer)

    def show(found: list[Spared]) -> None:
        counts[:] = found
        if picker in editor.screen_stack:
            picker.refill()

    picker = _Widths(call, moment_at(location_for(policies, call)).project, options)
    await picker.pick()
    editor.start_job("Counting past calls", count_spared, show)
