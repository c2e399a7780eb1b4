"""A person's answer to a held call."""

import math
import time

from armor_tui.base.errors import Refusal
from armor_tui.storage.calls import held_calls, presence
from armor_tui.storage.calls.activity import log_answer
from armor_tui.storage.calls.held_calls import Held
from armor_tui.workflow.context import Context


def find_held(context: Context, held_id: str) -> Held:
    for held in held_calls.waiting(context.paths):
        if held.id == held_id:
            return held
    raise Refusal(
        f"No call {held_id} is waiting: it was answered, or it expired. `armor approvals` lists those that are."
    )


def answer(context: Context, held: Held, state: str) -> None:
    context.actor.require_person("answer a held call")
    if find_held(context, held.id).key != held.key:
        raise Refusal("That call was replaced by another. Look at it again.")
    log_answer(context.paths, held.id, is_approved=state != held_calls.REJECTED)
    held_calls.answer(context.paths, held.key, state)


def take_back(context: Context, held: Held) -> None:
    context.actor.require_person("take back an approval")
    held_calls.take_back(context.paths, held.key)


def go_away(context: Context, seconds: float = math.inf) -> None:
    context.actor.require_person("say that they are away")
    presence.set_away(context.paths, time.time() + seconds)


def come_back(context: Context) -> None:
    context.actor.require_person("say that they are back")
    presence.set_away(context.paths, 0)


def away_in_words(context: Context) -> str:
    """Empty unless the person is away."""
    if (until := presence.away_until(context.paths)) is None:
        return ""
    return "away" if until == math.inf else time.strftime("away until %a %H:%M", time.localtime(until))
