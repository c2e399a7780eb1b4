"""What a check reports, and what it works with."""

from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from armor_tui.policy import editing
from armor_tui.policy.call import SavedTest
from armor_tui.policy.evaluator import Policies
from armor_tui.policy.rule import Rule


class Severity(StrEnum):
    RISK = "risk"
    WARNING = "warning"
    NOTE = "note"


class Fix(NamedTuple):
    label: str
    # Builds the mended policy, of the kind that the finding is about.
    build: Callable[[], Any]


class Finding(NamedTuple):
    severity: Severity
    message: str
    entry: Any = None
    fix: Fix | None = None
    # Tells apart several findings of one check on one entry, in any version.
    topic: str = ""
    check: str = ""

    @property
    def identity(self) -> tuple[str, Severity, str, str]:
        return self.check, self.severity, self.entry.id if self.entry else "", self.topic


class Audit:
    def __init__(self, policies: Policies, tests: Sequence[SavedTest]) -> None:
        self.policies = policies
        self.rules = policies.rules
        self.tests = tests

    def each_rule(self) -> Iterator[Rule]:
        """The rules that can be understood."""
        return (rule for rule in self.rules.entries if not rule.error)

    def label(self, rule: Rule) -> str:
        return self.rules.label(rule)

    def replacing(self, label: str, rule: Rule, *new: Rule) -> Fix:
        return Fix(label, lambda: editing.replace(self.rules, self.rules.positions[rule] - 1, *new))

    def moving_above(self, rule: Rule, other: Rule) -> Fix:
        at, to = self.rules.positions[rule], self.rules.positions[other]
        return Fix(f"move it above #{to}", lambda: editing.move(self.rules, at - 1, to - 1))
