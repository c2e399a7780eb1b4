"""`armor approvals`, `approve`, `reject`, `away` and `back`."""

from argparse import Namespace

from armor_tui.agents.context import context_for
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import count
from armor_tui.cli.interrupting import finish_first
from armor_tui.cli.output import show, show_json
from armor_tui.policy.language.scope_clauses import seconds_in
from armor_tui.storage.calls import held_calls
from armor_tui.views.calls import call_table
from armor_tui.views.table import say
from armor_tui.workflow import approvals


def list_held(arguments: Namespace) -> int:
    context = context_for(arguments.policy)
    waiting, standing = held_calls.waiting(context.paths), held_calls.standing(context.paths)
    if arguments.json:
        listed = standing if arguments.given else waiting
        show_json([{"id": held.id, **held.call.to_json(), "reason": held.reason} for held in listed])
        return 0
    tables = []
    if away := approvals.away_in_words(context):
        tables.append(say(f"You are {away}, so held calls are queued here. `armor back` ends that.", "hold"))
    if not arguments.given:
        how = "`armor approve ID` lets a call through once; `armor reject ID` refuses it."
        tables += (call_table(held.call, held.reason, held.id) for held in waiting)
        tables.append(say(how if waiting else "No call is waiting."))
    tables += (call_table(held.call, "", f"{held.id} · approved for its whole session") for held in standing)
    if standing or arguments.given:
        tables.append(say("`armor reject ID` takes an approval back." if standing else "No approval stands."))
    show(tables)
    return 0


def _answer(arguments: Namespace, state: str, done: str) -> int:
    context = context_for(arguments.policy)
    context.actor.require_person("answer a held call")
    held = approvals.find_held(context, arguments.id)
    finish_first()
    approvals.answer(context, held, state)
    show([call_table(held.call, held.reason, held.id), say(done, "strong")])
    return 0


def approve(arguments: Namespace) -> int:
    if arguments.for_ticket:
        return _answer(
            arguments, held_calls.FOR_TICKET, "Approved: this same call passes for the rest of its session."
        )
    return _answer(
        arguments, held_calls.ONCE, "Approved once. If the agent has stopped waiting, tell it to retry."
    )


def reject(arguments: Namespace) -> int:
    context = context_for(arguments.policy)
    for held in held_calls.standing(context.paths):
        if held.id == arguments.id:
            approvals.take_back(context, held)
            show([call_table(held.call, "", held.id), say("Taken back: this call is held again.", "strong")])
            return 0
    return _answer(arguments, held_calls.REJECTED, "Rejected.")


def away(arguments: Namespace) -> int:
    context, typed = context_for(arguments.policy), " ".join(arguments.words)
    if not typed:
        approvals.go_away(context)
    elif seconds := seconds_in(typed.removeprefix("for ")):
        approvals.go_away(context, seconds)
    else:
        raise ArmorError(f'"{typed}" is no length of time. Write it as in: armor away for 8 hours.')
    what = "A call that would be asked about is refused and queued, and the agent goes on with other work."
    show([say(f"You are {approvals.away_in_words(context)}. {what} `armor back` ends it.", "hold")])
    return 0


def back(arguments: Namespace) -> int:
    context = context_for(arguments.policy)
    approvals.come_back(context)
    waiting = held_calls.waiting(context.paths)
    queue = (
        f"`armor approvals` lists the {count(len(waiting), 'call')} in the queue."
        if waiting
        else "No call is waiting."
    )
    show([say(f"You are asked again. {queue}", "strong")])
    return 0
