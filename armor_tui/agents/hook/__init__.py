"""`armor hook`: answers one event. It runs for every tool call, so it imports as little as it can.

An agent may let a call through after a crash, a timeout, broken JSON, a denial with no reason or one with an
extra key. So every failure here ends as a well-formed denial.
"""

import json
import re
import sys

from armor_tui.agents.agent import CALL, PROMPT, Agent, Event
from armor_tui.base.errors import MAX_CALL_BYTES, MAX_NESTING, ArmorError
from armor_tui.base.js import Json, nests_deeper
from armor_tui.base.text import shorten, visible


def _read_payload() -> Json:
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
    if nests_deeper(payload, MAX_NESTING):
        raise ArmorError(f"the call nests deeper than the limit of {MAX_NESTING} levels.")
    return payload


def _answer(agent: Agent, kind: str, decision: str, reason: str) -> Json:
    # `visible` also removes lone surrogates, which an agent's JSON parser may reject.
    return agent.answer(kind, decision, f"armor: {shorten(visible(reason), 1500)}")


def _output(agent: Agent, flags: list[str], event: Event) -> Json:
    from armor_tui.agents.hook.request import Request

    request = Request(agent, flags, event)
    if event.kind != PROMPT:
        from armor_tui.agents.hook.tool_call import answer_call

        said = answer_call(request)
        return said and _answer(agent, event.kind, *said)
    request.scope()  # Records the folder in which the session began.
    text = (event.prompt or "").strip()
    if not re.match(r"(?i)(armor|policy)\s", text) or "\n" in text:
        return None
    from armor_tui.agents.hook.prompt import reply_to

    reply = reply_to(request, text)
    return reply and agent.answer(PROMPT, "deny", reply)


def main(agent: Agent, flags: list[str]) -> int:
    event = None
    try:
        event = agent.read_event(_read_payload())
        output = event and _output(agent, flags, event)
    except BaseException as error:
        kind = event.kind if event else CALL
        cause = str(error) if isinstance(error, ArmorError) else f"its hook failed with {error!r}"
        # A prompt that cannot be looked at goes on to the agent, whose calls are still judged.
        output = None if kind == PROMPT else _answer(agent, kind, "deny", f"denied, because {cause}")
    if output:
        print(json.dumps(output))
    return 0
