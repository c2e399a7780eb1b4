"""The grid of what the agent may do, and all about one of its cells."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from os.path import basename
from typing import NamedTuple

from armor_tui.acts.act import FOLDERS, NETWORK, PLACES, Kind, Place
from armor_tui.acts.danger import danger
from armor_tui.analysis.access import Access, AccessCell, ActCell
from armor_tui.analysis.access.grid import effect_of
from armor_tui.analysis.access.placing import as_here_and_now, model_of
from armor_tui.analysis.access.unasked import Unasked
from armor_tui.analysis.cells import GRID_CELLS
from armor_tui.analysis.examples.at_cell import calls_at
from armor_tui.analysis.proof.scenarios import beside
from armor_tui.base.text import count
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.judging.reasons import PAST
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.act_wording import KIND_WORDS, act_in_words
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.tools import SHELL
from armor_tui.views.calls import rule_number, rule_words, short_call
from armor_tui.views.table import Cell, Row, Table, effect_cell, say

_BLOCKS = (
    (
        (Kind.READ, Kind.USE, Kind.WRITE, Kind.DELETE, Kind.RUN),
        (*FOLDERS, Place.SECRETS, Place.CONTROLS, Place.UNKNOWN),
    ),
    ((Kind.FETCH, Kind.SEND), (*NETWORK, None, None, None, Place.UNKNOWN)),
)
_LABEL_WIDTH = len(" fetching")
_WIDEST_COLUMN = 16
_MOST_RULES = 300
_SECOND_ACT = "This is a second act: the file's own folder is judged too, and the stricter verdict stands."
_USING = "Handing a secret to a program, as --env-file does. A rule about reading covers it."
_MEANINGS = {
    Place.SECRETS: f"Keys, credentials and .env files. {_SECOND_ACT}",
    Place.CONTROLS: f"Files that make programs run code, such as .git/ and .bashrc. {_SECOND_ACT}",
    Place.HOME: "Your home folder, less the project.",
    Place.SYSTEM: "Any path outside the project, temp and your home folder.",
    Place.SERVICE: "Where a tool is pointed already: a git remote, a cluster, a cloud account.",
    Place.UNKNOWN: "A path or host that is only known at run time.",
}

_ENFORCED_MARK = "▪"
# What the sandbox leaves open in a cell that it enforces.
_SANDBOX_LEAVES = {
    (Kind.READ, Place.HOME): "Unless a rule denies them, dot-folders and programs on PATH can still be read.",
    (
        Kind.READ,
        Place.SYSTEM,
    ): "The system's programs and, unless a rule denies them, its settings can still be read.",
    (Kind.READ, Place.SECRETS): "A secret that git tracks is not hidden.",
    (
        Kind.USE,
        Place.SECRETS,
    ): "A secret that git tracks is not hidden, and git and the like get their credentials.",
    (Kind.WRITE, Place.HOME): "Unless a rule denies them, package managers' caches can still be written.",
    (
        Kind.DELETE,
        Place.HOME,
    ): "Unless a rule denies writing them, package managers' caches can still be deleted.",
    (Kind.WRITE, Place.SECRETS): "A new secret can still be made in a writable folder.",
    (Kind.WRITE, Place.CONTROLS): "A new control can still be made in a writable folder.",
}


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
    text = f"{_ENFORCED_MARK} The sandbox enforces it too, on code run by {', '.join(agents)}."
    return [Cell(text, "muted")] if enforced else []


def _sandbox_table(act_cell: ActCell) -> Table:
    leaves = _SANDBOX_LEAVES.get((act_cell.kind, act_cell.place), "") if act_cell.place else ""
    return say(
        f"{_ENFORCED_MARK} The sandbox closes this to the code that a call runs. {leaves}".strip(), "muted"
    )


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
    return [word, Cell(_ENFORCED_MARK, "muted")] if cell.act_cell in enforced else [word]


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
        numbers = " ".join(_number(access, rule).text for rule in rules[:5])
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


def _rule_row(access: Access, rule: Rule | None) -> Row:
    origin = access.origins.get(rule) if rule else None
    where = f"  in {origin.path}" if origin else ""
    if origin and origin.is_gone:
        where += ", as it was trusted"
    return [effect_cell(effect_of(rule)), _number(access, rule), Cell(rule_words(rule) + where)]


def _number(access: Access, rule: Rule | None) -> Cell:
    origin = access.origins.get(rule) if rule else None
    return Cell(f"shared #{origin.number}", "muted") if origin else rule_number(access.rules, rule)


def _way_rows(access: Access, cell: AccessCell) -> Iterator[Row]:
    for effect, group in groupby(
        sorted(cell.other_ways, key=lambda way: effect_of(way[1]).strictness), lambda way: effect_of(way[1])
    ):
        ways, rules = zip(*group, strict=True)
        names = ", ".join("the shell" if way == SHELL else way for way in ways)
        numbers = " ".join(dict.fromkeys(_number(access, rule).text for rule in rules if rule))
        yield [effect_cell(effect), Cell(""), Cell(f"all of it with {names}  {numbers}".strip())]


def exceptions_in_words(cell: AccessCell) -> str:
    effects = sorted((rule.effect for rule in cell.exceptions), key=lambda effect: effect.strictness)
    parts = []
    for effect in dict.fromkeys(effects):
        times = effects.count(effect)
        singular = "denies" if effect is Effect.DENY else f"{effect}s"
        parts.append(f"{count(times, 'rule')} {singular if times == 1 else effect} part")
    return " and ".join(parts)


def cell_tables(
    policies: Policies,
    access: Access,
    act_cell: ActCell,
    enforced: Collection[ActCell] = (),
    running: Sequence[Unasked] = (),
) -> list[Table]:
    """What runs comes first, the worst on top."""
    if access.fault:
        return [say(access.fault, "deny")]
    cell = access.cells[act_cell]
    numbers = {rule.id: f"#{at}" for rule, at in access.rules.positions.items()}
    runs: list[Row] = [
        [
            Cell("RUNS", "allow"),
            Cell(numbers.get(each.rule_id or "", ""), "muted"),
            Cell(example_text(each.call)),
        ]
        for each in running
        if each.cell == act_cell
    ]
    here = as_here_and_now(policies._replace(rules=access.rules))
    anywhere = beside(Policies(here, machine=model_of(policies.machine)), access.files)
    verdicts = ((decide(anywhere, call).decision, call) for call in calls_at(act_cell))
    examples: list[Row] = [
        [effect_cell(decision), Cell("e.g.", "muted"), Cell(short_call(call))]
        for decision, call in verdicts
        if decision is not Effect.ALLOW or not runs
    ]
    narrower = sorted(cell.exceptions, key=lambda rule: rule.effect.strictness)
    heading = [[Cell(f"But {exceptions_in_words(cell)}:", "accent")]] if narrower else []
    return [
        Table(
            "",
            [
                *runs,
                _rule_row(access, cell.rule),
                *_way_rows(access, cell),
                *examples,
                *heading,
                *_listed(access, narrower),
            ],
        ),
        *([_sandbox_table(act_cell)] if act_cell in enforced else []),
        *([say(_USING, "muted")] if act_cell.kind is Kind.USE else []),
        *([say(_MEANINGS[act_cell.place], "muted")] if act_cell.place in _MEANINGS else []),
        unplaced_table(access),
    ]


def _listed(access: Access, rules: Sequence[Rule]) -> list[Row]:
    rows = [_rule_row(access, rule) for rule in rules[:_MOST_RULES]]
    if len(rules) > _MOST_RULES:
        rows.append([Cell(f"⋯ {len(rules) - _MOST_RULES:,} more", "muted")])
    return rows


def unplaced_table(access: Access) -> Table:
    return Table("Not placed, so they may have a say in any cell", _listed(access, access.unplaced))
