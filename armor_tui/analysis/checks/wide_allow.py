"""An allow that reaches further than it seems."""

from collections.abc import Iterator
from functools import lru_cache

from armor_tui.analysis.findings import Audit, Finding, Fix, Severity
from armor_tui.analysis.samples import samples
from armor_tui.policy import editing
from armor_tui.policy.conditions import COMMAND, CONTAINS, MATCHES, STARTS_WITH, Condition, Matching, Test
from armor_tui.policy.rule import Effect, Rule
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


@lru_cache(maxsize=65536)
def _surprise(tests: tuple[Test, ...]) -> tuple[str, bool] | None:
    """A command that the tests also pass, and whether anchoring them would stop it."""
    matching = Matching()

    def passes(line: str) -> bool:
        return matching.passes(tests, line, False)

    if passes("rm -rf src"):
        return None  # Meant, or else a broad allow.
    for text in filter(passes, samples(tests[0])[:6]):
        if passes(line := f"rm -rf src {text}"):
            return line, True
    return next(((line, False) for line in filter(passes, _RUN_ANYTHING)), None)


def _anchoring(audit: Audit, rule: Rule) -> Fix | None:
    test, *more = (test for condition in rule.conditions for test in condition.tests)
    if (
        more
        or test.operator not in (CONTAINS, MATCHES)
        or rule not in audit.rules.positions
        or rule.tool != SHELL
    ):
        return None
    anchored = (
        Test(STARTS_WITH, test.operand)
        if test.operator == CONTAINS
        else Test(MATCHES, f"^(?:{test.operand})")
    )
    new = editing.make_rule(
        rule.effect,
        rule.tool,
        [Condition(COMMAND, (anchored,))],
        rule.data_class,
        rule_id=rule.id,
        extra=editing.unknown_keys(rule),
    )
    return audit.replacing("anchor it at the start", rule, new)


def find(audit: Audit) -> Iterator[Finding]:
    for matcher in audit.each_matcher():
        rule = matcher.rule
        if rule.effect is not Effect.ALLOW:
            continue
        tests = tuple(test for path, tests in rule.conditions if path in (None, COMMAND) for test in tests)
        if covers(rule.tool, SHELL) and tests and tests[0].operator != "is" and (found := _surprise(tests)):
            cause = "is not anchored" if found[1] else "lets a program run whatever it is given"
            yield matcher.finding(
                Severity.WARNING,
                f"{cause}, so it also allows: {found[0]}",
                _anchoring(audit, rule) if found[1] else None,
            )
        elif any(path is None for path, _ in rule.conditions):
            cause = "uses anyParam, which any text of a call can satisfy, even one that the agent adds. Name a field."
            yield matcher.finding(Severity.WARNING, cause)
