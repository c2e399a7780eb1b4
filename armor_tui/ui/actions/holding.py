"""Answering the calls that are held."""

from functools import partial

from armor_tui.base.errors import Refusal
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.language.typed_call import example_text
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls import held_calls
from armor_tui.storage.calls.held_calls import FOR_TICKET, ONCE, REJECTED, Held
from armor_tui.ui.actions.allowing import let_through
from armor_tui.ui.dialogs.full_trace import show_full_trace
from armor_tui.ui.dialogs.picker import Option, Picker
from armor_tui.ui.editor import Editor
from armor_tui.ui.keys import Action, Handlers
from armor_tui.views.calls import call_table
from armor_tui.views.table import Table, say
from armor_tui.views.trace import past_tables
from armor_tui.workflow import approvals

_STANDS = say("You approved this call for the rest of its session.", "muted")
_ANSWERED = {ONCE: "Allowed once.", FOR_TICKET: "Allowed for the session.", REJECTED: "Rejected."}


async def answer_held(editor: Editor) -> None:
    editor.reload()
    waiting, standing = editor.session.held, held_calls.standing(editor.session.context.paths)
    if not (waiting or standing):
        raise Refusal("No call is waiting.")
    calls = [
        Option(
            held.id,
            example_text(held.call, 200),
            partial(_answer, editor, held),
            partial(_whole, editor, held),
            "hold",
        )
        for held in waiting
    ]
    for held in standing:
        preview = [_STANDS, call_table(held.call, "")]
        calls.append(
            Option(
                "Take back", example_text(held.call, 200), partial(_take_back, editor, held), preview, "deny"
            )
        )
    await (
        _answer(editor, waiting[0]) if len(calls) == len(waiting) == 1 else Picker("Held calls", calls).pick()
    )


def _take_back(editor: Editor, held: Held) -> None:
    approvals.take_back(editor.session.context, held)
    editor.say("Taken back: this call is held again.")


def _whole(editor: Editor, held: Held) -> list[Table]:
    """The call comes first, since it is what the person answers for, and a reason can fill the pane."""
    session = editor.session
    why = past_tables(session.active, held.call, Effect.HOLD, held.reason, with_plugin=session.has_plugin)
    return [call_table(held.call, ""), *why]


class _Answers(Picker):
    HINTS = (
        (Action.ACCEPT, "Choose"),
        (Action.ADD, "Rule"),
        (Action.PAGE_DOWN, "More"),
        Action.TRACE,
        Action.BACK,
    )

    def __init__(self, held: Held, options: list[Option]) -> None:
        super().__init__(f"Held call {held.id}", options)
        self._call = held.call

    def actions(self) -> Handlers:
        trace = partial(show_full_trace, self.session, self.session.active, self._call, ARMOR)
        draft = partial(self.leave_for, partial(let_through, self.editor, self._call))
        return super().actions() | {Action.TRACE: trace, Action.ADD: draft}


async def _answer(editor: Editor, held: Held) -> None:
    def answer(state: str) -> None:
        approvals.answer(editor.session.context, held, state)
        editor.reload()
        editor.say(_ANSWERED[state])

    whole, draft = _whole(editor, held), partial(let_through, editor, held.call)
    options = [
        Option("Allow once", "", partial(answer, ONCE), whole, "allow"),
        Option(
            "Allow for the session", "This same call, each time", partial(answer, FOR_TICKET), whole, "allow"
        ),
        Option("Reject", "", partial(answer, REJECTED), whole, "deny"),
        Option("Draft a rule", "The call passes once you apply it", draft, whole, "accent"),
    ]
    await _Answers(held, options).pick()
