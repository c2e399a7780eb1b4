"""Whether a condition holds for an input. Both enforcers match with this code."""

import time
from collections.abc import Callable, Container
from typing import assert_never

from armor_tui.base import js, regex
from armor_tui.base.js import Json
from armor_tui.policy.rules.conditions import (
    Condition,
    HasAct,
    HasData,
    HasText,
    HasValue,
    Operator,
    Path,
    Test,
    is_matcher,
    matcher_tests,
    path_form,
    path_needle,
)

MISSING = object()


def value_at(call_input: Json, path: Path) -> Json:
    for key in path:
        if not isinstance(call_input, dict) or key not in call_input:
            return MISSING
        call_input = call_input[key]
    return call_input


class Matching:
    """Matches conditions for one call, and remembers the regexes that ran out of time."""

    def __init__(
        self, classify: Callable[[Json], Container[str]] = lambda _: (), seconds: float | None = None
    ) -> None:
        """`classify` gives the data classes in an input. After `seconds` in regexes, all count as stalled."""
        self._seconds = seconds
        self.stalled: set[str] = set()
        self._searched: dict[tuple[Test, str], bool] = {}
        self._classify = classify

    @property
    def is_spent(self) -> bool:
        return self._seconds is not None and self._seconds <= 0

    def _search(self, pattern: str, text: str, ignore_case: bool) -> bool:
        if self._seconds is None:
            return regex.search(pattern, text, ignore_case=ignore_case)
        if self.is_spent:
            raise regex.Stalled(pattern)
        # The processor's time, so that a busy machine changes no verdict.
        started = time.thread_time()
        try:
            return regex.search(pattern, text, ignore_case=ignore_case)
        finally:
            self._seconds -= time.thread_time() - started

    def holds(self, condition: Condition, call_input: Json, *, on_stall: bool) -> bool:
        match condition:
            case HasText(path, tests):
                if path is None:
                    return any(self.passes(tests, text, on_stall) for text in js.strings(call_input))
                return self.passes(tests, value_at(call_input, path), on_stall)
            case HasValue(path):
                value = value_at(call_input, path)
                return value is not MISSING and self._fits(condition.value, value, on_stall)
            case HasData(data_class):
                return data_class in self._classify(call_input)
            case HasAct():
                return False  # It asks about acts, and so holds for no input, whatever the tool is called.
            case _:
                assert_never(condition)

    def passes(self, tests: tuple[Test, ...], value: Json, on_stall: bool) -> bool:
        if not isinstance(value, str):
            if not js.is_number(value):
                return False
            value = js.number_text(value)
        for test in tests:  # noqa: SIM110 - the hottest loop of the evaluator
            if not self._passes(test, value, on_stall):
                return False
        return True

    def _passes(self, test: Test, text: str, on_stall: bool) -> bool:
        operator, operand = test
        match operator:
            case Operator.CONTAINS:
                return operand.lower() in text.lower()
            case Operator.STARTS_WITH:
                return text.lower().startswith(operand.lower())
            case Operator.ENDS_WITH:
                return text.lower().endswith(operand.lower())
            case Operator.EQUALS:
                return text == operand
            case Operator.PATH_CONTAINS:
                return path_needle(operand) in path_form(text)
            case Operator.MATCHES | Operator.SEARCH:
                if operand not in self.stalled:
                    try:
                        # A line is often one of its commands' forms too.
                        if (test, text) not in self._searched:
                            self._searched[test, text] = self._search(
                                operand, text, operator is Operator.MATCHES
                            )
                        return self._searched[test, text]
                    except regex.Stalled:
                        self.stalled.add(operand)
                return on_stall
            case _:
                assert_never(operator)

    def _fits(self, wanted: Json, value: Json, on_stall: bool) -> bool:
        if isinstance(wanted, dict):
            return True  # Only `{}` gets here, and it asks for no more than the key.
        if not isinstance(wanted, list):
            return js.strictly_equal(wanted, value)
        return isinstance(value, list) and all(
            any(
                (is_matcher(item) and self.passes(matcher_tests(item), found, on_stall))
                or _is_subset(item, found)
                for found in value
            )
            for item in wanted
        )


def _is_subset(wanted: Json, value: Json) -> bool:
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(
            key in value and _is_subset(item, value[key]) for key, item in wanted.items()
        )
    if isinstance(wanted, list):
        return isinstance(value, list) and all(
            any(_is_subset(item, found) for found in value) for item in wanted
        )
    return js.strictly_equal(wanted, value)
