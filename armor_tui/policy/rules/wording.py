"""A rule in the words of the command language."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple, assert_never

from armor_tui.base import js
from armor_tui.base.errors import ArmorError
from armor_tui.policy.rules.act_wording import KIND_WORDS, act_in_words
from armor_tui.policy.rules.conditions import (
    COMMAND,
    OPERATORS,
    Condition,
    HasAct,
    HasData,
    HasText,
    HasValue,
    Operator,
    Path,
    Test,
)
from armor_tui.policy.rules.guards import guard_name, outdated_guard_name
from armor_tui.policy.rules.quoting import in_quotes, quote
from armor_tui.policy.rules.rule import Rule
from armor_tui.policy.tools import SHELL

ANY_FIELD = "any"


def operator_words(operator: Operator | None) -> str:
    """None stands for a plain value."""
    match operator:
        case Operator.CONTAINS:
            return "containing"
        case Operator.STARTS_WITH:
            return "starting with"
        case Operator.ENDS_WITH:
            return "ending with"
        case Operator.EQUALS:
            return "equal to"
        case Operator.MATCHES | Operator.SEARCH:
            return "matching"
        case Operator.PATH_CONTAINS:
            return "touching"
        case None:
            return "is"
        case _:
            assert_never(operator)


OPERATOR_WORDS = {operator: operator_words(operator) for operator in (*map(Operator, OPERATORS), None)}


class TypedTest(NamedTuple):
    """One test as a person types it, in a command or in the form."""

    path: Path | None
    operator: Operator | None
    text: str


def usual_path(tool: str) -> Path | None:
    """Where a condition looks unless it says otherwise."""
    return COMMAND if tool == SHELL else None


def field_name(path: Path | None) -> str:
    if path is None:
        return ANY_FIELD
    name = ".".join(re.sub(r"[.\\]", r"\\\g<0>", key) for key in path)
    return "\\" + name if name == ANY_FIELD else name


def read_field(name: str) -> Path | None:
    if name == ANY_FIELD:
        return None
    keys = re.findall(r"(?:^|\.)((?:\\.?|[^.\\])*)", name, flags=re.DOTALL)
    return tuple(re.sub(r"\\(.)", r"\1", key, flags=re.DOTALL) for key in keys)


def _read_value(typed: str) -> str:
    """After `is`, a text that is not JSON needs no JSON quotes."""
    try:
        value = json.loads(typed)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        value = typed
    return js.dumps(value)


def read_tests(typed: Sequence[TypedTest]) -> list[Condition]:
    conditions: list[Condition] = []
    for path in dict.fromkeys(test.path for test in typed):
        here = [test for test in typed if test.path == path]
        if tests := tuple(Test(operator, text) for _, operator, text in here if operator):
            conditions.append(HasText(path, tests))
        if path is not None:
            conditions += (HasValue(path, _read_value(text)) for _, operator, text in here if not operator)
        elif len(tests) < len(here):
            raise ArmorError('"is" needs a named field. Use "equal to".')
    return conditions


def typed_tests(condition: Condition) -> list[TypedTest]:
    match condition:
        case HasText(path, tests):
            return [TypedTest(path, *test) for test in tests]
        case HasValue(path, source):
            is_bare = isinstance(condition.value, str) and _read_value(condition.value) == source
            return [TypedTest(path, None, condition.value if is_bare else source)]
        case HasData() | HasAct():
            return []
        case _:
            assert_never(condition)


def tests_in_words(condition: Condition) -> str:
    return " and ".join(
        f"{operator_words(operator)} {quote(text)}" for _, operator, text in typed_tests(condition)
    )


def _condition_in_words(condition: Condition, tool: str) -> tuple[int, str]:
    """With its place among the others."""
    match condition:
        case HasText(path) | HasValue(path):
            if path == usual_path(tool):
                return 0, tests_in_words(condition)
            return (
                1,
                f"{f'where {quote(field_name(path))}' if path else 'anywhere'} {tests_in_words(condition)}",
            )
        case HasData(data_class):
            return 2, f"for {data_class}"
        case HasAct():
            return 0, act_in_words(condition)
        case _:
            assert_never(condition)


def conditions_in_words(rule: Rule) -> str:
    parts = (_condition_in_words(condition, rule.tool) for condition in rule.conditions)
    return " ".join(text for _, text in sorted(parts, key=lambda part: part[0]))


def in_words(rule: Rule) -> str:
    if rule.error:
        return js.dumps(rule.raw)
    is_misread = any(words.split()[0] == rule.tool for words in KIND_WORDS.values())
    tool = "" if rule.act else in_quotes(rule.tool) if is_misread else rule.tool
    return " ".join(filter(None, (rule.effect, tool, conditions_in_words(rule))))


def summary(rule: Rule) -> str:
    """What a list shows after the effect and the tool. An act rule shows no tool."""
    if name := guard_of(rule):
        return f"guard {name}"
    return js.dumps(rule.raw) if rule.error else conditions_in_words(rule)


def headline(rule: Rule) -> str:
    """The summary, after the tool if that is shown."""
    return summary(rule) if rule.act else f"{rule.tool} {summary(rule)}".rstrip()


def guard_of(rule: Rule) -> str | None:
    return guard_name(rule.effect, rule.tool, rule.conditions)


def outdated_guard_of(rule: Rule) -> str | None:
    return outdated_guard_name(rule.effect, rule.tool, rule.conditions)
