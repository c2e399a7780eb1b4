"""A verdict as plain values, for Python callers, JSON and MCP."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.call import Call
from armor_tui.policy.data_classes import mask
from armor_tui.policy.judging import evaluator
from armor_tui.policy.judging.enforcers import classes_of
from armor_tui.policy.judging.evaluator import Policies
from armor_tui.policy.judging.verdict import ARMOR, ENFORCERS, ActVerdict
from armor_tui.storage.calls.calls_file import read_call


@dataclass(frozen=True)
class Judgement:
    decision: str
    rule: str | None
    data_classes: list[str]
    reason: str
    # Each is {"does", "in", "target", "decision", "rule"}.
    acts: list[dict[str, str | None]] = field(default_factory=list, compare=False)


def judge(
    policy: Policies,
    tool: str,
    input: Json,
    *,
    enforcer: str = ARMOR,
    cwd: str | None = None,
    root: str | None = None,
    workspace: str | None = None,
    project: str | None = None,
    ticket: str | None = None,
    plan: Sequence[str] | None = None,
) -> Judgement:
    if enforcer not in ENFORCERS:
        raise ArmorError(f"There is no enforcer {enforcer}. Use {' or '.join(ENFORCERS)}.")
    scope = {
        "cwd": cwd,
        "root": root,
        "workspace": workspace,
        "project": project,
        "ticket": ticket,
        "plan": plan,
    }
    return judgement(policy, read_call({"tool": tool, "input": input, **scope}).call, enforcer)


def judgement(policies: Policies, call: Call, enforcer: str) -> Judgement:
    verdict = evaluator.decide(policies, call, enforcer)
    rule = verdict.rule.id if verdict.rule else None
    acts = list(map(_act_json, verdict.acts))
    return Judgement(verdict.decision.value, rule, classes_of(call, enforcer), verdict.reason, acts)


def _act_json(judged: ActVerdict) -> dict[str, str | None]:
    act = judged.act
    return {
        "does": act.kind.value,
        "in": act.place.value if act.place else None,
        "target": mask(act.shown_target) or None,
        "decision": judged.decision.value,
        "rule": judged.rule.id if judged.rule else None,
    }
