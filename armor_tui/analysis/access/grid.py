"""Each cell's verdict, and the narrower rules that differ from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from armor_tui.acts.location import location_of
from armor_tui.acts.machine import Machine
from armor_tui.analysis.access.model import model_of
from armor_tui.analysis.access.naming import SharedOrigin, origins_of
from armor_tui.analysis.access.placing import placing_of
from armor_tui.analysis.cells import GRID_CELLS, ActCell
from armor_tui.analysis.proof.scenarios import beside, files_here, lists_of
from armor_tui.base.js import Json
from armor_tui.base.record import kept_with_it
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.conditions import PLACE_NAMES
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.rules.scopes import is_in_force
from armor_tui.policy.shared.model import Shared, TrustState
from armor_tui.policy.tools import ANY_TOOL, SHELL


def effect_of(rule: Rule | None) -> Effect:
    return rule.effect if rule else Effect.ALLOW


class AccessCell(NamedTuple):
    """What the policies say of one `ActCell`."""

    act_cell: ActCell
    # What such an act gets if no narrower rule catches it, and from which rule.
    decision: Effect
    rule: Rule | None = None
    # The rules that give part of it another verdict, in their order.
    exceptions: tuple[Rule, ...] = ()
    # For the shell and for each tool that can do it, the first rule to catch all such acts.
    ways: tuple[tuple[str, Rule | None], ...] = ()

    @property
    def looser(self) -> list[Rule]:
        return [rule for rule in self.exceptions if rule.effect.strictness < self.decision.strictness]

    @property
    def tighter(self) -> list[Rule]:
        return [rule for rule in self.exceptions if rule.effect.strictness > self.decision.strictness]

    @property
    def other_ways(self) -> list[tuple[str, Rule | None]]:
        """The ways by which the whole cell gets another verdict."""
        return [(way, rule) for way, rule in self.ways if effect_of(rule) is not self.decision]

    def to_json(self, name: Callable[[Rule], str] = lambda rule: rule.id) -> dict[str, Json]:
        return {
            "does": self.act_cell.kind.value,
            "in": self.act_cell.place and self.act_cell.place.value,
            "decision": self.decision.value,
            "exceptions": list(map(name, self.exceptions)),
            "rule": self.rule and name(self.rule),
            "except_by": {way: effect_of(rule).value for way, rule in self.other_ways},
        }


class Access(NamedTuple):
    cells: dict[ActCell, AccessCell]
    # The rules that could have a say anywhere.
    unplaced: tuple[Rule, ...] = ()
    rules: RuleSet = RuleSet()
    # Why everything is denied, if the policies cannot be understood.
    fault: str = ""
    # Whether Command Policies may be stricter than a cell.
    has_command_policies: bool = False
    # The shared files that are counted, and where each of their rules stands.
    files: Sequence[Shared] = ()
    origins: Mapping[Rule, SharedOrigin] = {}
    # Whether `rules` are a shared file's, shown without anyone's own.
    is_of_a_shared_file: bool = False

    def name(self, rule: Rule) -> str:
        return f"{self.origins[rule].path}#{rule.id}" if rule in self.origins else rule.id

    def to_json(self) -> dict[str, Json]:
        return {
            "cells": [cell.to_json(self.name) for cell in self.cells.values()],
            "unplaced": list(map(self.name, self.unplaced)),
        }


def access_of(policies: Policies, progress: Callable[[float], None] | None = None) -> Access:
    """In the current project. Placing a rule for the first time is the slow part. `progress` may raise, to give up."""
    files, model = files_here(policies), model_of(policies.machine)
    if fault := _fault(policies, files):
        return Access(
            {act_cell: AccessCell(act_cell, Effect.DENY) for act_cell in GRID_CELLS},
            (),
            policies.rules,
            fault,
        )
    lists = _lists_in_force(policies, files)
    if progress:
        entries = [rule for rules in lists for rule in rules.entries]
        for at, rule in enumerate(entries):
            progress(at / len(entries))
            placing_of(rule, model)
    grids = [_by_rules(rules, model) for rules in lists]
    return (_with_shared(policies.rules, files, grids) if files else grids[0])._replace(
        rules=policies.rules,
        has_command_policies=bool(policies.commands.mappings or policies.tickets),
        is_of_a_shared_file=policies.rules_are_shared,
    )


def verdicts_of(policies: Policies) -> dict[ActCell, Effect]:
    """The cells' verdicts alone. That is quick, since no narrower rule need be placed."""
    files, model = files_here(policies), model_of(policies.machine)
    if _fault(policies, files):
        return dict.fromkeys(GRID_CELLS, Effect.DENY)
    grids = [
        _by_rules(rules.with_entries(filter(_is_wide, rules.entries)), model)
        for rules in _lists_in_force(policies, files)
    ]
    return {act_cell: _strictest(act_cell, grids).decision for act_cell in GRID_CELLS}


def _lists_in_force(policies: Policies, files: Sequence[Shared]) -> list[RuleSet]:
    """Less the rules that have expired, or are for another project."""
    lists = []
    for _, rules in lists_of(beside(policies, files)):
        idle = {
            rule
            for rule in rules.act_rules
            if rule.act and (rule.act.projects or rule.act.until)
            if not is_in_force(rule.act, location_of(policies.machine), is_allow=rule.effect is Effect.ALLOW)
        }
        lists.append(
            rules.with_entries(each for each in rules.entries if each not in idle) if idle else rules
        )
    return lists


def _is_wide(rule: Rule) -> bool:
    """Whether the rule can catch every act of a cell."""
    if rule.act is None:
        return not rule.conditions
    return not (rule.act.is_by_command or rule.act.on) and not (
        rule.act.places and PLACE_NAMES.isdisjoint(rule.act.places)
    )


def _fault(policies: Policies, files: Sequence[Shared]) -> str:
    broken = (
        f"{file.path}: {error}"
        for file in files
        if file.state is TrustState.BROKEN
        for rules in filter(None, (file.now, file.trusted))
        for error in rules.errors
    )
    return next(iter(policies.errors or broken), "")


def _strictest(act_cell: ActCell, grids: Sequence[Access]) -> AccessCell:
    """The cell of several lists together. A rule loosens it only as far as all the other lists let it."""
    cells = [grid.cells[act_cell] for grid in grids]
    closed_by = {
        ways[0][0]: max(rules, key=lambda rule: rule.effect.strictness)
        for ways in zip(*(cell.ways for cell in cells), strict=True)
        if (rules := [rule for _, rule in ways if rule])
    }
    speaking = [[*cell.exceptions, *(rule for _, rule in cell.ways)] for cell in cells]
    floor = max(
        min(effect_of(rule).strictness for rule in (*rules, *grid.unplaced))
        for rules, grid in zip(speaking, grids, strict=True)
    )
    reached = [rule for rules in speaking for rule in rules if rule and rule.effect.strictness >= floor]
    cell = _cell(act_cell, closed_by, reached)
    # A default is no exception, unless nothing else tells that a part is left to it.
    named = {rule.effect for rule in cell.looser if not rule.is_catch_all}
    return cell._replace(
        exceptions=tuple(rule for rule in cell.exceptions if not (rule.is_catch_all and named))
    )


def _with_shared(own: RuleSet, files: Sequence[Shared], grids: Sequence[Access]) -> Access:
    origins = origins_of(files)

    def original(rule: Rule) -> Rule:
        return rule if rule in own.positions else origins[id(rule.raw)].rule

    def once(rules: Iterable[Rule]) -> tuple[Rule, ...]:
        return tuple(dict.fromkeys(map(original, rules)))

    cells = {
        act_cell: cell._replace(
            rule=cell.rule and original(cell.rule),
            exceptions=once(cell.exceptions),
            ways=tuple((way, rule and original(rule)) for way, rule in cell.ways),
        )
        for act_cell in GRID_CELLS
        for cell in [_strictest(act_cell, grids)]
    }
    unplaced = once(rule for grid in grids for rule in grid.unplaced)
    return Access(cells, unplaced, own, files=files, origins={each.rule: each for each in origins.values()})


@kept_with_it
def _by_rules(rules: RuleSet, model: Machine) -> Access:
    # Of each cell, the ways on which no rule has yet caught everything.
    still_open = {act_cell: {SHELL, *act_cell.tools} for act_cell in GRID_CELLS}
    closed_by: dict[ActCell, dict[str, Rule]] = {act_cell: {} for act_cell in GRID_CELLS}
    reached: dict[ActCell, list[Rule]] = {act_cell: [] for act_cell in GRID_CELLS}
    unplaced = []
    for rule in rules.entries:
        placing = placing_of(rule, model)
        if not placing.cells and any(ways & placing.ways for ways in still_open.values()):
            unplaced.append(rule)
        for act_cell in placing.cells:
            if still_open[act_cell] & placing.ways:
                reached[act_cell].append(rule)
            if act_cell in placing.whole:
                closed_by[act_cell] |= dict.fromkeys(still_open[act_cell] & placing.whole_ways, rule)
                still_open[act_cell] -= placing.whole_ways
    cells = {act_cell: _cell(act_cell, closed_by[act_cell], reached[act_cell]) for act_cell in GRID_CELLS}
    return Access(cells, tuple(unplaced), rules)


def _cell(act_cell: ActCell, closed_by: dict[str, Rule], reached: list[Rule]) -> AccessCell:
    ways = tuple((way, closed_by.get(way)) for way in (SHELL, *act_cell.tools))
    # A rule for one tool is narrower than the cell. But `deny bash` alone must not make a cell look closed.
    general = (rule for way, rule in ways if way == SHELL or not rule or rule.act or rule.tool == ANY_TOOL)
    rule = min(general, key=lambda each: effect_of(each).strictness)
    exceptions = tuple(each for each in reached if each.effect is not effect_of(rule))
    return AccessCell(act_cell, effect_of(rule), rule, exceptions, ways)
