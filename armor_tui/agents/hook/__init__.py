"""`armor hook`: answers one event. It runs for every tool call, so it imports as little as it can.

Codex lets a call through after a crash, a timeout, broken JSON, a denial with no reason or one with an
extra key. So every failure here ends as a well-formed denial.
"""

import json
import sys

from armor_tui.base.errors import MAX_CALL_BYTES, MAX_NESTING, ArmorError
from armor_tui.base.js import Json, nests_deeper
from armor_tui.base.text import shorten, visible

PRE_TOOL_USE, PERMISSION_REQUEST, PROMPT = "PreToolUse", "PermissionRequest", "UserPromptSubmit"


def answer(event: str, decision: str, reason: str) -> Json:
    # `visible` also removes lone surrogates, which Codex's JSON parser would reject.
    reason = f"armor: {shorten(visible(reason), 1500)}"
    if event == PERMISSION_REQUEST:
        said = {"decision": {"behavior": decision, **({"message": reason} if decision == "deny" else {})}}
        return {"hookSpecificOutput": {"hookEventName": event, **said}}
    return {
        "hookSpecificOutput": {
            "hookEventName": PRE_TOOL_USE,
            "permissionDecision": decision,
            "permissionDecisionReason": reason,
        }
    }


def _read_payload() -> dict[str, Json]:
    data = sys.stdin.buffer.read(MAX_CALL_BYTES + 1)
    if len(data) > MAX_CALL_BYTES:
        # Read to the end, or the agent would count its broken pipe as a failed hook.
        while sys.stdin.buffer.read(2**20):
            pass
        raise ArmorError(f"the call is larger than the limit of {MAX_CALL_BYTES >> 20} MiB. Split it up.")
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ArmorError(f"the hook's input is not JSON: {error}") from error
    if not isinstance(payload, dict) or not isinstance(payload.get("hook_event_name"), str):
        raise ArmorError("the hook's input has no hook_event_name.")
    # An event that is not ours passes, so another spelling of ours must not be taken for one.
    events = {name.lower(): name for name in (PRE_TOOL_USE, PERMISSION_REQUEST, PROMPT)}
    sent = payload["hook_event_name"]
    payload["hook_event_name"] = events.get(sent.strip().lower().replace("_", ""), sent)
    if nests_deeper(payload, MAX_NESTING):
        raise ArmorError(f"the call nests deeper than the limit of {MAX_NESTING} levels.")
    return payload


def main(agent: str, flags: list[str]) -> int:
    event, output = PRE_TOOL_USE, None
    try:
        payload = _read_payload()
        event = payload["hook_event_name"]
        from armor_tui.agents.hook.request import Request

        if event == PROMPT:
            from armor_tui.agents.hook.prompt import answer_prompt

            output = answer_prompt(Request(agent, flags, payload))
        elif event in (PRE_TOOL_USE, PERMISSION_REQUEST):
            from armor_tui.agents.hook.tool_call import answer_call

            output = answer_call(Request(agent, flags, payload))
    except BaseException as error:
        cause = str(error) if isinstance(error, ArmorError) else f"its hook failed with {error!r}"
        # A prompt that cannot be looked at goes on to the agent, whose calls are still judged.
        output = None if event == PROMPT else answer(event, "deny", f"denied, because {cause}")
    if output:
        print(json.dumps(output))
    return 0
