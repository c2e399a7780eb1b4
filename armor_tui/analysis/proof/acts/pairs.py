"""Whether some act could have one rule as its first match before a change, and another after it."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from armor_tui.acts.act import Kind
from armor_tui.analysis.cells import ActCell, cells_of
from armor_tui.analysis.proof.acts.solver import (
    EVERY_CELL,
    ActSolver,
    Sketch,
    may_not_name,
    tentative_cells,
    wanted_by,
)
from armor_tui.analysis.proof.budget import Budget
from armor_tui.policy.judging.reading import kinds_of_tool
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet

_MOST_SKETCHES = 60


class Opening(NamedTuple):
    """The acts that a pair of rules might meet on."""

    certain: Sequence[Sketch] = ()
    tentative: Sequence[Sketch] = ()


def _above(rules: RuleSet, rule: Rule) -> list[Rule]:
    place = rules.positions.get(rule, len(rules.entries) + 1)
    return [each for each in rules.act_rules if rules.positions[each] < place]


def may_stop_counting(strict: Rule, loose: Rule) -> bool:
    """A deny or hold loosens a tentative act if it takes it from a rule that named it."""
    return strict.act is not None and loose.effect is not Effect.ALLOW and bool(tentative_cells(strict))


def _cells_that_stop_counting(strict: Rule, loose: Rule, above_loose: list[Rule]) -> list[ActCell]:
    cells = [cell for cell in tentative_cells(strict) if may_not_name(loose, cell)]
    if any(rule.effect.strictness < strict.effect.strictness for rule in above_loose):
        return cells
    # A rule for a whole command also meets its certain acts, which are then judged strictly enough.
    if loose.act is None or (loose.act.kind is None and not loose.act.places and not loose.act.is_by_command):
        return []
    is_whole = loose.act.kind is None and not loose.act.places
    return [cell for cell in cells if not is_whole or cell.kind is Kind.HARMLESS]


def find_opening(
    old: RuleSet, new: RuleSet, strict: Rule, loose: Rule, budget: Budget, tool: str | None = None
) -> Opening | None:
    """Returning None proves that no act is loosened by this pair. `tool` is for a call that is no shell line."""
    wanted, above_loose = wanted_by(strict, loose), _above(new, loose)
    if tool and any(each.condition.is_by_command or each.condition.on for each in wanted):
        return None
    solver = ActSolver(wanted, [*_above(old, strict), *above_loose], budget)
    if loose.effect.strictness < strict.effect.strictness:
        certain, tentative = cells_of(kinds_of_tool(tool)) if tool else EVERY_CELL, tentative_cells(strict)
    else:
        certain, tentative = [], _cells_that_stop_counting(strict, loose, above_loose)
    opening = Opening(
        *(list(islice(solver.sketches(cells), _MOST_SKETCHES)) for cells in (certain, tentative))
    )
    return opening if any(opening) else None
