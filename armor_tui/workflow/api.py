"""A verdict as plain values, for Python callers, JSON and MCP."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.call import Call
from armor_tui.policy.data_classes import mask
from armor_tui.policy.judging import evaluator
from armor_tui.policy.judging.enforcers import classes_of
from armor_tui.policy.judging.rulings import ActRuling
from armor_tui.policy.judging.verdict import ARMOR, ENFORCERS
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Rule
from armor_tui.storage.calls.calls_file import read_call


@dataclass(frozen=True)
class Judgement:
    decision: str
    rule: str | None
    data_classes: list[str]
    reason: str
    # Each is {"does", "in", "part", "target", "on", "decision", "rule", "source"}.
    acts: list[dict[str, str | None]] = field(default_factory=list, compare=False)
    # The shared file that decides. None for one's own policy.
    source: str | None = None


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


def judgement(policies: Policies, call: Call, enforcer: str, *, for_agent: bool = False) -> Judgement:
    """An agent is not told the ids in a file that is not trusted, since an id can say anything."""
    verdict = evaluator.decide(policies, call, enforcer)

    def id_of(rule: Rule | None, source: str) -> str | None:
        said = verdict.list_from(source)
        is_withheld = for_agent and source and not (said and said.rule_list.is_trusted)
        return rule.id if rule and not is_withheld else None

    return Judgement(
        verdict.decision.value,
        id_of(verdict.rule, verdict.source),
        classes_of(call, enforcer),
        verdict.reason,
        [_act_json(each, id_of(each.rule, each.source)) for each in verdict.acts],
        verdict.source or None,
    )


def _act_json(judged: ActRuling, rule: str | None) -> dict[str, str | None]:
    act = judged.act
    return {
        "does": act.kind.value,
        "in": act.place.value if act.place else None,
        "part": act.part.value if act.part else None,
        "target": mask(act.shown_target) or None,
        "on": mask(str(act.on)) if act.on else None,
        "decision": judged.decision.value,
        "rule": rule,
        "source": judged.source or None,
    }
