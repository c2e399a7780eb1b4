"""All about one cell of Access: its rules, what runs there, and what the sandbox leaves open."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from armor_tui.acts.act import Kind, Place
from armor_tui.analysis.access import Access, AccessCell, ActCell
from armor_tui.analysis.access.grid import effect_of
from armor_tui.analysis.access.model import as_here_and_now, model_of
from armor_tui.analysis.access.unasked import Unasked
from armor_tui.analysis.examples.at_cell import calls_at
from armor_tui.analysis.proof.scenarios import beside
from armor_tui.base.text import count
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.tools import SHELL
from armor_tui.views.access import ENFORCED_MARK, number_cell
from armor_tui.views.calls import rule_words, short_call
from armor_tui.views.table import Cell, Row, Table, effect_cell, say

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


def _sandbox_table(act_cell: ActCell) -> Table:
    leaves = _SANDBOX_LEAVES.get((act_cell.kind, act_cell.place), "") if act_cell.place else ""
    return say(
        f"{ENFORCED_MARK} The sandbox closes this to the code that a call runs. {leaves}".strip(), "muted"
    )


def _rule_row(access: Access, rule: Rule | None) -> Row:
    origin = access.origins.get(rule) if rule else None
    where = f"  in {origin.path}" if origin else ""
    if origin and origin.is_gone:
        where += ", as it was trusted"
    return [effect_cell(effect_of(rule)), number_cell(access, rule), Cell(rule_words(rule) + where)]


def _way_rows(access: Access, cell: AccessCell) -> Iterator[Row]:
    for effect, group in groupby(
        sorted(cell.other_ways, key=lambda way: effect_of(way[1]).strictness), lambda way: effect_of(way[1])
    ):
        ways, rules = zip(*group, strict=True)
        names = ", ".join("the shell" if way == SHELL else way for way in ways)
        numbers = " ".join(dict.fromkeys(number_cell(access, rule).text for rule in rules if rule))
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
