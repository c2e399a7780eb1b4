"""What the agent may do under the draft: a grid with a cursor."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import takewhile
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from textual import events
from textual.strip import Strip

from armor_tui.acts.act import Kind, Place
from armor_tui.base.errors import Refusal
from armor_tui.base.text import count
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, RuleSet
from armor_tui.ui.background import Background
from armor_tui.ui.keys import Action, Handlers
from armor_tui.ui.layout import fit, row_width, wrap
from armor_tui.ui.tabs.tab_list import TabList
from armor_tui.ui.widgets.lines import draw, set_titles
from armor_tui.views.table import Cell, Table

# The rest is imported when the tab is first shown, so that the first frame does not wait for it.
if TYPE_CHECKING:
    from armor_tui.analysis.access import Access, ActCell
    from armor_tui.analysis.access.unasked import Unasked
    from armor_tui.views.access import Piece

_NEXT_EFFECT = {Effect.ALLOW: Effect.HOLD, Effect.HOLD: Effect.DENY, Effect.DENY: Effect.ALLOW}
_PLUGIN_ONLY = "This is what armor's hook would do. Only the plugin is enforcing, and it knows no acts."
_BORDERS = 2


class _HasTabs(Protocol):
    rules: TabList[Any]

    async def show_tab(self, tab: TabList[Any]) -> None: ...


class _Cycling(NamedTuple):
    """Each press on one cell starts again from the same rules, so that going round leaves no trace."""

    act_cell: "ActCell"
    origin: RuleSet
    result: RuleSet


class _Position(NamedTuple):
    y: int
    x: int
    width: int
    act_cell: "ActCell"


class AccessGrid(TabList[None]):
    NAME = "Access"
    HINTS = (
        (Action.CYCLE, "Change the verdict"),
        (Action.ACCEPT, "Go to the rule"),
        Action.REVIEW,
        Action.UNDO,
        Action.TRY,
    )
    IS_SPACED = False
    _access: "Access | None" = None
    _hits: "Counter[ActCell] | None" = None
    _unasked: "list[Unasked] | None" = None
    # Until then the cursor goes to the worst that runs.
    _has_moved = False
    _asked_for: Policies | None = None
    _counted: object = None
    _cycling: _Cycling | None = None
    _lines: "tuple[list[Piece], ...]" = ()

    @cached_property
    def act_cell(self) -> "ActCell":
        from armor_tui.analysis.access import ActCell

        return ActCell(Kind.WRITE, Place.HOME)

    @cached_property
    def _surveyor(self) -> Background:
        return self.editor.background()

    @cached_property
    def _counter(self) -> Background:
        return self.editor.background()

    def redraw(self) -> None:
        self._survey()
        self._count()
        self._lay_out()

    def _survey(self) -> None:
        from armor_tui.analysis.access import access_of
        from armor_tui.analysis.access.unasked import unasked

        if (drafted := self.session.drafted) != self._asked_for:
            self._asked_for, task = drafted, self._surveyor

            def work() -> None:
                task.deliver(setattr, self, "_access", access_of(drafted, task.reporter()))
                task.deliver(self._take_unasked, unasked(drafted, partial(task.reporter(), 0)))

            task.start(work)

    def _take_unasked(self, found: "list[Unasked]") -> None:
        if self._unasked is None and found and not self._has_moved:
            self.act_cell = found[0].cell
        self._unasked = found

    def _count(self) -> None:
        from armor_tui.analysis.access.hits import hits_of

        session, task = self.session, self._counter
        logged, machine = session.logged, session.drafted.machine
        if (source := logged or session.activity.lines) == self._counted or not source:
            return
        self._counted, entries = source, session.activity.made

        def work() -> None:
            own = ((entry.call, 1) for entry in takewhile(lambda _: not task.is_cancelled(), entries))
            calls = logged.each(task.reporter()) if logged else own
            task.deliver(setattr, self, "_hits", hits_of(calls, machine))

        task.start(work)

    @property
    def _current(self) -> "Access | None":
        return self._access if self._access and self._access.rules is self.session.drafted.rules else None

    @property
    def _enforced(self) -> "frozenset[ActCell]":
        from armor_tui.views.access import enforced_cells

        return enforced_cells(self._access) if self._access and self.editor.state.sandboxed else frozenset()

    def _lay_out(self) -> None:
        from armor_tui.views.access import (
            Piece,
            caveats,
            enforced_note,
            grid_lines,
            legend,
            outside_in_words,
            worst_in_words,
        )

        title = f"Access · {outside_in_words(self._access)}" if self._access else "Access"
        width, is_roomy = max(self.size.width - 1, 20), not self.screen.has_class("narrow")
        if access := self._access:
            enforced = self._enforced
            worst = worst_in_words(self._unasked) if self._unasked is not None else [Cell("…", "muted")]
            *lead, last = Cell(" "), *worst
            lines = [[Piece([*lead, fit(last, width - row_width(lead))])], *([[]] if is_roomy else [])]
            lines += grid_lines(access, width, spaced=is_roomy, enforced=enforced)
            notes = [*enforced_note(enforced, self.editor.state.sandboxed), *caveats(access)]
            if self.session.enforcer != ARMOR:
                notes.append(Cell(_PLUGIN_ONLY, "hold"))
            if is_roomy and notes:
                lines.append([])
        else:
            lines, notes = [], [Cell("Working it out…", "muted")]
        lines += ([Piece([Cell(f" {text}", note.role)])] for note in notes for text in wrap(note.text, width))
        if not self._current:
            title += " · updating…"
        set_titles(self, title, legend(access) if access else "")
        self._lines = tuple(lines)
        self.styles.height, self.styles.max_height = len(lines) + _BORDERS, "80%"
        self.set_length(len(lines))

    def on_resize(self) -> None:
        self._lay_out()

    def render_line(self, y: int) -> Strip:
        at = y + self.scroll_offset.y
        row: list[Cell] = []
        for piece in self._lines[at] if at < len(self._lines) else ():
            if piece.act_cell == self.act_cell:
                # Reversed, so that the cursor shows without colours too.
                role = f"{piece.cells[1].role} badge"
                row += [Cell("▌", "accent"), *(cell._replace(role=role) for cell in piece.cells[1:])]
            else:
                row += piece.cells
        return draw(row, self.width, self.themed.role_styles, self.rich_style)

    @property
    def detail_title(self) -> str:
        hits = "" if self._hits is None else f" · in {count(self._hits[self.act_cell], 'past call')}"
        return self.act_cell.words.capitalize() + hits

    def detail(self) -> list[Table]:
        from armor_tui.views.access_cell import cell_tables

        if self._access is None:
            return []
        return cell_tables(
            self.session.drafted, self._access, self.act_cell, self._enforced, self._unasked or ()
        )

    def _positions(self) -> Iterator[_Position]:
        for y, line in enumerate(self._lines):
            x = 0
            for piece in line:
                if piece.act_cell:
                    yield _Position(y, x, piece.width, piece.act_cell)
                x += piece.width

    def _put(self, to: _Position) -> None:
        self.act_cell, self._has_moved = to.act_cell, True
        if not self.scroll_offset.y <= to.y < self.scroll_offset.y + self.height:
            self.go_to(to.y - 2)
        self.post_message(self.Selected())

    def _move(self, across: int, down: int) -> None:
        positions = list(self._positions())
        if here := next((each for each in positions if each.act_cell == self.act_cell), None):
            ahead = [
                each
                for each in positions
                if (each.y - here.y) * down > 0 or (each.y == here.y and (each.x - here.x) * across > 0)
            ]
            self._put(
                min(
                    ahead,
                    key=lambda each: (abs(each.y - here.y - down), abs(each.x - here.x)),
                    default=here,
                )
            )

    def step(self, lines: int) -> None:
        self._move(0, lines)

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()
        if (offset := event.get_content_offset(self)) is not None:
            for each in self._positions():
                if each.y == offset.y + self.scroll_offset.y and 0 <= offset.x - each.x <= each.width:
                    self._put(each)

    def _now(self) -> "Access":
        """For a key that was typed ahead of the grid. Rules that it has placed before cost little."""
        from armor_tui.analysis.access import access_of

        self._access, self._has_moved = access_of(self.session.drafted), True
        return self._access

    def _cycle(self) -> None:
        from armor_tui.analysis.access.set_cell import with_verdict
        from armor_tui.views.access_cell import exceptions_in_words

        self.session.rules.require_editable()
        drafted, act_cell, last = self.session.drafted, self.act_cell, self._cycling
        origin = (
            last.origin
            if last and (last.act_cell, last.result) == (act_cell, drafted.rules)
            else drafted.rules
        )
        effect = _NEXT_EFFECT[self._now().cells[act_cell].decision]
        self.session.rules.edit(with_verdict(drafted._replace(rules=origin), act_cell, effect))
        self._cycling = _Cycling(act_cell, origin, self.session.drafted.rules)
        if (cell := self._now().cells[act_cell]).looser:
            self.editor.say(
                f"Drafted, but {exceptions_in_words(cell._replace(exceptions=tuple(cell.looser)))}."
            )

    async def _go_to_rule(self) -> None:
        cell = self._now().cells[self.act_cell]
        if (rule := cell.rule or next(iter(cell.exceptions), None)) is None:
            raise Refusal(f"No rule decides this. {self.editor.keymap[Action.CYCLE]} drafts one.")
        screen = cast(_HasTabs, self.screen)
        await screen.show_tab(screen.rules)
        screen.rules.redraw()
        screen.rules.select(rule)

    def _copy(self) -> None:
        lines = ("".join(cell.text for piece in line for cell in piece.cells) for line in self._lines)
        self.editor.copy("\n".join(line.rstrip() for line in lines), "Copied the grid.")

    def actions(self) -> Handlers:
        return super().actions() | {
            Action.LEFT: partial(self._move, -1, 0),
            Action.RIGHT: partial(self._move, 1, 0),
            Action.CYCLE: self._cycle,
            Action.ACCEPT: self._go_to_rule,
            Action.COPY: self._copy,
            Action.FILTER: partial(self.editor.say, "The grid has no filter. The Rules tab has one."),
        }
