"""Finding a short text that passes some tests and fails others, or proving that there is none."""

import re
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from armor_tui.analysis.examples.texts import LONGEST_EXAMPLE, nicest, readability, samples
from armor_tui.analysis.proof.budget import Budget, Unknown
from armor_tui.analysis.proof.texts.automaton import END, MATCHED, AutomatonState, automaton_for
from armor_tui.analysis.proof.texts.prefixes import exclude_each_other
from armor_tui.base.text import shorten
from armor_tui.policy.judging.matching import Matching
from armor_tui.policy.rules.conditions import Operator, Test, path_needle

Tests = tuple[Test, ...]
_PLAIN = Test(Operator.SEARCH, r"^[\w./~][\w./~:@-]*( [\w./~:@=+-]+)*$")
_EVERYDAY = ("ls", "make", "whoami")
_FOR_A_NICER_TEXT = 4000


def find_text(wanted: Tests, avoided: Sequence[Tests], budget: Budget) -> str | None:
    """A text that passes all of `wanted` and, of each group in `avoided`, not all. None proves that there is none."""
    budget.spend(1 + len(avoided))
    if any(all(_implies(wanted, test) for test in group) for group in avoided):
        return None
    if any(exclude_each_other(*pair) for pair in combinations(wanted, 2)):
        return None
    matching = Matching()

    def fits(text: str) -> bool:
        fitting = matching.passes(wanted, text, False) and not any(
            matching.passes(group, text, True) for group in avoided
        )
        if matching.stalled:
            raise Unknown("a regex ran out of time")
        return fitting

    if only := next((test for test in wanted if test.operator == Operator.EQUALS), None):
        return only.operand if fits(only.operand) else None
    if (guess := next(filter(fits, _guesses(wanted)), None)) is not None:
        return guess
    text = _shortest(wanted, avoided, budget)
    exact = [group for group in avoided if all(automaton_for(test).is_exact for test in group)]
    if text is None and (len(exact) == len(avoided) or _shortest(wanted, exact, budget) is None):
        return None
    if text is not None and not re.fullmatch(_PLAIN.operand, text, re.ASCII):
        with suppress(Unknown):
            if (nicer := _shortest((*wanted, _PLAIN), avoided, budget.part(_FOR_A_NICER_TEXT))) and fits(
                nicer
            ):
                return nicer
    if text is not None and fits(text):
        return text
    inexact = (test for group in (wanted, *avoided) for test in group if not automaton_for(test).is_exact)
    raise Unknown(f"{shorten(next(inexact, _PLAIN).operand, 40)} cannot be modelled exactly")


def _implies(wanted: Tests, test: Test) -> bool:
    if test.operator == Operator.PATH_CONTAINS:
        return any(
            own.operator == Operator.PATH_CONTAINS and path_needle(test.operand) in path_needle(own.operand)
            for own in wanted
        )
    return test in wanted


def _guesses(wanted: Tests) -> list[str]:
    own = [text for test in wanted for text in samples(test)]
    firsts = [text for test in wanted for text in samples(test)[:1]]
    guesses = [*own, " ".join(firsts), " ".join(firsts[::-1]), *_EVERYDAY] if wanted else _EVERYDAY
    return [text for text in guesses if len(text) <= LONGEST_EXAMPLE]


def _alphabet(masks: set[int]) -> list[int]:
    """One character for each set that the masks cannot tell apart, the most readable first."""
    classes = [-1]
    for mask in masks:
        classes = [part for whole in classes for part in (whole & mask, whole & ~mask) if part]
    return sorted((code for code in map(nicest, classes) if code is not None), key=readability)


def _shortest(wanted: Tests, avoided: Sequence[Tests], budget: Budget) -> str | None:
    """Breadth first through the product of the tests' automata."""
    tests = list(dict.fromkeys((*wanted, *(test for group in avoided for test in group))))
    machines = [automaton_for(test) for test in tests]
    needed = len(set(wanted))
    groups = [[tests.index(test) for test in group] for group in avoided]
    alphabet = _alphabet({mask for machine in machines for mask in machine.masks})

    def after(states: tuple[AutomatonState, ...], code: int) -> tuple[AutomatonState, ...] | None:
        following: list[AutomatonState] = []
        for machine, state in zip(machines, states, strict=True):
            following.append(machine.step(state, code, budget))
            if len(following) <= needed and not following[-1].threads:
                return None
        return (
            None
            if any(all(following[at].threads == MATCHED for at in group) for group in groups)
            else tuple(following)
        )

    start = tuple(machine.start for machine in machines)
    queue, seen = deque([(start, "")]), {start}
    while queue:
        states, text = queue.popleft()
        budget.spend(len(machines) + len(alphabet) * len(machines) // 8)
        if after(states, END) is not None:
            return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
        possible = machines[0].may_take(states[0]) if wanted else -1
        for code in (code for code in alphabet if possible >> code & 1):
            if (following := after(states, code)) and following not in seen:
                seen.add(following)
                queue.append((following, text + chr(code)))
    return None
