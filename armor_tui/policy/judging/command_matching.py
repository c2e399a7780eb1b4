"""How rules meet the commands of a shell line."""

import re
from collections.abc import Sequence
from typing import NamedTuple, assert_never

from armor_tui.policy.judging.act_verdicts import ByText
from armor_tui.policy.judging.subject import Subject
from armor_tui.policy.rules.conditions import (
    COMMAND,
    Condition,
    HasAct,
    HasData,
    HasText,
    HasValue,
    Operator,
    Test,
)
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import SHELL
from armor_tui.shell.command import Command
from armor_tui.shell.reader import ShellLine


def _is_on_the_command(condition: Condition) -> bool:
    """For an allow, `anyParam` and a data class see no other field."""
    match condition:
        case HasText(path) | HasValue(path):
            return path in (None, COMMAND)
        case HasData():
            return True
        case HasAct():
            return False
        case _:
            assert_never(condition)


def tests_the_command(rule: Rule) -> bool:
    return any(map(_is_on_the_command, rule.conditions))


def command_tests(rule: Rule) -> list[Test]:
    return [test for path, tests in rule.texts if path in (None, COMMAND) for test in tests]


def whole_line(rule: Rule) -> str | None:
    """The one line that an allow is for, if it names one."""
    return next((test.operand for test in command_tests(rule) if test.operator is Operator.EQUALS), None)


def written_texts(rule: Rule) -> list[str]:
    from armor_tui.policy.rules.literals import spelled_out

    return [text for test in command_tests(rule) for text in spelled_out(test)]


def _not_spelled_out(rule: Rule, command: Command) -> str | None:
    """A leading assignment or a redirect into a file that the allow does not name."""
    needs = {text: rf"(?<![^\s\0]){re.escape(text)}" for text in command.assignments}
    needs |= {
        each.source: rf"(?<![>&]){re.escape(each.operator)}\s*{re.escape(each.target.source)}"
        for each in command.writes
    }
    texts = written_texts(rule) if needs else []
    return next(
        (
            need
            for need, pattern in needs.items()
            if not any(re.search(pattern + r"(?![^\s\0])", text) for text in texts)
        ),
        None,
    )


class CommandSubject(Subject):
    """One command of a line, in the place of the call's `command`."""

    def __init__(self, call: Subject, line: str, command: Command) -> None:
        super().__init__(call.tool, call.input, call.matching, runs_a_line=True)
        self.line, self.command = line, command
        # The deny or hold that counts for this command because it matches the whole line.
        self.by_whole_line: Rule | None = None

    def matches(self, rule: Rule) -> bool:
        if not self.is_covered_by(rule):
            return bool(self.of_act and self.of_act.matches(rule))
        if not rule.conditions or rule is self.by_whole_line:
            return True
        if rule.effect is not Effect.ALLOW:
            return self.matches_any(rule, self.command.forms)
        if self.command.unreadable:
            return False
        if whole_line(rule) == self.line and self._allows(rule, self.line):
            return True
        return any(self._allows(rule, text) for text in self.command.as_written) and not _not_spelled_out(
            rule, self.command
        )

    def _allows(self, rule: Rule, text: str) -> bool:
        """Other fields of the input can narrow an allow, but never satisfy it."""
        return tests_the_command(rule) and all(
            self.matching.holds(
                each, {"command": text} if _is_on_the_command(each) else self.input, on_stall=False
            )
            for each in rule.conditions
        )

    def why_matched(self, rule: Rule) -> str:
        why = super().why_matched(rule)
        if rule is self.by_whole_line:
            return f"the whole line is {why}"
        is_peeled = (
            rule.effect is not Effect.ALLOW
            and rule.conditions
            and not rule.act
            and not self.matches_any(rule, self.command.as_written)
        )
        return (
            f"{why}, in another spelling: without sudo or quotes, or with its wrapper" if is_peeled else why
        )

    def why_skipped(self, rule: Rule) -> str:
        if rule.act:
            return super().why_skipped(rule)
        if rule.effect is Effect.ALLOW and self.is_covered_by(rule):
            if self.command.unreadable:
                return "the command cannot be read"
            if any(self._allows(rule, text) for text in self.command.as_written):
                return f"it does not spell out {_not_spelled_out(rule, self.command)}"
            if not tests_the_command(rule):
                return "an allow must test the command itself"
            return Subject(
                self.tool, {"command": self.command.text}, self.matching, runs_a_line=True
            ).why_skipped(rule)
        return self.with_command(self.command.text).why_skipped(rule)


class Part(NamedTuple):
    """One command's verdict."""

    decision: Effect
    rule: Rule | None
    subject: CommandSubject
    by_text: ByText

    @property
    def is_doubted(self) -> bool:
        """Whether it is held only because it cannot be read."""
        return self.decision is Effect.HOLD and self.rule is None


def decided_part(decision: Effect, rule: Rule | None, subject: CommandSubject, by_text: ByText) -> Part:
    subject.decider = rule or by_text.rule
    subject.by_whole_line = rule if rule is by_text.on_line and rule is not by_text.rule else None
    return Part(decision, rule, subject, by_text)


def _is_guarded(rules: RuleSet, subject: Subject) -> bool:
    """Whether a command that cannot be read might be slipping past a rule."""
    if rules.guards_the_shell or subject.tool == SHELL:
        return rules.guards_the_shell
    return any(
        rule.effect is not Effect.ALLOW and rule.conditions and subject.is_covered_by(rule)
        for rule in rules.entries
    )


def judge_commands(
    rules: RuleSet, candidates: Sequence[Rule], call: Subject, shell_line: ShellLine
) -> list[Part]:
    """`candidates` are those of `rules` that could match, in order."""
    # An argument list is also matched as it was sent.
    as_sent = not isinstance(call.input["command"], str)
    guarding = (rule for rule in candidates if rule.effect is not Effect.ALLOW and rule.conditions)
    on_line = next(
        (
            rule
            for rule in guarding
            if call.matches_any(rule, shell_line.lines) or (as_sent and call.matches(rule))
        ),
        None,
    )
    parts = []
    for command in shell_line.commands:
        subject = CommandSubject(call, shell_line.lines[0], command)
        is_in_doubt = bool(command.unreadable) and _is_guarded(rules, subject)
        by_text = ByText(subject.first_match(candidates), command, on_line, is_in_doubt)
        parts.append(decided_part(*by_text.verdict(rules, by_text.rule), subject, by_text))
    return parts


def strictest(parts: Sequence[Part]) -> Part:
    """Among equals, the command that a rule matched by itself tells the most."""
    return max(
        parts,
        key=lambda part: (
            part.decision.strictness,
            bool(part.rule and part.rule.conditions),
            not part.subject.by_whole_line,
        ),
    )
