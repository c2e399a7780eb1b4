"""Characters that cannot be seen, and that make a rule mean something other than it shows."""

from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.base import js
from armor_tui.base.text import hidden_places, is_visible
from armor_tui.policy.rules.from_json import read_rule


def _hidden(text: str) -> set[int]:
    return set() if is_visible(text) else {at for at in hidden_places(text) if text[at] not in "\n\t"}


def _replacement(hidden: str) -> str:
    """A no-break space was meant as a space. Any other hidden character is dropped."""
    return " " if hidden.isspace() and not hidden.isascii() else ""


def _cleaned(value: js.Json) -> js.Json:
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_cleaned, value))
    if isinstance(value, str):
        hidden = _hidden(value)
        return "".join(_replacement(char) if at in hidden else char for at, char in enumerate(value))
    return value


def find(audit: Audit) -> Iterator[Finding]:
    for matcher in audit.each_matcher():
        rule = matcher.rule
        texts = [
            rule.id,
            rule.tool,
            *(text for each in (rule.act.lists if rule.act else ()) for text in each),
            *(
                text
                for path, tests in rule.texts
                for text in (*(path or ()), *(test.operand for test in tests))
            ),
        ]
        if hidden := sorted({text[at] for text in texts for at in _hidden(text)}):
            names = ", ".join(f"U+{ord(char):04X}" for char in hidden)
            fix = audit.replacing("remove them", rule, read_rule(_cleaned(rule.raw)))
            yield matcher.finding(
                Severity.RISK,
                f"holds invisible characters ({names}), so it does not match what it shows.",
                fix,
            )
