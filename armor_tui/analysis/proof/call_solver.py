"""Finding an input that meets some conditions and that no earlier rule catches.

It finds the simplest input, tests it against the earlier rules, and takes into account only one that
catches it. Few of a long policy's rules ever do.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, assert_never

from armor_tui.analysis.proof.budget import Budget, Unknown
from armor_tui.analysis.proof.known_texts import known_text
from armor_tui.analysis.proof.stalling import stalling_text
from armor_tui.analysis.proof.texts.text_solver import Tests
from armor_tui.base import js
from armor_tui.base.js import Json
from armor_tui.policy.judging.index import index_of
from armor_tui.policy.judging.matching import Matching
from armor_tui.policy.rules.conditions import (
    Condition,
    HasAct,
    HasData,
    HasText,
    HasValue,
    Operator,
    Path,
    Test,
)
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet

_NUMBER = Test(Operator.SEARCH, r"^-?(\d+(\.\d+)?(e[+-]\d+)?|Infinity)$")
_IMPOSSIBLE = object()


def atoms_of(rule: Rule, any_param_at: Path | None = None) -> list[Condition]:
    """With `any_param_at`, `anyParam` is taken to look at that one field. An act rule asks nothing of an input."""
    return [
        each._replace(path=any_param_at) if isinstance(each, HasText) and not each.path else each
        for each in rule.conditions
        if not isinstance(each, HasAct)
    ]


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
    wanted: Sequence[Condition]
    earlier: Sequence[Earlier]
    # What an earlier rule asks for here, or None if it does not count.
    atoms: Callable[[Rule], Sequence[Condition] | None] = atoms_of
    # A field that can only be text, as a shell line is.
    text_at: Path | None = None


class _Sorted(NamedTuple):
    """Conditions by what an input needs in order to meet them."""

    texts: list[HasText]
    values: list[HasValue]
    classes: list[str]

    @classmethod
    def of(cls, conditions: Iterable[Condition]) -> "_Sorted":
        found = cls([], [], [])
        for condition in conditions:
            match condition:
                case HasText():
                    found.texts.append(condition)
                case HasValue():
                    found.values.append(condition)
                case HasData(data_class):
                    found.classes.append(data_class)
                case HasAct():
                    raise Unknown("an act is no part of an input")
                case _:
                    assert_never(condition)
        return found

    def at(self, *paths: Path | None) -> list[Condition]:
        return [
            *(each for each in self.texts if each.path in paths),
            *(each for each in self.values if each.path in paths),
        ]

    def tests_at(self, path: Path | None) -> list[Tests]:
        return [each.tests for each in self.texts if each.path == path]

    def values_at(self, path: Path) -> list[Json]:
        return [each.value for each in self.values if each.path == path]


class Solver:
    def __init__(self, question: Question, budget: Budget) -> None:
        self._question, self._budget, self._matching = question, budget, Matching(self._classes)
        # The rules that caught an attempt. If there is no answer, they are the reason.
        self.catchers: list[Rule] = []

    def solve(self, refuted: Iterable[Condition] = ()) -> dict[str, Json] | None:
        """An input, less any classified data that it must also hold. None is a proof that there is none."""
        # A deny or hold also matches every text on which it runs out of time, and no automaton knows those.
        if stalling_text(tuple(self._question.wanted)):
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

    def _branch(self, refuted: list[Condition], atoms: Sequence[Condition]) -> dict[str, Json] | None:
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

    def _classes(self, _attempt: Json) -> list[str]:
        """An attempt is taken to hold just the classified data that is wanted."""
        return _Sorted.of(self._question.wanted).classes

    def _holds(self, condition: Condition, attempt: Json) -> bool:
        return self._matching.holds(condition, attempt, on_stall=True)

    def _catching(self, attempt: Json) -> Iterator[Sequence[Condition]]:
        texts = js.texts(attempt) if self._question.earlier else []
        for rules, count in self._question.earlier:
            for at in index_of(rules).places(self._question.tool, texts):
                if at >= count:
                    break
                self._budget.spend()
                rule = rules.entries[at]
                atoms = None if rule.act or is_slow_allow(rule) else self._question.atoms(rule)
                if atoms is not None and all(self._holds(atom, attempt) for atom in atoms):
                    self.catchers.append(rule)
                    yield atoms

    def _build(self, refuted: list[Condition]) -> dict[str, Json] | None:
        if refuted and not set(refuted).isdisjoint(self._question.wanted):
            return None
        wanted, avoided = _Sorted.of(self._question.wanted), _Sorted.of(refuted)
        anywhere = avoided.tests_at(None)
        attempt: dict[str, Json] = {}
        for path in dict.fromkeys(path for path, _ in (*wanted.texts, *wanted.values) if path):
            if (value := self._value(path, wanted, avoided)) is _IMPOSSIBLE:
                return None
            _put(attempt, path, value)
        for number, tests in enumerate(wanted.tests_at(None)):
            if (text := known_text(tests, anywhere, self._budget)) is None:
                return None
            attempt[f"note{number or ''}"] = text
        return attempt

    def _value(self, path: Path, wanted: _Sorted, avoided: _Sorted) -> Json:
        if fixed := wanted.values_at(path):
            scalars = [value for value in fixed if not isinstance(value, dict | list)]
            holder: dict[str, Json] = {}
            _put(holder, path, (scalars or fixed)[0])
            fits = all(self._holds(each, holder) for each in wanted.at(path))
            is_caught = any(self._holds(each, holder) for each in avoided.at(path, None))
            return _IMPOSSIBLE if scalars and (is_caught or not fits) else (scalars or fixed)[0]
        tests = tuple(test for group in wanted.tests_at(path) for test in group)
        matchers, anywhere = avoided.tests_at(path), avoided.tests_at(None)
        texts = [
            (Test(Operator.EQUALS, value),) for value in avoided.values_at(path) if isinstance(value, str)
        ]
        if (text := known_text(tests, [*matchers, *texts, *anywhere], self._budget)) is not None:
            return text
        # A number is matched as its text, but neither `anyParam` nor a plain text value sees it.
        could_help = path != self._question.text_at and (texts or anywhere)
        if not could_help or (number := known_text((*tests, _NUMBER), matchers, self._budget)) is None:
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
