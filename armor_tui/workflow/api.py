"""A verdict as plain values, for Python callers, JSON and MCP."""

from collections.abc import Sequence
from dataclasses import dataclass

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.call import Call
from armor_tui.policy.judging import evaluator
from armor_tui.policy.judging.enforcers import classes_of
from armor_tui.policy.judging.evaluator import Policies
from armor_tui.policy.judging.verdict import ARMOR, ENFORCERS
from armor_tui.storage.calls.calls_file import read_call


@dataclass(frozen=True)
class Judgement:
    decision: str
    rule: str | None
    data_classes: list[str]
    reason: str


def judge(
    policy: Policies,
    tool: str,
    input: Json,
    *,
    enforcer: str = ARMOR,
    cwd: str | None = None,
    workspace: str | None = None,
    project: str | None = None,
    ticket: str | None = None,
    plan: Sequence[str] | None = None,
) -> Judgement:
    if enforcer not in ENFORCERS:
        raise ArmorError(f"There is no enforcer {enforcer}. Use {' or '.join(ENFORCERS)}.")
    scope = {"cwd": cwd, "workspace": workspace, "project": project, "ticket": ticket, "plan": plan}
    return judgement(policy, read_call({"tool": tool, "input": input, **scope}).call, enforcer)


def judgement(policies: Policies, call: Call, enforcer: str) -> Judgement:
    verdict = evaluator.decide(policies, call, enforcer)
    rule = verdict.rule.id if verdict.rule else None
    return Judgement(verdict.decision.value, rule, classes_of(call, enforcer), verdict.reason)
