"""A change laid out for reading: what it means for the agent, and then its diff."""

from collections.abc import Iterator, Sequence
from typing import Any

from textual.app import ComposeResult

from armor_tui.analysis.checks.findings import Finding
from armor_tui.analysis.proof.change import Proof
from armor_tui.analysis.replay import Replay, replay
from armor_tui.analysis.review.change import Change, is_first, prove, review
from armor_tui.analysis.review.diff import Difference, diff
from armor_tui.base import js
from armor_tui.policy.document import Document
from armor_tui.policy.language.commands import NOTHING_ATTACHED, Attached
from armor_tui.policy.policies import Policies
from armor_tui.storage.calls.calls_file import new_tests
from armor_tui.ui.keys import Action, Handlers
from armor_tui.ui.screen import KeyedScreen
from armor_tui.ui.widgets.bars import Bar, KeyBar
from armor_tui.ui.widgets.lines import TextPane, set_titles
from armor_tui.views import review as views
from armor_tui.views.table import Cell, Row, Table, plain, say
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.recent_calls import replay_recent
from armor_tui.workflow.session import Session


def sides(
    session: Session, open_policy: OpenPolicy[Any], before: Document, after: Document
) -> tuple[Policies, Policies, Sequence[Difference]]:
    """What a screen needs in order to show a change to one of the editor's own policies."""
    old, new = (open_policy.format.put(session.active, side) for side in (before, after))
    return old, new, diff(before, after)


class ChangeScreen(KeyedScreen):
    # Whether the two sides are what the person's own calls meet.
    REPLAYS = True

    def __init__(
        self, old: Policies, new: Policies, rows: Sequence[Difference], attached: Attached = NOTHING_ATTACHED
    ) -> None:
        super().__init__()
        self._old, self._new, self._diff, self._attached = old, new, list(rows), attached
        self._changes, self._prover = views.changes_table(self._diff), self.editor.background()
        self._proof: Proof | None = None
        self.review: Change | None = None
        self.heading, self.keys = Bar(classes="raised"), KeyBar()
        self.verdict = TextPane(id="verdict", classes="snug", focusable=False, spaced=False)
        self.column = TextPane(classes="pane")
        self._raw: list[Table] | None = None
        self._replayed: Replay | None = None
        self._progress = ""
        self.is_unfolded = False
        self._body: list[Table] | None = None

    def compose(self) -> ComposeResult:
        yield from (self.heading, self.verdict, self.column, self.keys)

    def raw_json(self) -> js.Json:
        raise NotImplementedError

    def notices(self) -> Iterator[Table]:
        """What stands pinned above the panes."""
        raise NotImplementedError

    @property
    def _is_the_draft(self) -> bool:
        """Whether the editor proves this very change anyway."""
        session = self.session
        return self._old == session.active and self._new == session.drafted != session.active

    @property
    def proof(self) -> Proof | None:
        """A proof to show while the review is under way. It never decides whether a change is applied."""
        proofs = self.assessment.proofs
        if len(proofs) == 1 and self._is_the_draft and self.assessment.between == (self._old, self._new):
            return next(iter(proofs.values()))
        return self._proof

    def _pinned(self) -> list[Table]:
        if self.review:
            verdict = views.review_verdict(self.review)
        elif is_first(self._old, self._new):
            verdict = views.first_verdict()
        else:
            verdict = views.verdict_table(self.proof) if self.proof else say("Proving…", "muted")
        return _lined_up([verdict, *self.notices()])

    def on_mount(self) -> None:
        session, task, old, new = self.session, self._prover, self._old, self._new
        tests, caveats = (
            [*session.tests, *new_tests(session.tests, self._attached.tests)],
            self._attached.caveats,
        )

        recent = session.activity.made

        is_the_draft = self._is_the_draft

        def work() -> None:
            proof = None
            if not is_the_draft:
                with task.going_first():
                    proof = prove(self._diff, old, new, tests, task.is_cancelled)
                    task.deliver(setattr, self, "_proof", proof)
            result = review(
                self._diff,
                old,
                new,
                tests,
                task.is_cancelled,
                session.enforcer,
                caveats,
                with_plugin=session.has_plugin,
                proof=proof,
            )
            task.deliver(self._take_review, result)
            if not self.REPLAYS:
                return
            if session.logged:
                calls = session.logged.each(task.reporter(self._take_progress))
                task.deliver(self._take_replay, replay(calls, old, new, len(session.logged.sessions)))
            elif recent:
                task.deliver(self._take_replay, replay_recent(recent, old, new))

        task.start(work)

    def _take_review(self, result: Change) -> None:
        self.review, self._body = (
            result if self.session.has_plugin else views.without_the_plugin(result),
            None,
        )

    def _take_progress(self, share: float) -> None:
        self._progress = f"replaying your calls: {share:.0%}"

    def _take_replay(self, replayed: Replay) -> None:
        self._replayed, self._progress, self._body = replayed, "", None

    def on_unmount(self) -> None:
        self._prover.cancel()

    def fix_hint(self, lifts: Sequence[Finding]) -> str:
        """How to mend the rules that lift a deny."""
        raise NotImplementedError

    def tables(self) -> list[Table]:
        if self.review is None:
            return [say("Still looking for risks…", "hold"), self._changes] if self.proof else [self._changes]
        if self._body is None:
            how = f"{self.editor.keymap[Action.CYCLE]} unfolds"
            self._body = views.body_tables(
                self.review, self._replayed, self.fix_hint, how, unfolded=self.is_unfolded
            )
        return self._body

    @property
    def caption(self) -> str:
        """What the pane shows, where that is not plain."""
        return ""

    def redraw(self) -> None:
        self.verdict.show(self._pinned())
        self.column.show(self._raw or self.tables())
        set_titles(self.column, self.caption, self._progress or views.sizes(self._diff))
        if not self.is_typing and self.focused is not self.column:
            self.set_focus(self.column)

    def _fold(self) -> None:
        self.is_unfolded, self._body = not self.is_unfolded, None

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
            Action.CYCLE: self._fold,
            Action.BACK: self.go_back,
            Action.QUIT: self.go_back,
        }


def _lined_up(tables: Sequence[Table]) -> list[Table]:
    """With one width for the words that lead their rows."""
    width = max((len(row[0].text) for table in tables for row in table.rows if row[1:]), default=0)

    def padded(row: Row) -> Row:
        return [row[0]._replace(text=row[0].text.ljust(width)), *row[1:]] if row[1:] else row

    return [table._replace(rows=list(map(padded, table.rows))) for table in tables]


def notice(word: str, role: str, text: str) -> Table:
    return Table("", [[Cell(word, role), Cell(text)]])
