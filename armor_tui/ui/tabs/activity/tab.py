"""What the agents did, by session. The list is made in a worker, so that no key waits for a long log."""

import time
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import cast

from armor_tui.agents.journal import Journal
from armor_tui.base.errors import Refusal
from armor_tui.base.text import count
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls.decided import AgentSession, Decided
from armor_tui.storage.paths import short_path
from armor_tui.ui.background import Background
from armor_tui.ui.editor import DraftRule, TryCall
from armor_tui.ui.keys import Action, Handlers
from armor_tui.ui.layout import GAP, fit, row_width
from armor_tui.ui.tabs.tab_list import TabList
from armor_tui.ui.widgets.lines import set_titles
from armor_tui.views import activity
from armor_tui.views.activity import Told
from armor_tui.views.calls import call_table
from armor_tui.views.table import Cell, Row, Table, say
from armor_tui.views.trace import past_tables
from armor_tui.workflow.concerns import Concern

Item = Told | Concern | Decided
# An answer at an agent's own prompt changes no file that is watched.
_LOOK_AGAIN_SECONDS = 2
_WIDEST_NAME, _WIDEST_ENDING, _LEAST_CALL = 16, 21, 16


class ActivityList(TabList[Item]):
    NAME = "Activity"
    HINTS = (
        (Action.CYCLE, "Fold"),
        (Action.TRY, "Try it"),
        (Action.ADD, "Draft a rule"),
        Action.FILTER,
        Action.TRACE,
    )
    IS_SPACED = False
    DETAIL_SHARE = 0.5
    _asked: object = None
    _sessions: Sequence[Told] | None = None
    _sums: tuple[Told, Table | None] | None = None

    def __init__(self) -> None:
        super().__init__()
        # Those that a person has folded or unfolded. Of the rest, only the first is open.
        self._is_open: dict[AgentSession, bool] = {}
        self._unfolded: set[AgentSession] = set()
        self._name_width = self._agent_width = 0

    @cached_property
    def _journal(self) -> Journal:
        return Journal(self.session.context.paths)

    @cached_property
    def _lister(self) -> Background:
        return self.editor.background()

    @cached_property
    def _summer(self) -> Background:
        return self.editor.background()

    def on_mount(self) -> None:
        self.set_interval(_LOOK_AGAIN_SECONDS, self._look_again)

    def _look_again(self) -> None:
        if self.region.height and self._sessions and any(told.counts["waiting"] for told in self._sessions):
            self._asked = None
            self.editor.perform_soon(self.redraw)

    def redraw(self) -> None:
        log = self.session.activity
        minute = time.time() // 60
        asked = log, log.lines, self.wanted, dict(self._is_open), self.session.held, minute
        if asked != self._asked and not self.session.is_reading_the_log:
            self._asked = asked
            self._lister.start(partial(self._list, self.wanted, dict(self._is_open)))
        sessions = count(len(self._sessions), "session") if self._sessions else ""
        set_titles(self, "Activity", " · ".join(filter(None, (self.wanted and f"/{self.wanted}", sessions))))

    def _list(self, wanted: str, is_open: dict[AgentSession, bool]) -> None:
        pause = partial(self._lister.reporter(), 0)
        sessions = list(activity.sifted(self._journal.sessions(self.session.activity, pause), wanted, pause))
        # The editor's own project comes first in a person's mind, and in it what is worth a look today.
        here = [told for told in sessions if told.project == self.session.root] or sessions
        worrying = (told for told in here if told.concerns and activity.is_today(told.calls[-1].time))
        first = next(worrying, here[0] if here else None)
        unfolded = {
            told.session for told in sessions if is_open.get(told.session, told is first or bool(wanted))
        }
        items: list[Item] = []
        for told in sessions:
            items += [told, *told.in_order()] if told.session in unfolded else [told]
        self._lister.deliver(self._take, sessions, unfolded, items, items.index(first) if first else 0)

    def _take(
        self, sessions: Sequence[Told], unfolded: set[AgentSession], items: list[Item], start: int
    ) -> None:
        is_first = self._sessions is None
        self._sessions, self._unfolded = sessions, unfolded
        self._name_width = min(max((len(told.name) for told in sessions), default=0), _WIDEST_NAME)
        self._agent_width = min(max((len(told.agent) for told in sessions), default=0), _WIDEST_NAME)
        self.show(items, start if is_first else None)

    def sift(self, items: Sequence[Item]) -> Sequence[Item]:
        """The worker has done it."""
        return items

    def identity(self, item: Item) -> object:
        return item.session if isinstance(item, Told) else item

    def row(self, item: Item, index: int, width: int) -> Row:
        if isinstance(item, Told):
            return self._session_row(item, width)
        if isinstance(item, Concern):
            lead = [Cell("  ! ", "deny"), Cell(activity.clock_time(item.decided.time), "muted"), GAP]
            return [*lead, fit(Cell(item.words, "deny"), width - row_width(lead))]
        lead = [Cell(f"    {activity.clock_time(item.time)}", "muted"), GAP]
        summary, room = (
            Cell(activity.summary_of(item)),
            width - row_width(lead) - _WIDEST_ENDING - len(GAP.text),
        )
        # Where there is room, the call itself stands in a column beside its words.
        column = max(row_width([summary, GAP]), room * 2 // 5)
        is_roomy = room - column >= _LEAST_CALL and not self.screen.has_class("narrow")
        words = [fit(summary, column if is_roomy else room)]
        words += [fit(Cell(activity.call_words(item), "muted"), room - column)] if is_roomy else []
        return [*lead, *words, GAP, activity.ending_cell(item)]

    def _session_row(self, told: Told, width: int) -> Row:
        mark = Cell("▾ " if told.session in self._unfolded else "▸ ", "accent")
        names = [
            fit(Cell(told.name, "strong"), self._name_width),
            GAP,
            fit(Cell(told.agent), self._agent_width),
            GAP,
        ]
        lead = [mark, *names, fit(Cell(activity.when(told), "muted"), len("Dec 31–09:12"))]
        flag = [Cell(f"! {len(told.concerns)}", "deny")] if told.concerns else []
        counts = [cell for each in activity.count_cells(told) for cell in (Cell(" "), each, Cell(" "))]
        while counts and row_width([*lead, *counts, *flag]) > width:
            counts = counts[3:]
        return [*lead, *counts, fit(Cell(""), width - row_width([*lead, *counts, *flag])), *flag]

    def when_empty(self) -> list[Table]:
        if self._sessions is None:
            return [say("Reading the log…", "muted")]
        if self.wanted:
            return [
                say(
                    "Nothing matches. Try an agent, a project, a path, or an outcome such as refused.",
                    "muted",
                )
            ]
        return [
            say(
                f"No calls yet. {self.editor.keymap[Action.INSTALL]} installs the hook that logs them.",
                "muted",
            )
        ]

    @property
    def detail_title(self) -> str:
        return f"Session {self.selected.session.id[:8]}" if isinstance(self.selected, Told) else "Why"

    def detail(self) -> list[Table]:
        if (item := self.selected) is None:
            return []
        if isinstance(item, Told):
            heading = Table("", [[activity.worry_cell(item), Cell(short_path(Path(item.project)), "muted")]])
            return [heading, self._sums_of(item) or say("Summing up…", "muted")]
        decided = item.decided if isinstance(item, Concern) else item
        call, with_plugin = decided.call, self.session.has_plugin
        why = past_tables(
            self.session.active, call, decided.decision, decided.reason, with_plugin=with_plugin
        )
        said = Table("", [[activity.ending_cell(decided), Cell(activity.call_words(decided), "strong")]])
        return [
            *([say(item.words, "deny")] if isinstance(item, Concern) else []),
            said,
            *why,
            call_table(call, "", "The call"),
        ]

    def _sums_of(self, told: Told) -> Table | None:
        if self._sums is None or self._sums[0] is not told:
            # The sums of a moment ago serve until the new ones are there.
            is_same = self._sums and self._sums[0].session is told.session
            self._sums, task = (told, self._sums[1] if self._sums and is_same else None), self._summer
            task.start(
                lambda: task.deliver(
                    setattr, self, "_sums", (told, activity.sums_table(told, partial(task.reporter(), 0)))
                )
            )
        return self._sums[1]

    def _chosen_call(self) -> Decided:
        if isinstance(item := self.chosen(), Told):
            raise Refusal("Select one of the session's calls first.")
        return item.decided if isinstance(item, Concern) else item

    def _fold(self) -> None:
        """From any of a session's rows."""
        self.chosen()
        at = next(at for at in range(self.cursor, -1, -1) if isinstance(self.items[at], Told))
        self.step(at - self.cursor)
        session = cast(Told, self.items[at]).session
        self._is_open[session] = not self._is_open.get(session, session in self._unfolded)

    async def _show_full_trace(self) -> None:
        from armor_tui.ui.dialogs.full_trace import show_full_trace

        await show_full_trace(self.session, self.session.active, self._chosen_call().call, ARMOR)

    async def _try(self) -> None:
        is_a_call = isinstance(self.selected, Concern | Decided)
        await self.editor.send(TryCall(self._chosen_call().call if is_a_call else None))

    async def _draft_rule(self) -> None:
        from armor_tui.ui.actions.allowing import let_through

        if (decided := self._chosen_call()).decision is Effect.ALLOW:
            await self.editor.send(DraftRule(decided.call))
        else:
            await let_through(self.editor, decided.call)

    def actions(self) -> Handlers:
        return super().actions() | {
            Action.TRY: self._try,
            Action.CYCLE: self._fold,
            Action.ACCEPT: self._fold if isinstance(self.selected, Told) else self._try,
            Action.TRACE: self._show_full_trace,
            Action.ADD: self._draft_rule,
        }
