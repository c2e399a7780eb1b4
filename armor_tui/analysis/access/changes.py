"""The cells that a change moves."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from armor_tui.acts.act import Kind, Place
from armor_tui.analysis.access.grid import verdicts_of
from armor_tui.analysis.access.model import as_here_and_now, model_of
from armor_tui.analysis.access.sampling import trial_calls
from armor_tui.analysis.cells import GRID_CELLS, ActCell
from armor_tui.analysis.examples.at_cell import calls_at
from armor_tui.analysis.proof.scenarios import beside, files_here, scenarios
from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import judge_reading
from armor_tui.policy.judging.reading import Reading
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, Rule

_MOST_RULES, _MOST_THAT_TIGHTEN = 1000, 40


class CellChange(NamedTuple):
    kind: Kind
    place: Place | None
    before: Effect
    after: Effect
    # Whether only a part of the cell moves. Then `example` is a call with an act that does.
    in_part: bool = False
    example: Call | None = None

    @property
    def words(self) -> str:
        words = ActCell(self.kind, self.place).words
        return f"{words}, in part" if self.in_part else words

    @property
    def is_looser(self) -> bool:
        return self.after.strictness < self.before.strictness


def changed_cells(before: Policies, after: Policies, known: Sequence[Call] = ()) -> list[CellChange]:
    """The looser ones first, and whole cells before parts.

    A part is listed only if a call shows it, so an empty list proves nothing. `known` are more calls to try.
    """
    if before.rules_are_shared or after.rules_are_shared:
        # Over a default of hold, only what is new is added: chiefly what the file's allows do.
        changes, over_hold = (_changes(each.before, each.after, known) for each in scenarios(before, after))
        told = {(each.kind, each.place, each.is_looser, each.in_part) for each in changes}
        changes += (
            each for each in over_hold if (each.kind, each.place, each.is_looser, each.in_part) not in told
        )
    else:
        changes = _changes(before, after, known)
    return sorted(
        changes,
        key=lambda each: (not each.is_looser, each.in_part, GRID_CELLS.index(ActCell(each.kind, each.place))),
    )


def _changes(before: Policies, after: Policies, known: Sequence[Call]) -> list[CellChange]:
    old, new = verdicts_of(before), verdicts_of(after)
    before, after = (side._replace(rules=as_here_and_now(side)) for side in (before, after))
    changes = {
        (cell, was, now): CellChange(*cell, was, now)
        for cell in GRID_CELLS
        if (was := old[cell]) is not (now := new[cell])
    }
    if not (before.errors or after.errors):
        for change in _parts(before, after, known):
            changes.setdefault((ActCell(change.kind, change.place), change.before, change.after), change)
    return list(changes.values())


def _counted_rules(policies: Policies) -> list[Rule]:
    shared = (rules for file in files_here(policies) for rules in dict.fromkeys(file.readings))
    return [rule for rules in (policies.rules, *shared) for rule in rules.entries if not rule.error]


def _changed_rules(before: Policies, after: Policies) -> list[Rule]:
    old, new = _counted_rules(before), _counted_rules(after)
    was, now = ([(rule.effect, rule.reach) for rule in rules] for rules in (old, new))
    edits = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    gone = [rule for tag, start, end, _, _ in edits if tag != "equal" for rule in old[start:end]]
    added = [rule for tag, _, _, start, end in edits if tag != "equal" for rule in new[start:end]]
    # A sample will do of those that can only tighten.
    tightening = [rule for rule in added if rule.effect is Effect.DENY]
    tightening += (rule for rule in gone if rule.effect is Effect.ALLOW)
    left_out = set(tightening[_MOST_THAT_TIGHTEN:]) - (set(gone) & set(added))
    return [rule for rule in (*added, *gone) if rule not in left_out]


def _parts(before: Policies, after: Policies, known: Sequence[Call]) -> Iterator[CellChange]:
    model = model_of(after.machine)
    changed = _changed_rules(before, after)
    calls = list(trial_calls(changed[:_MOST_RULES], model))
    calls += [call for cell in GRID_CELLS for call in calls_at(cell)] if changed else []
    old, new = (beside(Policies(side.rules, machine=model), files_here(side)) for side in (before, after))
    for call in {repr(call): call for call in (*calls, *known)}.values():
        reading = Reading(call, model)
        was = {each.act: each.decision for each in judge_reading(old, reading).acts}
        for act, now, *_ in judge_reading(new, reading).acts:
            if was.get(act, now) is not now and ActCell(act.kind, act.place) in GRID_CELLS:
                yield CellChange(act.kind, act.place, was[act], now, True, call)
