"""Finding an input that meets some conditions and that no earlier rule catches.

It finds the simplest input, tests it against the earlier rules, and takes into account only one that
catches it. Few of a long policy's rules ever do.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from armor_tui.analysis.proof.budget import Budget, Unknown
from armor_tui.analysis.proof.stalling import stalling_text
from armor_tui.analysis.proof.text_solver import Tests, find_text
from armor_tui.base import js
from armor_tui.base.js import Json
from armor_tui.policy.judging.index import index_of
from armor_tui.policy.rules.conditions import EQUALS, IS, SEARCH, Condition, Matching, Path, Test
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet

# One thing that a rule asks for: a condition, or the name of a data class.
Atom = Condition | str
_NUMBER = Test(SEARCH, r"^-?(\d+(\.\d+)?(e[+-]\d+)?|Infinity)$")
_IMPOSSIBLE = object()


def atoms_of(rule: Rule, any_param_at: Path | None = None) -> list[Atom]:
    """With `any_param_at`, `anyParam` is taken to look at that one field."""
    conditions = [Condition(path or any_param_at, tests) for path, tests in rule.conditions]
    return [*conditions, *filter(None, [rule.data_class])]


def is_slow_allow(rule: Rule) -> bool:
    """It lets a call pass on to later rules whenever its regex runs out of time."""
    return rule.effect is Effect.ALLOW and stalling_text(rule.conditions) is not None


class Earlier(NamedTuple):
    """The rules above a place in a policy."""

    rules: RuleSet
    # How many rules that is.
    above: int


class Question(NamedTuple):
    tool: str
    wanted: Sequence[Atom]
    earlier: Sequence[Earlier]
    # What an earlier rule asks for here, or None if it does not count.
    atoms: Callable[[Rule], Sequence[Atom] | None] = atoms_of
    # A field that can only be text, as a shell line is.
    text_at: Path | None = None


class Solver:
    def __init__(self, question: Question, budget: Budget) -> None:
        self._question, self._budget, self._matching = question, budget, Matching()
        # The rules that caught an attempt. If there is no answer, they are the reason.
        self.catchers: list[Rule] = []

    def solve(self, refuted: Iterable[Atom] = ()) -> dict[str, Json] | None:
        """An input, less any classified data that it must also hold. None is a proof that there is none."""
        # A deny or hold also matches every text on which it runs out of time, and no automaton knows those.
        if stalling_text(atom for atom in self._question.wanted if isinstance(atom, Condition)):
            raise Unknown("a slow regex can run out of time")
        refuted = list(refuted)
        while (attempt := self._build(refuted)) is not None:
            if any(self._holds(atom, attempt) for atom in refuted):
                raise Unknown("conditions on lists and nested values cannot be compared")
            if (atoms := next(self._catching(attempt), None)) is None:
                return attempt
            if len(atoms) != 1:
                return self._branch(refuted, atoms)
            refuted += atoms
        return None

    def _branch(self, refuted: list[Atom], atoms: Sequence[Atom]) -> dict[str, Json] | None:
        doubt = None
        for atom in atoms:
            try:
                if (found := self.solve([*refuted, atom])) is not None:
                    return found
            except (Unknown, RecursionError) as error:
                doubt = Unknown(str(error))
        if doubt:
            raise doubt
        return None

    def _holds(self, atom: Atom, attempt: Json) -> bool:
        return (
            atom in self._question.wanted
            if isinstance(atom, str)
            else self._matching.holds(atom, attempt, on_stall=True)
        )

    def _catching(self, attempt: Json) -> Iterator[Sequence[Atom]]:
        for rules, count in self._question.earlier:
            for at in index_of(rules).places(self._question.tool, js.texts(attempt)):
                if at >= count:
                    break
                self._budget.spend()
                atoms = None if is_slow_allow(rules.entries[at]) else self._question.atoms(rules.entries[at])
                if atoms is not None and all(self._holds(atom, attempt) for atom in atoms):
                    self.catchers.append(rules.entries[at])
                    yield atoms

    def _build(self, refuted: list[Atom]) -> dict[str, Json] | None:
        if not set(refuted).isdisjoint(self._question.wanted):
            return None
        wanted = [atom for atom in self._question.wanted if isinstance(atom, Condition)]
        avoided = [atom for atom in refuted if isinstance(atom, Condition)]
        anywhere = [tests for path, tests in avoided if path is None]
        attempt: dict[str, Json] = {}
        for path in dict.fromkeys(path for path, _ in wanted if path):
            tests = tuple(test for condition in wanted if condition.path == path for test in condition.tests)
            value = self._value(path, tests, [each.tests for each in avoided if each.path == path], anywhere)
            if value is _IMPOSSIBLE:
                return None
            _put(attempt, path, value)
        for number, tests in enumerate(tests for path, tests in wanted if path is None):
            if (text := find_text(tests, anywhere, self._budget)) is None:
                return None
            attempt[f"note{number or ''}"] = text
        return attempt

    def _value(self, path: Path, tests: Tests, avoided: list[Tests], anywhere: list[Tests]) -> Json:
        fixed = [json.loads(test.operand) for test in tests if test.operator == IS]
        scalars = [value for value in fixed if not isinstance(value, dict | list)]
        if scalars:
            holder = {"": scalars[0]}
            passes = all(self._holds(Condition(("",), (test,)), holder) for test in tests)
            refuted = [
                *(Condition(("",), group) for group in avoided),
                *(Condition(None, group) for group in anywhere),
            ]
            return (
                scalars[0]
                if passes and not any(self._holds(atom, holder) for atom in refuted)
                else _IMPOSSIBLE
            )
        if fixed:
            return fixed[0]
        matchers = [group for group in avoided if group[0].operator != IS]
        values = [json.loads(group[0].operand) for group in avoided if group[0].operator == IS]
        texts = [(Test(EQUALS, value),) for value in values if isinstance(value, str)]
        if (text := find_text(tests, [*matchers, *texts, *anywhere], self._budget)) is not None:
            return text
        # A number is matched as its text, but neither `anyParam` nor a plain text value sees it.
        could_help = path != self._question.text_at and (texts or anywhere)
        if not could_help or (number := find_text((*tests, _NUMBER), matchers, self._budget)) is None:
            return _IMPOSSIBLE
        if "Infinity" in number or js.number_text(float(number)) != number:
            raise Unknown("a number could slip past a condition on text")
        return json.loads(number)


def _put(target: dict[str, Json], path: Path, value: Json) -> None:
    for key in path[:-1]:
        if not isinstance(target.get(key), dict):
            target[key] = {}
        target = target[key]
    target[path[-1]] = value
