"""Waiting for a person to answer a held call, where the agent cannot ask by itself."""

import time
from collections.abc import Callable

from armor_tui.hook.request import Request
from armor_tui.policy.call import Call
from armor_tui.policy.judging.verdict import Verdict
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls import held_calls, presence

_WAIT_WITH_AN_EDITOR = 120
_POLL_SECONDS = 0.1
_QUEUED = (
    "Nobody can be asked now, so it is queued for the user as {}. Do not try another way to do it. "
    "Go on with other work, and say at the end that this is waiting in `armor approvals`."
)


def wait_for_a_person(
    request: Request, call: Call, verdict: Verdict, judge_again: Callable[[], Verdict]
) -> Verdict:
    """Still a hold if nobody answered in time. The policy may change meanwhile, so the call is judged again."""
    paths, key, started = request.paths, held_calls.key_of(call, verdict), time.monotonic()
    has_asked = False
    while verdict.decision is Effect.HOLD:
        if said := held_calls.take_answer(paths, key):
            verdict = _answered(judge_again(), is_approved=said != held_calls.REJECTED)
            break
        if request.is_unattended:
            held_calls.ask(paths, key, call, verdict.prompt, held_calls.QUEUED)
            return verdict._replace(cause=f"held: {verdict.prompt}. {_QUEUED.format(held_calls.id_of(key))}")
        # An identical call that was waiting too may have used up the answer; then ask again.
        if not (has_asked and held_calls.is_asked(paths, key)):
            held_calls.ask(paths, key, call, verdict.prompt)
            has_asked = True
        if time.monotonic() - started >= _seconds_to_wait(request):
            how = f"Ask the user to run `armor approve {held_calls.id_of(key)}` in their own terminal, or to answer in the editor"
            return verdict._replace(
                cause=f"held: {verdict.prompt}. It needs a person's approval. {how}; then retry exactly this call."
            )
        time.sleep(_POLL_SECONDS)
        verdict = judge_again()
        # After a switch of branch, it is another call that is asked about.
        if verdict.decision is Effect.HOLD and (now := held_calls.key_of(call, verdict)) != key:
            held_calls.withdraw(paths, key)
            key = now
    held_calls.withdraw(paths, key)
    return verdict


def _seconds_to_wait(request: Request) -> float:
    if request.wait is not None:
        return request.wait
    return _WAIT_WITH_AN_EDITOR if presence.is_editor_open(request.paths) else 0


def _answered(verdict: Verdict, *, is_approved: bool) -> Verdict:
    """An approval lifts a hold and nothing else."""
    if verdict.decision is Effect.DENY:
        return verdict
    if is_approved:
        return verdict._replace(decision=Effect.ALLOW, cause="approved by a person")
    return verdict._replace(
        decision=Effect.DENY, cause=f"rejected by a person, after it was {verdict.reason}. Do not retry it."
    )
