"""A change laid out for reading: its diff, its risks and what it means for the agent."""

from collections.abc import Sequence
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
from armor_tui.ui.job import reporter
from armor_tui.ui.screens.base import KeyedScreen
from armor_tui.ui.widgets.bars import Bar, KeyBar
from armor_tui.ui.widgets.lines import TextPane, set_titles
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.views import review as views
from armor_tui.workflow.views.rules import diff_table
from armor_tui.workflow.views.table import Cell, Row, Table, plain, say


class ChangeScreen(KeyedScreen):
    def __init__(self, open_policy: OpenPolicy[Any]) -> None:
        super().__init__()
        self.open_policy = open_policy
        self.review: Review | None = None
        self.heading, self.keys = Bar(classes="raised"), KeyBar()
        self.verdict = TextPane(id="verdict", classes="snug", focusable=False, spaced=False)
        self.panes = [TextPane(id=name, classes="pane") for name in ("changes", "risks", "effects")]
        self.columns = Container(*self.panes, id="columns")
        self.column = TextPane(classes="pane")
        self._raw: list[Table] | None = None
        self._replayed: list[Row] = []
        self._changes = Table("Changes", [])

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.verdict, self.columns, self.column, *self.footer(), self.keys)

    def footer(self) -> ComposeResult:
        yield from ()

    def raw_json(self) -> js.Json:
        raise NotImplementedError

    def notices(self) -> Sequence[Table]:
        """What stands pinned above the panes."""
        return []

    def _pinned(self) -> list[Table]:
        return [
            views.verdict_table(self.review.change) if self.review else say("Proving…", "muted"),
            *self.notices(),
        ]

    def compare(self, before: Document, after: Document, attached: Attached = NOTHING_ATTACHED) -> None:
        desk, session, policy_format = self.desk, self.desk.session, self.open_policy.format
        old, new = (policy_format.put(session.active, policy) for policy in (before, after))
        tests = [*session.tests, *new_tests(session.tests, attached.tests)]
        self.review, self._raw, self._replayed = None, None, []
        self._changes = diff_table(rows := diff(before, after))

        def work() -> None:
            result = review(rows, old, new, tests, desk.is_cancelled, session.enforcer, attached.caveats)
            desk.deliver(partial(self._update, "review", result))
            if session.logged:
                from armor_tui.analysis.replay import replay
                from armor_tui.workflow.views.replay import headline, shift_rows

                report = reporter(
                    desk,
                    lambda share: self._update(
                        "_replayed", [[Cell(f"Replaying your calls: {share:.0%}", "muted")]]
                    ),
                )
                replayed = replay(session.logged.each(report), old, new)
                desk.deliver(
                    partial(
                        self._update,
                        "_replayed",
                        [[Cell(headline(replayed), "strong")], *shift_rows(replayed)],
                    )
                )

        desk.in_background(f"review {id(self)}", work)

    def _update(self, part: str, value: object) -> None:
        if self.is_attached:
            setattr(self, part, value)
            self.redraw()

    def on_unmount(self) -> None:
        self.app.workers.cancel_group(self.app, f"review {id(self)}")

    def tables(self) -> list[Table]:
        if self.review is None:
            return [
                self._changes,
                *(
                    Table(title, [[Cell("Working…", "muted")]])
                    for title in ("Risks", "What changes for the agent")
                ),
            ]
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

    def do_raw(self) -> None:
        lines = js.dumps(self.raw_json(), indent=2).split("\n")
        self._raw = None if self._raw else [Table("", [[Cell(line)] for line in lines])]
        self.redraw()

    def do_copy(self) -> None:
        self.app.copy_to_clipboard(plain(self._raw or [*self._pinned(), *self.tables()]))
        self.desk.say("Copied.")

    def do_next_pane(self) -> None:
        self.focus_next(TextPane)

    def do_previous_pane(self) -> None:
        self.focus_previous(TextPane)

    def do_back(self) -> None:
        if self._raw:
            self.do_raw()
        else:
            self.app.pop_screen()

    do_quit = do_back


def notice(word: str, role: str, text: str) -> Table:
    return Table("", [[Cell(word, role), Cell(text)]]) if word else say(text, role)
