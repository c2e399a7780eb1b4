"""Each cell's verdict, and the narrower rules that differ from it."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from armor_tui.acts.ground import Machine
from armor_tui.analysis.access.placing import model_of, placing_of
from armor_tui.analysis.access.spots import SPOTS, Spot
from armor_tui.base.js import Json
from armor_tui.policy.judging.evaluator import Policies
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import ANY_TOOL, SHELL


def effect_of(rule: Rule | None) -> Effect:
    return rule.effect if rule else Effect.ALLOW


class AccessCell(NamedTuple):
    spot: Spot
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

    def to_json(self) -> dict[str, Json]:
        return {
            "does": self.spot.kind.value,
            "in": self.spot.place and self.spot.place.value,
            "decision": self.decision.value,
            "exceptions": [rule.id for rule in self.exceptions],
            "rule": self.rule and self.rule.id,
            "except_by": {way: effect_of(rule).value for way, rule in self.other_ways},
        }


class Access(NamedTuple):
    cells: dict[Spot, AccessCell]
    # The rules that could have a say anywhere.
    unplaced: tuple[Rule, ...] = ()
    rules: RuleSet = RuleSet()
    # Why everything is denied, if the policies cannot be understood.
    fault: str = ""
    # Whether Command Policies may be stricter than a cell.
    has_command_policies: bool = False

    def to_json(self) -> dict[str, Json]:
        return {
            "cells": [cell.to_json() for cell in self.cells.values()],
            "unplaced": [rule.id for rule in self.unplaced],
        }


def access_of(policies: Policies, progress: Callable[[float], None] | None = None) -> Access:
    """Placing a rule for the first time is the slow part. `progress` may raise, to give up."""
    if errors := policies.errors:
        return Access({spot: AccessCell(spot, Effect.DENY) for spot in SPOTS}, (), policies.rules, errors[0])
    model, entries = model_of(policies.machine), policies.rules.entries
    if progress:
        for at, rule in enumerate(entries):
            progress(at / len(entries))
            placing_of(rule, model)
    has_layers = bool(policies.commands.mappings or policies.tickets)
    return _by_rules(policies.rules, model)._replace(has_command_policies=has_layers)


def verdicts_of(policies: Policies) -> dict[Spot, Effect]:
    """The cells' verdicts alone. That is quick, since no narrower rule need be placed."""
    if not policies.errors:
        entries = policies.rules.entries
        wide = (rule for rule in entries if not (rule.act.is_by_command if rule.act else rule.conditions))
        policies = policies._replace(rules=policies.rules.with_entries(wide))
    return {spot: cell.decision for spot, cell in access_of(policies).cells.items()}


@lru_cache(maxsize=8)
def _by_rules(rules: RuleSet, model: Machine) -> Access:
    # Of each spot, the ways on which no rule has yet caught everything.
    still_open = {spot: {SHELL, *spot.tools} for spot in SPOTS}
    closed_by: dict[Spot, dict[str, Rule]] = {spot: {} for spot in SPOTS}
    reached: dict[Spot, list[Rule]] = {spot: [] for spot in SPOTS}
    unplaced = []
    for rule in rules.entries:
        placing = placing_of(rule, model)
        if not placing.spots and any(ways & placing.ways for ways in still_open.values()):
            unplaced.append(rule)
        for spot in placing.spots:
            if still_open[spot] & placing.ways:
                reached[spot].append(rule)
            if spot in placing.whole:
                closed_by[spot] |= dict.fromkeys(still_open[spot] & placing.whole_ways, rule)
                still_open[spot] -= placing.whole_ways
    cells = {spot: _cell(spot, closed_by[spot], reached[spot]) for spot in SPOTS}
    return Access(cells, tuple(unplaced), rules)


def _cell(spot: Spot, closed_by: dict[str, Rule], reached: list[Rule]) -> AccessCell:
    ways = tuple((way, closed_by.get(way)) for way in (SHELL, *spot.tools))
    # A rule for one tool is narrower than the cell. But `deny bash` alone must not make a cell look closed.
    general = (rule for way, rule in ways if way == SHELL or not rule or rule.act or rule.tool == ANY_TOOL)
    rule = min(general, key=lambda each: effect_of(each).strictness)
    exceptions = tuple(each for each in reached if each.effect is not effect_of(rule))
    return AccessCell(spot, effect_of(rule), rule, exceptions, ways)
