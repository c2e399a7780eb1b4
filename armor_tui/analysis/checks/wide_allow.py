"""An allow that reaches further than it seems."""

from collections.abc import Iterator
from functools import lru_cache

from armor_tui.analysis.checks.findings import Audit, Finding, Fix, Severity
from armor_tui.analysis.proof.samples import samples
from armor_tui.policy.judging.command_matching import command_tests
from armor_tui.policy.judging.matching import Matching
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.conditions import COMMAND, HasText, Operator, Test
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.tools import SHELL, covers

_RUN_ANYTHING = (
    *(f"{program} -c 'any code'" for program in ("python", "python3")),
    *(f"{program} -e 'any code'" for program in ("node", "perl", "ruby", "bun")),
    *(
        f"{program} any-program"
        for program in ("sudo", "env", "npx", "uvx", "uv run", "npm exec", "bash", "sh", "source", "exec")
    ),
    "php -r 'any code'",
    "deno eval 'any code'",
    "awk 'BEGIN { system(\"any command\") }'",
)
_UNANCHORED = "is not anchored"
_SURPRISES = dict.fromkeys(_RUN_ANYTHING, "lets a program run whatever it is given") | {
    "find . -delete": "is for a program that can also delete"
}


@lru_cache(maxsize=65536)
def _surprise(tests: tuple[Test, ...]) -> tuple[str, str] | None:
    """A command that the tests also pass, and why."""
    matching = Matching()

    def passes(line: str) -> bool:
        return matching.passes(tests, line, False)

    if passes("rm -rf src"):
        return None  # Meant, or else a broad allow.
    for text in filter(passes, samples(tests[0])[:6]):
        if passes(line := f"rm -rf src {text}"):
            return line, _UNANCHORED
    return next(((line, cause) for line, cause in _SURPRISES.items() if passes(line)), None)


def _anchoring(audit: Audit, rule: Rule) -> Fix | None:
    test, *more = (test for _, tests in rule.texts for test in tests)
    if (
        more
        or test.operator not in (Operator.CONTAINS, Operator.MATCHES)
        or rule not in audit.rules.positions
        or rule.tool != SHELL
    ):
        return None
    anchored = (
        Test(Operator.STARTS_WITH, test.operand)
        if test.operator == Operator.CONTAINS
        else Test(Operator.MATCHES, f"^(?:{test.operand})")
    )
    new = editing.with_conditions(rule, [HasText(COMMAND, (anchored,)), *rule.conditions[1:]])
    return audit.replacing("anchor it at the start", rule, new)


def find(audit: Audit) -> Iterator[Finding]:
    for matcher in audit.each_matcher():
        rule = matcher.rule
        if rule.effect is not Effect.ALLOW:
            continue
        tests = tuple(command_tests(rule))
        if covers(rule.tool, SHELL) and tests and (found := _surprise(tests)):
            line, cause = found
            yield matcher.finding(
                Severity.WARNING,
                f"{cause}, so it also allows: {line}",
                _anchoring(audit, rule) if cause == _UNANCHORED else None,
            )
        elif any(path is None for path, _ in rule.texts):
            cause = "uses anyParam, which any text of a call can satisfy, even one that the agent adds. Name a field."
            yield matcher.finding(Severity.WARNING, cause)
