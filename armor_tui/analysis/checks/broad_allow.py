"""An allow of every shell command, every file write, every tool, or every act of a kind that can do anything."""

from collections.abc import Iterator
from functools import lru_cache

from armor_tui.acts.act import Kind
from armor_tui.analysis.checks.findings import Audit, Finding, Severity
from armor_tui.policy.judging.matching import Matching
from armor_tui.policy.judging.subject import Subject
from armor_tui.policy.rules.conditions import Condition, HasAct
from armor_tui.policy.rules.editing import with_effect
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.tools import ANY_TOOL, FILE_WRITERS, OTHER_SHELLS, SHELL, covers

# Texts with nothing in common: a condition that passes them all narrows nothing.
_UNRELATED = ("rm -rf ~", "q", "Z9 /x")


_EVERY_ACT = {
    None: "every act",
    Kind.WRITE: "every file write",
    Kind.DELETE: "every deletion",
    Kind.RUN: "all code, also inline,",
    Kind.UNKNOWN: "every unknown call",
}


def _reach_of_acts(asked: HasAct) -> str | None:
    has_command = bool(asked.commands) and "*" not in asked.commands
    return None if has_command or asked.flags or asked.places or asked.on else _EVERY_ACT.get(asked.kind)


def _reach(rule: Rule) -> str | None:
    if rule.act:
        return _reach_of_acts(rule.act)
    if rule.tool == ANY_TOOL:
        return "every call of every tool"
    if any(covers(rule.tool, tool) for tool in (SHELL, *OTHER_SHELLS)):
        return "every shell command"
    return "every file write" if any(covers(rule.tool, tool) for tool in FILE_WRITERS) else None


@lru_cache(maxsize=65536)
def _narrows_nothing(tool: str, conditions: tuple[Condition, ...]) -> bool:
    rule = Rule({}, "", Effect.ALLOW, tool, conditions)
    inputs = ({"command": text, "file_path": text} for text in _UNRELATED)
    return all(Subject(rule.tool, value, Matching()).matches(rule) for value in inputs)


def find(audit: Audit) -> Iterator[Finding]:
    # A shared file has no default: its last rule speaks like any other, and lifts each person's default of hold.
    default = None if audit.policies.rules_are_shared else audit.rules.default_rule
    for rule in audit.each_rule():
        candidate = rule.effect is Effect.ALLOW and rule is not default
        if (
            candidate
            and (reach := _reach(rule))
            and (rule.act or _narrows_nothing(rule.tool, rule.conditions))
        ):
            fix = audit.replacing("hold them instead", rule, with_effect(rule, Effect.HOLD))
            yield Finding(Severity.RISK, f"{audit.label(rule)} allows {reach} that reaches it.", rule, fix)
