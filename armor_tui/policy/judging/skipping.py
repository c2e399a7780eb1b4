"""Which allowed calls need no prompt from the agent. A change here must keep `analysis/proof/skipping.py` true."""

import re

from armor_tui.acts.tools import PATH_READERS, PLAIN_HOUSEKEEPING
from armor_tui.policy.call import Call
from armor_tui.policy.judging.rulings import Outcome
from armor_tui.policy.judging.verdict import Verdict
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.tools import COMMON_TOOLS, SHELL, canonical

SHELL_TOOLS = (SHELL, "monitor")
# The tools whose acts are all that they do.
PLAIN_TOOLS = frozenset((*COMMON_TOOLS, *SHELL_TOOLS, "web_search", *PATH_READERS, *PLAIN_HOUSEKEEPING))
# What a shell call may carry beside its line. Any other key might ask for more than the line says.
_SHELL_KEYS = frozenset(
    "command description timeout timeout_ms run_in_background initial_wait mode shellId".split()
)


def allows_by_act(rule: Rule | None) -> bool:
    """An act rule that asks nothing at all is a `*` rule by another name."""
    act = rule.act if rule and rule.effect is Effect.ALLOW else None
    return bool(act and (act.kind or act.places or act.is_by_command or act.on))


def allows_by_server(rule: Rule | None) -> bool:
    return bool(rule and rule.effect is Effect.ALLOW and re.match(r"mcp__[^*]+?__.", rule.tool))


def _asks_for_more(tool: str, call: Call) -> bool:
    if not isinstance(call.input, dict):
        return tool != "apply_patch"
    given = {key for key, value in call.input.items() if value is not None and value is not False}
    if tool in SHELL_TOOLS:
        return call.line is None or not given <= _SHELL_KEYS
    return any("sandbox" in key.lower() for key in given)


def skips_prompt(verdict: Verdict, call: Call) -> bool:
    """Whether a hook with --skip-prompts vouches for the call. `verdict` is what `decide` gave."""
    if verdict.decision is not Effect.ALLOW or verdict.cause or verdict.outcome is None:
        return False
    return all(_vouches_for(outcome, call) for outcome in (verdict.outcome, verdict.overruled) if outcome)


def _vouches_for(outcome: Outcome, call: Call) -> bool:
    # Among the spellings of an MCP name that are all allowed, the outcome is that of the one that was sent.
    if allows_by_server(outcome.rule):
        return True
    tool = canonical(call.tool)
    if tool not in PLAIN_TOOLS or _asks_for_more(tool, call) or outcome.deciding_act is None:
        return False
    return all(allows_by_act(each.rule) and not each.act.is_unreadable for each in outcome.acts)
