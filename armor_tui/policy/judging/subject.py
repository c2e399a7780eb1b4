"""What rules are matched against, and why each one matches or does not."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import assert_never

from armor_tui.base.js import Json
from armor_tui.policy.judging.act_matching import ActSubject
from armor_tui.policy.judging.matching import MISSING, Matching, value_at
from armor_tui.policy.rules.conditions import Condition, HasAct, HasData, HasText, HasValue
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import SHELL, covers

# Narrows the rules to those that could match a call of this tool with these texts in it.
Selector = Callable[[RuleSet, str, Iterable[str]], Sequence[Rule]]


def every_rule(rules: RuleSet, _tool: str, _texts: Iterable[str]) -> Sequence[Rule]:
    """The plain scan: the reference for the index."""
    return rules.entries


def haystack_of(texts: Iterable[str]) -> str:
    """The texts in the form in which a rule's required literals are looked for."""
    return "\n".join(texts).lower().encode("ascii", "replace").decode()


def by_literals(literals: Mapping[Rule, Collection[str]]) -> Selector:
    """Passes over a rule if the call has none of its literals. For one call, that is quicker than an index."""

    def select(rules: RuleSet, _tool: str, texts: Iterable[str]) -> list[Rule]:
        is_there = haystack_of(texts).__contains__
        return [rule for rule in rules.entries if not (own := literals.get(rule)) or any(map(is_there, own))]

    return select


class Subject:
    """A call's whole input."""

    def __init__(self, tool: str, call_input: Json, matching: Matching, runs_a_line: bool = False) -> None:
        self.tool, self.input, self.matching = tool, call_input, matching
        # If so, the rules for `bash` apply whatever the tool is called.
        self.runs_a_line = runs_a_line
        self.decider: Rule | None = None
        # The act that decides, once the acts have been judged.
        self.of_act: ActSubject | None = None

    def is_covered_by(self, rule: Rule) -> bool:
        return covers(rule.tool, self.tool) or (self.runs_a_line and covers(rule.tool, SHELL))

    def matches(self, rule: Rule) -> bool:
        if self.of_act and rule.act:
            return self.of_act.matches(rule)
        return self.is_covered_by(rule) and all(self.holds(rule, condition) for condition in rule.conditions)

    def fresh(self) -> "Subject":
        """The same call, with no rule or act decided yet."""
        return Subject(self.tool, self.input, self.matching, self.runs_a_line)

    def with_command(self, text: str) -> "Subject":
        return Subject(self.tool, {**self.input, "command": text}, self.matching, self.runs_a_line)

    def matches_any(self, rule: Rule, commands: Iterable[str]) -> bool:
        """Whether the rule matches this shell call with one of these texts as its command."""
        return self.is_covered_by(rule) and any(self.with_command(text).matches(rule) for text in commands)

    def holds(self, rule: Rule, condition: Condition) -> bool:
        return self.matching.holds(condition, self.input, on_stall=rule.effect is not Effect.ALLOW)

    def first_match(self, rules: Iterable[Rule]) -> Rule | None:
        self.decider = next(filter(self.matches, rules), None)
        return self.decider

    def why_matched(self, rule: Rule) -> str:
        from armor_tui.policy.rules.wording import summary

        return summary(rule) or ("any call" if rule.is_catch_all else f"any call of {rule.tool}")

    def why_skipped(self, rule: Rule) -> str:
        from armor_tui.policy.rules.wording import guard_of, summary

        if rule.act:
            return self.of_act.why_skipped(rule) if self.of_act else "only armor's hook knows of acts"
        if not self.is_covered_by(rule):
            return f"only for {rule.tool}"
        if guard_of(rule):
            return f"not caught by {summary(rule)}"
        return next((self._why_not(each) for each in rule.conditions if not self.holds(rule, each)), "")

    def _why_not(self, condition: Condition) -> str:
        from armor_tui.policy.rules.wording import field_name, tests_in_words, usual_path

        match condition:
            case HasAct():
                return "only for acts"
            case HasData(data_class):
                return f"no {data_class} data"
            case HasText(_, tests) if any(test.operand in self.matching.stalled for test in tests):
                return "its regex ran out of time"
            case HasText(path) | HasValue(path):
                name, wanted = field_name(path), tests_in_words(condition)
                if path is None:
                    return f"no value {wanted}"
                if value_at(self.input, path) is MISSING:
                    return f"the input has no {name}"
                is_usual = isinstance(condition, HasText) and path == usual_path(
                    SHELL if self.runs_a_line else self.tool
                )
                return f"not {wanted}" if is_usual else f"{name} is not {wanted.removeprefix('is ')}"
            case _:
                assert_never(condition)
