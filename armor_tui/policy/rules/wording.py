"""A rule in the words of the command language."""

import json
import re

from armor_tui.base import js
from armor_tui.base.text import is_visible
from armor_tui.policy.rules import conditions as ops
from armor_tui.policy.rules.conditions import COMMAND, Condition, Path, Test
from armor_tui.policy.rules.guards import guard_name, outdated_guard_name
from armor_tui.policy.rules.rule import Rule
from armor_tui.policy.tools import SHELL

OPERATOR_WORDS = {
    ops.CONTAINS: "containing",
    ops.STARTS_WITH: "starting with",
    ops.ENDS_WITH: "ending with",
    ops.EQUALS: "equal to",
    ops.MATCHES: "matching",
    ops.PATH_CONTAINS: "touching",
    ops.IS: "is",
}
ANY_FIELD = "any"


def quote(text: str) -> str:
    """The text as one word of the language, where a backslash is an ordinary character."""
    if not is_visible(text):
        return "e" + json.dumps(text)
    if re.fullmatch(r"[\w./~@:=+-]+", text):
        return text
    if '"' in text and "'" not in text:
        return f"'{text}'"
    return '"' + text.replace('"', '""') + '"'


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


def operand_text(test: Test) -> str:
    """The operand as a person types it: after `is`, a text that is not JSON needs no JSON quotes."""
    if test.operator == ops.IS:
        value = json.loads(test.operand)
        if isinstance(value, str) and read_test(ops.IS, value) == test:
            return value
    return test.operand


def read_test(operator: str, typed: str) -> Test:
    if operator != ops.IS:
        return Test(operator, typed)
    try:
        value = json.loads(typed)
        json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError):
        value = typed
    return Test(operator, js.dumps(value))


def tests_in_words(tests: tuple[Test, ...]) -> str:
    return " and ".join(
        f"{OPERATOR_WORDS.get(test.operator, 'matching')} {quote(operand_text(test))}" for test in tests
    )


def _condition_in_words(condition: Condition, tool: str) -> str:
    tests = tests_in_words(condition.tests)
    if condition.path == usual_path(tool):
        return tests
    if condition.path is None:
        return f"anywhere {tests}"
    return f"where {quote(field_name(condition.path))} {tests}"


def conditions_in_words(rule: Rule) -> str:
    usual_first = sorted(rule.conditions, key=lambda condition: condition.path != usual_path(rule.tool))
    parts = [_condition_in_words(condition, rule.tool) for condition in usual_first]
    if rule.data_class:
        parts.append(f"for {rule.data_class}")
    return " ".join(parts)


def in_words(rule: Rule) -> str:
    if rule.error:
        return js.dumps(rule.raw)
    return f"{rule.effect} {rule.tool} {conditions_in_words(rule)}".rstrip()


def summary(rule: Rule) -> str:
    """What a list shows after the effect and the tool."""
    if name := guard_of(rule):
        return f"guard {name}"
    return js.dumps(rule.raw) if rule.error else conditions_in_words(rule)


def guard_of(rule: Rule) -> str | None:
    return None if rule.data_class else guard_name(rule.effect, rule.tool, rule.conditions)


def outdated_guard_of(rule: Rule) -> str | None:
    return None if rule.data_class else outdated_guard_name(rule.effect, rule.tool, rule.conditions)
