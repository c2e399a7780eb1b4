"""A wildcard, or the slashes around a regex, which a rule takes for plain characters."""

import re
from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.base import regex
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.conditions import HasText, Operator, Test

# A path such as /etc/ has slashes too, so it takes a flag, a space or `\s` to tell.
_BETWEEN_SLASHES = r"/(.+)/(?:i|g|gi|ig)|/([^/]*(?:\\[sb]| )[^/]*)/"
# Where a * can only have been meant as a wildcard. In "containing rm *" it may be the shell's own.
_WILDCARDS = {
    Operator.STARTS_WITH: r"\*$",
    Operator.ENDS_WITH: r"^\*",
    Operator.CONTAINS: r"^\*",
    Operator.PATH_CONTAINS: r"\*",
}


def _slip(test: Test) -> tuple[str, str] | None:
    """What is taken literally, and the operand without it, if there is one."""
    operator, operand = test
    if operator in (Operator.MATCHES, Operator.SEARCH) and (found := re.fullmatch(_BETWEEN_SLASHES, operand)):
        inner = found[1] or found[2]
        return "slashes around a regex are plain characters", "" if regex.problem(inner) else inner
    if operator in _WILDCARDS and re.search(_WILDCARDS[operator], operand):
        rest = re.sub(r"^\*+/?|\*+$", "", operand)
        return (
            'a * is no wildcard here, and "matching" takes a regex',
            "" if "*" in rest else rest,
        )
    return None


def find(audit: Audit) -> Iterator[Finding]:
    for matcher in audit.each_matcher():
        rule = matcher.rule
        slips = ((test, slip) for _, tests in rule.texts for test in tests if (slip := _slip(test)))
        if not (first := next(slips, None)):
            continue
        slipped, (cause, meant) = first
        conditions = [
            condition._replace(
                tests=tuple(
                    test._replace(operand=meant) if test == slipped else test for test in condition.tests
                )
            )
            if isinstance(condition, HasText)
            else condition
            for condition in rule.conditions
        ]
        can_fix = meant and rule is matcher.entry
        fix = (
            audit.replacing(f"use {meant}", rule, editing.with_conditions(rule, conditions))
            if can_fix
            else None
        )
        yield matcher.finding(Severity.WARNING, f"looks for the very text {slipped.operand}: {cause}.", fix)
