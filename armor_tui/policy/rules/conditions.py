"""What a rule asks of a call's input. Both enforcers match with this code."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from armor_tui.base import js, regex
from armor_tui.base.js import Json

EQUALS = "$equals"
CONTAINS = "$contains"
STARTS_WITH = "$startsWith"
ENDS_WITH = "$endsWith"
MATCHES = "$matches"
PATH_CONTAINS = "$pathContains"
OPERATORS = (CONTAINS, STARTS_WITH, ENDS_WITH, EQUALS, MATCHES, PATH_CONTAINS)
# A plain value under `params`; the operand is its JSON text.
IS = "is"
# A Command Policy's pattern: a regex that minds letter case.
SEARCH = "search"

Path = tuple[str, ...]
COMMAND: Path = ("command",)
MISSING = object()


class Test(NamedTuple):
    operator: str
    operand: str


class Condition(NamedTuple):
    """Tests that one value must all pass: the value at `path`, or with no path any string."""

    path: Path | None
    tests: tuple[Test, ...]


def is_matcher(value: Json) -> bool:
    return isinstance(value, dict) and bool(value) and all(key in OPERATORS for key in value)


def matcher_tests(matcher: dict[str, Json]) -> tuple[Test, ...]:
    return tuple(Test(operator, js.to_text(operand)) for operator, operand in matcher.items())


def from_params(params: dict[str, Json], above: Path = ()) -> Iterator[Condition]:
    for key, wanted in params.items():
        path = (*above, key)
        if is_matcher(wanted):
            yield Condition(path, matcher_tests(wanted))
        elif isinstance(wanted, dict) and wanted:
            yield from from_params(wanted, path)
        else:
            yield Condition(path, (Test(IS, js.dumps(wanted)),))


def value_at(call_input: Json, path: Path) -> Json:
    for key in path:
        if not isinstance(call_input, dict) or key not in call_input:
            return MISSING
        call_input = call_input[key]
    return call_input


@lru_cache(maxsize=256)
def path_form(text: str) -> str:
    """The spelling in which `$pathContains` compares: one name for every home folder."""
    text = re.sub(f"(^|[{js.SPACE}\"'`(=:])~(?=/)", r"\1$HOME", js.trim(text))
    text = re.sub(r"\$HOME|\$\{HOME\}", "<HOME>", text)
    text = re.sub(f"/(?ai:home|users)/[^/{js.SPACE}\"'`)]+", "<HOME>", text)
    return re.sub(r"[/\\]+", "/", text).lower()


@lru_cache(maxsize=16384)
def path_needle(operand: str) -> str:
    """What `$pathContains` really looks for: `~/.ssh` matches wherever `.ssh` does."""
    needle = path_form(operand)
    if needle.startswith("<home>"):
        return needle.removeprefix("<home>").removeprefix("/") or needle
    return needle


class Matching:
    """Matches conditions for one call, and remembers the regexes that ran out of time."""

    def __init__(self) -> None:
        self.stalled: set[str] = set()

    def holds(self, condition: Condition, call_input: Json, *, on_stall: bool) -> bool:
        if condition.path is None:
            return any(self.passes(condition.tests, text, on_stall) for text in js.strings(call_input))
        value = value_at(call_input, condition.path)
        if value is MISSING:
            return False
        if condition.tests[0].operator == IS:
            return self._fits(json.loads(condition.tests[0].operand), value, on_stall)
        return self.passes(condition.tests, value, on_stall)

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
        if operator == CONTAINS:
            return operand.lower() in text.lower()
        if operator == STARTS_WITH:
            return text.lower().startswith(operand.lower())
        if operator == ENDS_WITH:
            return text.lower().endswith(operand.lower())
        if operator == EQUALS:
            return text == operand
        if operator == PATH_CONTAINS:
            return path_needle(operand) in path_form(text)
        if operand in self.stalled:
            return on_stall
        try:
            return regex.search(operand, text, ignore_case=operator == MATCHES)
        except regex.Stalled:
            self.stalled.add(operand)
            return on_stall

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
