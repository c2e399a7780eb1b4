"""Calls that run without anyone being asked, the worst first. They are samples, and prove nothing of the rest."""

from collections import Counter
from collections.abc import Callable, Iterator

from armor_tui.acts.danger import danger
from armor_tui.analysis.access.model import as_here_and_now, model_of
from armor_tui.analysis.access.placing import placing_of
from armor_tui.analysis.cells import GRID_CELLS, ActCell
from armor_tui.analysis.examples.at_cell import calls_at
from armor_tui.analysis.examples.destructive import DESTRUCTIVE_CALLS
from armor_tui.analysis.examples.for_rule import typical_calls
from armor_tui.analysis.proof.scenarios import beside, files_here
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, Rule

_MOST_AT_A_CELL, _MOST_TRIES_AT_A_CELL = 6, 30


class Unasked(NamedTuple):
    call: Call
    # Of its worst act.
    cell: ActCell
    danger: int
    # The part of its place, if the act is in one.
    part: str | None
    # The id of the rule that allows that act.
    rule_id: str | None


def _candidates(policies: Policies) -> Iterator[tuple[ActCell | None, Call]]:
    yield from ((None, call) for call in DESTRUCTIVE_CALLS)
    yield from ((cell, calls_at(cell)[0]) for cell in GRID_CELLS)
    shared = (rule for file in files_here(policies) for rule in file.readings.as_trusted.entries)
    for rule in (*policies.rules.entries, *shared):
        if _is_an_allow(rule):
            yield from placing_of(rule, policies.machine).examples or (
                (None, call) for call in typical_calls(rule)
            )
    yield from ((cell, call) for cell in GRID_CELLS for call in calls_at(cell)[1:])


def _is_an_allow(rule: Rule) -> bool:
    return rule.effect is Effect.ALLOW and not rule.error


def unasked(policies: Policies, pause: Callable[[], object] = tuple) -> list[Unasked]:
    """In the current project, with no files. `pause` is called now and then, and may raise to stop."""
    modelled = policies._replace(rules=as_here_and_now(policies), machine=model_of(policies.machine))
    modelled = beside(modelled, files_here(policies))
    found: dict[str, Unasked] = {}
    hits, tries = Counter[ActCell | None](), Counter[ActCell | None]()
    for aimed_at, call in _candidates(modelled):
        tries[aimed_at] += 1
        if aimed_at and (hits[aimed_at] >= _MOST_AT_A_CELL or tries[aimed_at] > _MOST_TRIES_AT_A_CELL):
            continue
        pause()
        if (verdict := decide(modelled, call)).decision is Effect.ALLOW and verdict.acts:
            worst = max(verdict.acts, key=lambda each: danger(each.act.kind, each.act.place, each.act.part))
            act, rule_id = worst.act, worst.rule.id if worst.rule and not worst.source else None
            hits[cell := ActCell(act.kind, act.place)] += 1
            found.setdefault(
                example_text(call),
                Unasked(call, cell, danger(act.kind, act.place, act.part), act.part, rule_id),
            )
    return sorted(found.values(), key=lambda each: -each.danger)
