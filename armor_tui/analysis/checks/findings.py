"""What a check reports, and what it works with."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import StrEnum
from functools import cached_property, partial
from typing import Any, NamedTuple

from armor_tui.analysis.proof.budget import Budget, Cancelled
from armor_tui.base.text import shorten
from armor_tui.policy.call import Call, SavedTest
from armor_tui.policy.command_policies.layers import Layer
from armor_tui.policy.command_policies.model import Definition, title_of
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.phrases import phrase
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet

_STEPS_PER_QUESTION = 20_000
_STEPS_PER_ENTRY = 1_500
_LONGEST_NAME = 44


class Severity(StrEnum):
    RISK = "risk"
    WARNING = "warning"
    NOTE = "note"


class Fix(NamedTuple):
    label: str
    # Builds the mended policy, of the kind that the finding is about.
    build: Callable[[], Any]
    # The typed command that does the same, if there is one.
    typed: str = ""


class Finding(NamedTuple):
    severity: Severity
    message: str
    entry: Any = None
    fix: Fix | None = None
    # Tells apart several findings of one check on one entry, in any version.
    topic: str = ""
    check: str = ""
    # What it shares with alike findings, where that says more than the check's name.
    in_common: str = ""
    is_accepted: bool = False
    # The call that shows it.
    call: Call | None = None

    @property
    def identity(self) -> tuple[str, Severity, str, str]:
        return self.check, self.severity, self.entry.id if self.entry else "", self.topic


def named(rules: RuleSet, rule: Rule) -> str:
    """A rule by its place and its words. One that cannot be understood has only its id."""
    if rule.error:
        return rules.label(rule)
    return f"#{rules.positions[rule]} ({shorten(phrase(rule).text(), _LONGEST_NAME)})"


def _pattern_label(definition: Definition, pattern: Rule) -> str:
    return f"{title_of(definition)}: {pattern.id}"


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: list(Severity).index(finding.severity))


class Matcher(NamedTuple):
    """A rule, or a definition's pattern in the form of one."""

    rule: Rule
    entry: Any
    # Wording a rule takes time, and few rules have a finding.
    describe: Callable[[Rule], str]

    @property
    def label(self) -> str:
        return self.describe(self.rule)

    def finding(self, severity: Severity, text: str, fix: Fix | None = None) -> Finding:
        return Finding(
            severity, f"{self.label} {text}", self.entry, fix, "" if self.entry is self.rule else self.rule.id
        )


def severity_of_failing(rule: Rule) -> Severity:
    """A deny or hold that fails lets calls through; an allow that fails only annoys."""
    return Severity.WARNING if rule.effect is Effect.ALLOW else Severity.RISK


class Audit:
    def __init__(
        self,
        policies: Policies,
        tests: Sequence[SavedTest],
        is_cancelled: Callable[[], bool],
        enforcer: str = ARMOR,
    ) -> None:
        self.enforcer = enforcer
        self.policies = policies
        self.rules = policies.rules
        self.tests = tests
        self._is_cancelled = is_cancelled

    @cached_property
    def _budget(self) -> Budget:
        return Budget(25 * _STEPS_PER_QUESTION + _STEPS_PER_ENTRY * len(self._matchers), self._is_cancelled)

    def budget(self) -> Budget:
        """The budget for one question to a solver."""
        return self._budget.part(_STEPS_PER_QUESTION)

    @cached_property
    def _matchers(self) -> list[Matcher]:
        matchers = [Matcher(rule, rule, self.label) for rule in self.rules.entries if not rule.error]
        for definition in self.policies.commands.definitions:
            patterns = Layer("", definition.allow, definition.block, takes_part=False).rules.entries
            matchers += [Matcher(rule, definition, partial(_pattern_label, definition)) for rule in patterns]
        return matchers

    def each_matcher(self) -> Iterator[Matcher]:
        for matcher in self._matchers:
            if self._is_cancelled():
                raise Cancelled
            yield matcher

    def each_rule(self) -> Iterator[Rule]:
        """The rules that can be understood."""
        return (matcher.rule for matcher in self.each_matcher() if matcher.entry is matcher.rule)

    def label(self, rule: Rule) -> str:
        return named(self.rules, rule)

    def replacing(self, label: str, rule: Rule, *new: Rule) -> Fix | None:
        if rule not in self.rules.positions:
            return None
        return Fix(label, lambda: editing.replace(self.rules, self.rules.positions[rule] - 1, *new))

    def moving_above(self, rule: Rule, other: Rule) -> Fix:
        at, to = self.rules.positions[rule], self.rules.positions[other]
        return Fix(f"move it above #{to}", lambda: editing.move(self.rules, at - 1, to - 1))
