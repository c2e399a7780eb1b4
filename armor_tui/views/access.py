"""The grid of what the agent may do."""

from collections.abc import Collection, Sequence
from os.path import basename
from typing import NamedTuple

from armor_tui.acts.act import FOLDERS, NETWORK, PLACES, Kind, Place
from armor_tui.acts.danger import danger
from armor_tui.analysis.access import Access, AccessCell, ActCell
from armor_tui.analysis.access.grid import effect_of
from armor_tui.analysis.access.unasked import Unasked
from armor_tui.analysis.cells import GRID_CELLS
from armor_tui.base.text import count
from armor_tui.policy.judging.reasons import PAST
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.rules.act_wording import KIND_WORDS, act_in_words
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.views.calls import rule_number
from armor_tui.views.table import Cell, Row

_BLOCKS = (
    (
        (Kind.READ, Kind.USE, Kind.WRITE, Kind.DELETE, Kind.RUN),
        (*FOLDERS, Place.SECRETS, Place.CONTROLS, Place.UNKNOWN),
    ),
    ((Kind.FETCH, Kind.SEND), (*NETWORK, None, None, None, Place.UNKNOWN)),
)
_LABEL_WIDTH = len(" fetching")
_WIDEST_COLUMN = 16

ENFORCED_MARK = "▪"


class Piece(NamedTuple):
    """A stretch of a line of the grid, and the cell that it shows, if any."""

    cells: Row
    act_cell: ActCell | None = None

    @property
    def width(self) -> int:
        return sum(len(cell.text) for cell in self.cells)


def enforced_cells(access: Access) -> frozenset[ActCell]:
    """The cells that the sandbox closes to a process. It knows only reading and writing of files."""

    def is_closed(kind: Kind, place: Place) -> bool:
        cell = access.cells.get(ActCell(kind, place))
        return cell is not None and cell.decision is not Effect.ALLOW

    if access.fault:
        return frozenset()
    found = [ActCell(Kind.READ, place) for place in FOLDERS if is_closed(Kind.READ, place)]
    # To a process, using a secret and reading it are the same.
    if is_closed(Kind.READ, Place.SECRETS) and is_closed(Kind.USE, Place.SECRETS):
        found += [ActCell(Kind.READ, Place.SECRETS), ActCell(Kind.USE, Place.SECRETS)]
    for place in (*FOLDERS, Place.SECRETS, Place.CONTROLS):
        # Whatever may write in a place may delete there.
        if is_closed(Kind.WRITE, place):
            found += (ActCell(kind, place) for kind in (Kind.WRITE, Kind.DELETE) if is_closed(kind, place))
    return frozenset(found)


def enforced_note(enforced: Collection[ActCell], agents: Sequence[str]) -> list[Cell]:
    text = f"{ENFORCED_MARK} The sandbox enforces it too, on code run by {', '.join(agents)}."
    return [Cell(text, "muted")] if enforced else []


def word_of(access: Access, cell: AccessCell) -> Cell:
    """SOME, where a part of a closed cell is allowed, or may be."""
    if cell.decision is not Effect.ALLOW:
        last = access.rules.positions.get(cell.rule, 0) if cell.rule else 0
        unplaced = (rule for rule in access.unplaced if not 0 < last < access.rules.positions.get(rule, 0))
        rules = (*cell.exceptions, *(rule for _, rule in cell.ways), *unplaced)
        if any(effect_of(rule) is Effect.ALLOW for rule in rules):
            return Cell("SOME", "accent")
    return Cell(cell.decision.upper(), cell.decision.value)


def _verdict(access: Access, cell: AccessCell, enforced: Collection[ActCell] = ()) -> Row:
    word = word_of(access, cell)
    if _has_exceptions(cell):
        return [word, Cell("*", "strong")]
    return [word, Cell(ENFORCED_MARK, "muted")] if cell.act_cell in enforced else [word]


def _has_exceptions(cell: AccessCell) -> bool:
    return cell.decision is Effect.ALLOW and bool(cell.exceptions or cell.other_ways)


def _padded(cells: Row, width: int, act_cell: ActCell | None = None) -> list[Piece]:
    piece = Piece([Cell(" "), *cells], act_cell)
    return [piece, Piece([Cell(" " * (width - piece.width))])]


def _columns(width: int) -> list[int]:
    needs = [
        1 + max(len("ALLOW*"), *(len(places[at] or "") for _, places in _BLOCKS))
        for at in range(len(_BLOCKS[0][1]))
    ]
    for _ in range(width - _LABEL_WIDTH - sum(needs)):
        if min(needs) < _WIDEST_COLUMN:
            needs[needs.index(min(needs))] += 1
    return needs


def grid_lines(
    access: Access, width: int, *, spaced: bool = False, enforced: Collection[ActCell] = ()
) -> list[list[Piece]]:
    columns = _columns(width)
    label = _LABEL_WIDTH + min(max(width - _LABEL_WIDTH - sum(columns), 0), 4)
    outside = " outside the project ".center(sum(columns[1:4]) - 4, "─")
    lines = [[Piece([Cell(f"{' ' * (label + columns[0])} ╭{outside}╮", "muted")])]]
    for kinds, places in _BLOCKS:
        heads = (
            _padded([Cell(place or "", "muted")], size) for place, size in zip(places, columns, strict=True)
        )
        lines.append([*_padded([], label), *(piece for head in heads for piece in head)])
        for kind in kinds:
            lines.append(_padded([Cell(KIND_WORDS[kind], "strong")], label))
            for place, size in zip(places, columns, strict=True):
                cell = access.cells.get(ActCell(kind, place))
                lines[-1] += (
                    _padded(_verdict(access, cell, enforced), size, cell.act_cell)
                    if cell
                    else _padded([], size)
                )
        if spaced:
            lines.append([])
    return [*lines, *_placeless(access, width)]


def _placeless(access: Access, width: int) -> list[list[Piece]]:
    """The kinds of act that have no place: on one line if they fit, and otherwise two to a line."""
    act_cells = [act_cell for act_cell in GRID_CELLS if act_cell.kind not in PLACES]
    for per_line, gap in ((4, 4), (4, 1), (2, 4)):
        rows = [act_cells[at : at + per_line] for at in range(0, len(act_cells), per_line)]
        lines: list[list[Piece]] = [[] for _ in rows]
        for column in zip(*rows, strict=True):
            verdicts = [_verdict(access, access.cells[act_cell]) for act_cell in column]
            for line, act_cell, verdict in zip(lines, column, verdicts, strict=True):
                line += _padded([Cell(act_cell.words, "strong")], 1 + max(len(each.words) for each in column))
                line += _padded(verdict, 1 + gap + max(Piece(each).width for each in verdicts), act_cell)
        if sum(piece.width for piece in lines[0]) - gap <= width:
            break
    return lines


def outside_in_words(access: Access) -> str:
    """Whether the agent may write outside the project, in one line."""
    cells = [access.cells[ActCell(Kind.WRITE, place)] for place in (*FOLDERS[1:], Place.UNKNOWN)]
    rest = [cell for cell in cells if cell.decision is not Effect.ALLOW]
    if not rest:
        return "writing outside the project: allowed"
    free = " and ".join(str(cell.act_cell.place) for cell in cells if cell not in rest)
    verdict = " or ".join(dict.fromkeys(PAST[cell.decision] for cell in rest))
    allows = {rule for cell in rest for rule in cell.exceptions if rule.effect is Effect.ALLOW}
    allows.update(rule for rule in access.unplaced if rule.effect is Effect.ALLOW)
    if allows:
        return f"writing outside the project: allowed in part, by {count(len(allows), 'rule')}"
    if any(effect_of(rule) is Effect.ALLOW for cell in rest for _, rule in cell.ways):
        return "writing outside the project: allowed with some tools"
    if free:
        return f"writing outside the project: allowed in {free}, else {verdict}"
    return f"writing outside the project: {verdict}"


def legend(access: Access) -> str:
    cells = access.cells.values()
    parts = {
        "SOME: part of it runs unasked": any(word_of(access, cell).text == "SOME" for cell in cells),
        "* with exceptions": any(map(_has_exceptions, cells)),
    }
    return " · ".join(part for part, is_used in parts.items() if is_used)


def unasked_words(found: Unasked) -> str:
    words = act_in_words(HasAct(found.cell.kind, (found.part,))) if found.part else found.cell.words
    return f"{words}: {example_text(found.call, 60)}"


def worst_in_words(found: Sequence[Unasked]) -> Row:
    """The answer to "what is the worst thing that runs without asking me?"."""
    if not found:
        return [Cell("No call that was tried runs unasked.", "strong")]
    is_grave = found[0].danger >= danger(Kind.DELETE, Place.PROJECT)
    return [Cell("Worst unasked: ", "strong"), Cell(unasked_words(found[0]), "deny" if is_grave else "")]


def caveats(access: Access) -> list[Cell]:
    """What the grid does not show."""
    if access.fault:
        return [Cell(f"Everything is denied, since the policy cannot be understood: {access.fault}", "deny")]
    found = []
    if rules := access.unplaced:
        numbers = " ".join(number_cell(access, rule).text for rule in rules[:5])
        if len(rules) > 5:
            numbers += " …"
        effects = " or ".join(dict.fromkeys(rule.effect for rule in rules))
        role = "hold" if "allow" in effects else "muted"
        found.append(
            Cell(f"Not placed: {count(len(rules), 'rule')} that may {effects} anywhere: {numbers}", role)
        )
    if access.is_of_a_shared_file:
        found.append(
            Cell("This file alone. Where no rule matches, each person's own policy decides.", "muted")
        )
    if access.files:
        names = ", ".join(f"{basename(file.path)} ({file.state})" for file in access.files)
        found.append(Cell(f"In this project, with {names}.", "muted"))
    if access.has_command_policies:
        found.append(Cell("Command Policies may tighten any of this in the shell.", "muted"))
    return found


def number_cell(access: Access, rule: Rule | None) -> Cell:
    origin = access.origins.get(rule) if rule else None
    return Cell(f"shared #{origin.number}", "muted") if origin else rule_number(access.rules, rule)
