"""Answering the calls that are held."""

from functools import partial

from armor_tui.base.errors import Refusal
from armor_tui.policy.call import Call
from armor_tui.policy.language.typed_call import call_text
from armor_tui.storage.calls import held_calls
from armor_tui.ui.desk import Desk
from armor_tui.ui.flows.editing import add_rule
from armor_tui.ui.screens.picker import Option, Picker
from armor_tui.workflow import approvals
from armor_tui.workflow.views.calls import call_table
from armor_tui.workflow.views.table import Cell


async def draft_rule(desk: Desk, call: Call) -> None:
    from armor_tui.analysis.drafting import rule_for

    desk.session.rules.require_editable()
    await desk.app.main.show_tab("Rules")
    await add_rule(desk, desk.app.main.rules.select, *rule_for(desk.session.drafted, call))


async def answer_held(desk: Desk) -> None:
    desk.reload()
    waiting = desk.session.held
    if not waiting:
        raise Refusal("No call is waiting.")

    def answer(held: held_calls.Held, state: str) -> None:
        approvals.answer(desk.session.context, held, state)
        desk.reload()

    async def choose(held: held_calls.Held) -> None:
        whole = [call_table(held.call, held.reason)].copy
        options = [
            Option(Cell("Allow once", "allow"), "", partial(answer, held, held_calls.ONCE), whole),
            Option(
                Cell("Allow for the ticket", "allow"),
                "This same call, each time",
                partial(answer, held, held_calls.FOR_TICKET),
                whole,
            ),
            Option(Cell("Reject", "deny"), "", partial(answer, held, held_calls.REJECTED), whole),
            Option(
                Cell("Draft a rule", "accent"),
                "The call passes once you apply it",
                partial(draft_rule, desk, held.call),
                whole,
            ),
        ]
        await Picker(f"Held call {held.id}", options).pick()

    if len(waiting) == 1:
        await choose(waiting[0])
        return
    calls = [
        Option(
            Cell(held.id, "hold"),
            call_text(held.call)[:200],
            partial(choose, held),
            [call_table(held.call, held.reason)].copy,
        )
        for held in waiting
    ]
    await Picker("Held calls", calls).pick()
