"""Answering the calls that are held."""

from functools import partial

from armor_tui.base.errors import Refusal
from armor_tui.policy.language.typed_call import call_text
from armor_tui.storage.calls.held_calls import FOR_TICKET, ONCE, REJECTED, Held
from armor_tui.ui.dialogs.picker import Option, Picker
from armor_tui.ui.editor import DraftRule, Editor
from armor_tui.workflow import approvals
from armor_tui.workflow.views.calls import call_table
from armor_tui.workflow.views.table import Table


async def answer_held(editor: Editor) -> None:
    editor.reload()
    if not (waiting := editor.session.held):
        raise Refusal("No call is waiting.")
    calls = [
        Option(held.id, call_text(held.call)[:200], partial(_answer, editor, held), _whole(held), "hold")
        for held in waiting
    ]
    await (_answer(editor, waiting[0]) if len(waiting) == 1 else Picker("Held calls", calls).pick())


def _whole(held: Held) -> list[Table]:
    return [call_table(held.call, held.reason)]


async def _answer(editor: Editor, held: Held) -> None:
    def answer(state: str) -> None:
        approvals.answer(editor.session.context, held, state)
        editor.reload()

    whole, draft = _whole(held), partial(editor.send, DraftRule(held.call))
    options = [
        Option("Allow once", "", partial(answer, ONCE), whole, "allow"),
        Option(
            "Allow for the ticket", "This same call, each time", partial(answer, FOR_TICKET), whole, "allow"
        ),
        Option("Reject", "", partial(answer, REJECTED), whole, "deny"),
        Option("Draft a rule", "The call passes once you apply it", draft, whole, "accent"),
    ]
    await Picker(f"Held call {held.id}", options).pick()
