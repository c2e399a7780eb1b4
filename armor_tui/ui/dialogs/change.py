"""A change laid out for reading: its diff, its risks and what it means for the agent."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container

from armor_tui.analysis.diff import diff
from armor_tui.analysis.review import Review, review
from armor_tui.base import js
from armor_tui.policy.document import Document
from armor_tui.policy.language.commands import NOTHING_ATTACHED, Attached
from armor_tui.storage.calls.calls_file import new_tests
from armor_tui.ui.keys import Action, Handlers
from armor_tui.ui.screen import KeyedScreen
from armor_tui.ui.widgets.bars import Bar, KeyBar
from armor_tui.ui.widgets.lines import TextPane, set_titles
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.views import review as views
from armor_tui.workflow.views.rules import diff_table
from armor_tui.workflow.views.table import Cell, Row, Table, plain, say


class ChangeScreen(KeyedScreen):
    def __init__(
        self,
        open_policy: OpenPolicy[Any],
        before: Document,
        after: Document,
        attached: Attached = NOTHING_ATTACHED,
    ) -> None:
        super().__init__()
        self.open_policy, self._attached = open_policy, attached
        self._old, self._new = (open_policy.format.put(self.session.active, side) for side in (before, after))
        self._diff = diff(before, after)
        self._changes, self._prover = diff_table(self._diff), self.editor.background()
        self.review: Review | None = None
        self.heading, self.keys = Bar(classes="raised"), KeyBar()
        self.verdict = TextPane(id="verdict", classes="snug", focusable=False, spaced=False)
        self.panes = [TextPane(id=name, classes="pane") for name in ("changes", "risks", "effects")]
        self.columns = Container(*self.panes, id="columns")
        self.column = TextPane(classes="pane")
        self._raw: list[Table] | None = None
        self._replayed: list[Row] = []

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.verdict, self.columns, self.column, self.keys)

    def raw_json(self) -> js.Json:
        raise NotImplementedError

    def notices(self) -> Iterator[Table]:
        """What stands pinned above the panes."""
        raise NotImplementedError

    def _pinned(self) -> list[Table]:
        verdict = views.verdict_table(self.review.change) if self.review else say("Proving…", "muted")
        return [verdict, *self.notices()]

    def on_mount(self) -> None:
        session, task, old, new = self.session, self._prover, self._old, self._new
        tests, caveats = (
            [*session.tests, *new_tests(session.tests, self._attached.tests)],
            self._attached.caveats,
        )

        def work() -> None:
            result = review(self._diff, old, new, tests, task.is_cancelled, session.enforcer, caveats)
            task.deliver(self._take_review, result)
            if session.logged:
                from armor_tui.analysis.replay import replay
                from armor_tui.workflow.views.replay import headline, shift_rows

                replayed = replay(session.logged.each(task.reporter(self._take_progress)), old, new)
                task.deliver(self._take_replay, [[Cell(headline(replayed), "strong")], *shift_rows(replayed)])

        task.start(work)

    def _take_review(self, result: Review) -> None:
        self.review = result

    def _take_progress(self, share: float) -> None:
        self._replayed = [[Cell(f"Replaying your calls: {share:.0%}", "muted")]]

    def _take_replay(self, rows: list[Row]) -> None:
        self._replayed = rows

    def on_unmount(self) -> None:
        self._prover.cancel()

    def tables(self) -> list[Table]:
        if self.review is None:
            working: list[Row] = [[Cell("Working…", "muted")]]
            return [self._changes, Table("Risks", working), Table("What changes for the agent", working)]
        effects = views.effects_table(self.review)
        effects = effects._replace(rows=[*self._replayed, *effects.rows])
        found = self._changes, views.risks_table(self.review), effects
        return [
            table if table.rows else table._replace(rows=[[Cell("None found.", "muted")]]) for table in found
        ]

    def redraw(self) -> None:
        single = self.has_class("narrow") or self._raw is not None
        self.columns.display, self.column.display = not single, single
        self.verdict.show(self._pinned())
        tables = self.tables()
        if single:
            self.column.show(self._raw or tables)
        else:
            for pane, table in zip(self.panes, tables, strict=True):
                set_titles(pane, table.title)
                pane.show([table._replace(title="")])
        if not self.is_typing and self.focused not in (readable := [self.column] if single else self.panes):
            self.set_focus(readable[0])

    def _toggle_raw(self) -> None:
        lines = js.dumps(self.raw_json(), indent=2).split("\n")
        self._raw = None if self._raw else [Table("", [[Cell(line)] for line in lines])]

    def go_back(self) -> None:
        if self._raw:
            self._raw = None
        else:
            self.app.pop_screen()

    def actions(self) -> Handlers:
        return {
            Action.RAW: self._toggle_raw,
            Action.COPY: lambda: self.editor.copy(plain(self._raw or [*self._pinned(), *self.tables()])),
            Action.NEXT_PANE: partial(self.focus_next, TextPane),
            Action.PREVIOUS_PANE: partial(self.focus_previous, TextPane),
            Action.BACK: self.go_back,
            Action.QUIT: self.go_back,
        }


def notice(word: str, role: str, text: str) -> Table:
    return Table("", [[Cell(word, role), Cell(text)]])
