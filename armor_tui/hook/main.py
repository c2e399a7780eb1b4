"""`armor hook`: reads one event from the agent, and prints the answer. A tool call goes on to `tool_call.py`.

An agent may let a call through after a crash, a timeout, broken JSON, a denial with no reason or one with an
extra key. So every failure here ends as a well-formed denial. That is why the code that judges is imported inside
`main`'s `try`, and each kind of event imports only its own part.
"""

import json
import re
import sys
from contextlib import suppress

from armor_tui.agents.dialect import BEFORE_MODEL, CALL, MODEL, PROMPT, Dialect, Event, Host
from armor_tui.agents.hook_flags import ALLOW_ACP
from armor_tui.base.errors import MAX_CALL_BYTES, MAX_NESTING, ArmorError
from armor_tui.base.js import Json, nests_deeper
from armor_tui.base.text import shorten, visible


def main(agent: Dialect, flags: list[str]) -> int:
    """Gives the exit status. Where nothing is printed, the agent goes on by its own permissions."""
    host, event = None, None
    try:
        if BEFORE_MODEL in flags and MODEL in agent.events:
            _skip_the_input()
            return _answer_model(agent, flags)
        payload = _read_payload()
        host = _host(agent, payload)
        event = host.read_event(payload)
        if event is None:
            return 0
        if event.kind == MODEL:
            return _answer_model(host, flags)
        if event.kind == PROMPT:
            return _answer_prompt(host, flags, event)
        return _answer_call(host, flags, event, payload)
    except BaseException as error:
        kind = event.kind if event else CALL
        if kind == PROMPT:
            # A prompt that cannot be looked at goes on to the agent, whose calls are still judged.
            return 0
        cause = str(error) if isinstance(error, ArmorError) else f"its hook failed with {error!r}"
        # An input that cannot be read does not say who sent it.
        return _say(host or _host(agent, None), kind, "deny", f"denied, because {cause}")


def _answer_call(host: Host, flags: list[str], event: Event, payload: Json) -> int:
    from armor_tui.hook.request import Request
    from armor_tui.hook.tool_call import answer_call

    request = Request(host, flags, event)
    answer = answer_call(request)
    decision = answer.decision
    if decision == "allow" and not (
        host.may_be_told_allow(payload) or (answer.is_approved and event.cannot_ask)
    ):
        decision = None
    if answer.launch:
        if said := host.sandboxed_answer(answer.launch, decision, _signed(answer.reason)):
            print(json.dumps(said))
        return 0
    if request.sandbox and event.kind == CALL and decision != "deny":
        # Without the record, the worst is a refusal by the wrapper.
        with suppress(OSError, ArmorError):
            host.let_run_bare(event, request.paths)
    return _say(host, event.kind, decision, answer.reason) if decision else 0


def _answer_prompt(host: Host, flags: list[str], event: Event) -> int:
    from armor_tui.hook.request import Request

    if ALLOW_ACP not in flags and (why := host.why_ungoverned()):
        from armor_tui.agents.registry import AGENTS

        # An editor is not told why a prompt was blocked, but it does show a reply that we give in the model's place.
        if not AGENTS[host.name].can_reply_for_the_model():
            return _say(host, PROMPT, "deny", why)
    request = Request(host, flags, event)
    request.scope()  # Records the folder in which the session began.
    text = (event.prompt or "").strip()
    if re.match(r"(?i)(armor|policy)\s", text) and "\n" not in text:
        from armor_tui.hook.prompt import reply_to

        if reply := reply_to(request, text):
            print(json.dumps(host.answer(PROMPT, "deny", reply)))
    return 0


def _answer_model(host: Host, flags: list[str]) -> int:
    """Stop a request to the model where the agent runs in a way that the hook cannot govern."""
    if ALLOW_ACP not in flags and (why := host.why_ungoverned()):
        return _say(host, MODEL, "deny", why)
    return 0


def _skip_the_input() -> None:
    """Read to the end, or the agent would count its broken pipe as a failed hook."""
    while sys.stdin.buffer.read(2**20):
        pass


def _read_payload() -> Json:
    data = sys.stdin.buffer.read(MAX_CALL_BYTES + 1)
    if len(data) > MAX_CALL_BYTES:
        _skip_the_input()
        raise ArmorError(f"the call is larger than the limit of {MAX_CALL_BYTES >> 20} MiB. Split it up.")
    try:
        payload = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ArmorError(f"the hook's input is not JSON: {error}") from error
    if nests_deeper(payload, MAX_NESTING):
        raise ArmorError(f"the call nests deeper than the limit of {MAX_NESTING} levels.")
    return payload


def _host(agent: Dialect, payload: Json) -> Host:
    """Who sent the event: the agent that the hook was installed for, or a program that loaded its hooks."""
    if agent.recognises(payload if isinstance(payload, dict) else {}):
        return agent
    from armor_tui.hook.guests import guest_of

    return guest_of(payload)


def _signed(reason: str) -> str:
    # `visible` also removes lone surrogates, which an agent's JSON parser may reject.
    return f"armor: {shorten(visible(reason), 1500)}"


def _say(host: Host, kind: str, decision: str, reason: str) -> int:
    """Print the answer, and give the exit status."""
    reason = _signed(reason)
    print(json.dumps(host.answer(kind, decision, reason)))
    if decision != "deny" or not host.denial_status:
        return 0
    print(reason, file=sys.stderr)
    return host.denial_status
