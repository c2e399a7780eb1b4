"""What rules are matched against, and why each one matches or does not."""

from collections.abc import Callable, Iterable

from armor_tui.policy.conditions import IS, MISSING, Condition, Matching, value_at
from armor_tui.policy.js import Json
from armor_tui.policy.rule import Effect, Rule
from armor_tui.policy.tools import covers
from armor_tui.policy.words import field_name, summary, tests_in_words, usual_path

Classifier = Callable[[str, Json], frozenset[str]]


class Subject:
    """A call's whole input."""

    def __init__(self, tool: str, call_input: Json, classify: Classifier, matching: Matching) -> None:
        self.tool = tool
        self.input = call_input
        self.matching = matching
        self.decider: Rule | None = None
        self._classify = classify
        self._classes: frozenset[str] | None = None

    @property
    def classes(self) -> frozenset[str]:
        if self._classes is None:
            self._classes = self._classify(self.tool, self.input)
        return self._classes

    def matches(self, rule: Rule) -> bool:
        if not covers(rule.tool, self.tool):
            return False
        for condition in rule.conditions:
            if not self.holds(rule, condition):
                return False
        return rule.data_class is None or rule.data_class in self.classes

    def holds(self, rule: Rule, condition: Condition) -> bool:
        return self.matching.holds(condition, self.input, on_stall=rule.effect is not Effect.ALLOW)

    def first_match(self, rules: Iterable[Rule]) -> Rule | None:
        self.decider = next(filter(self.matches, rules), None)
        return self.decider

    def why_matched(self, rule: Rule) -> str:
        return summary(rule) or ("any call" if rule.is_catch_all else f"any call of {rule.tool}")

    def why_skipped(self, rule: Rule) -> str:
        if not covers(rule.tool, self.tool):
            return f"only for {rule.tool}"
        for condition in rule.conditions:
            if not self.holds(rule, condition):
                return self._why_not(condition)
        return f"no {rule.data_class} data"

    def _why_not(self, condition: Condition) -> str:
        if any(test.operand in self.matching.stalled for test in condition.tests):
            return "its regex ran out of time"
        if condition.path is None:
            return f"no value {tests_in_words(condition.tests)}"
        name = field_name(condition.path)
        if value_at(self.input, condition.path) is MISSING:
            return f"the input has no {name}"
        wanted = tests_in_words(condition.tests)
        if condition.path == usual_path(self.tool) and condition.tests[0].operator != IS:
            return f"not {wanted}"
        return f"{name} is not {wanted.removeprefix('is ') if condition.tests[0].operator == IS else wanted}"
