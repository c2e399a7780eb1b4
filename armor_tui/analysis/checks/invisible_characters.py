"""Characters that cannot be seen, and that make a rule mean something other than it shows."""

from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.base import js
from armor_tui.base.text import is_visible
from armor_tui.policy.rules.from_json import read_rule


def _is_hidden(char: str) -> bool:
    return char not in "\n\t" and not is_visible(char)


def _cleaned(value: js.Json) -> js.Json:
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_cleaned, value))
    if isinstance(value, str):
        # A no-break space was meant as a space.
        return "".join(
            char if not _is_hidden(char) else " " * (char.isspace() and char > "\x7f") for char in value
        )
    return value


def find(audit: Audit) -> Iterator[Finding]:
    for matcher in audit.each_matcher():
        rule = matcher.rule
        texts = [
            rule.id,
            rule.tool,
            *(text for each in (rule.act[1:] if rule.act else ()) for text in each),
            *(
                text
                for path, tests in rule.texts
                for text in (*(path or ()), *(test.operand for test in tests))
            ),
        ]
        if hidden := sorted(
            {char for text in texts if not is_visible(text) for char in text if _is_hidden(char)}
        ):
            names = ", ".join(f"U+{ord(char):04X}" for char in hidden)
            fix = audit.replacing("remove them", rule, read_rule(_cleaned(rule.raw)))
            yield matcher.finding(
                Severity.RISK,
                f"holds invisible characters ({names}), so it does not match what it shows.",
                fix,
            )
