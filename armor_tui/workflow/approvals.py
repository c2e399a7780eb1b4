"""A person's answer to a held call."""

from armor_tui.base.errors import Refusal
from armor_tui.storage.calls import held_calls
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
    held_calls.answer(context.paths, held.key, state)
