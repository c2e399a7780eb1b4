"""Where the two enforcers differ on a call."""

from armor_tui.policy import data_classes, plugin
from armor_tui.policy.call import Call
from armor_tui.policy.evaluator import Policies, judge
from armor_tui.policy.verdict import ARMOR, ARMORCODEX


def classes_of(call: Call, enforcer: str) -> list[str]:
    return sorted(
        data_classes.classify(call.tool, call.input) if enforcer == ARMOR else plugin.subject_of(call).classes
    )


def disagreement(policies: Policies, call: Call) -> str | None:
    """What the plugin would say instead of the armor enforcer, and why."""
    ours, theirs = judge(policies, call), judge(policies, call, ARMORCODEX)
    if ours.decision is theirs.decision:
        return None
    why = plugin.explain_difference(policies.rules, call, ours, theirs)
    return f"armor says {ours.decision.upper()}, but the plugin says {theirs.decision.upper()}: {why}."
