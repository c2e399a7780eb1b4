"""The `:` prompt: the command language, with completion, a live preview and history."""

from collections.abc import Callable
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.suggester import Suggester

from armor_tui.analysis.review.change import run_tests
from armor_tui.analysis.review.diff import diff
from armor_tui.base.errors import ArmorError
from armor_tui.policy.language.commands import Edit, TypedCommand
from armor_tui.policy.language.parser import completions, parse
from armor_tui.storage.machine import this_moment
from armor_tui.storage.records import read_record, write_record
from armor_tui.typed_commands.sources import resolve
from armor_tui.ui.dialogs.dialog import Dialog
from armor_tui.ui.keys import Action, Handlers
from armor_tui.ui.widgets.bars import Bar
from armor_tui.ui.widgets.inputs import LineInput
from armor_tui.ui.widgets.lines import TextPane
from armor_tui.views.findings import caveats_table
from armor_tui.views.review import flip_rows, is_large, sizes
from armor_tui.views.rules import diff_table, limits_table
from armor_tui.views.table import Cell, Table, say
from armor_tui.workflow.session import Session

_REMEMBERED = 100
_RUNS_IT, _RECALL = say("Enter runs it.", "muted"), say("Up and down recall earlier commands.", "muted")
_AFTER_ID = ("remove", "move", "delete", "prioritize", "update", "get")


def preview_edit(session: Session, edit: Edit) -> list[Table]:
    """What the edit would do to the draft."""
    open_policy = session.open_policies[edit.format]
    policy = edit.apply(open_policy.draft.policy)
    outcomes = run_tests(session.drafted, open_policy.format.put(session.drafted, policy), session.tests)
    differences = diff(open_policy.draft.policy, policy)
    return [
        *(
            [say(f"{sizes(differences)}.", "strong")]
            if edit.attached.caveats and is_large(differences)
            else []
        ),
        caveats_table(edit.attached.caveats),
        limits_table(differences),
        diff_table(differences, ""),
        Table("Tests that would change", flip_rows(outcomes)),
    ]


class _Completer(Suggester):
    def __init__(self, complete: Callable[[str], str | None]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._complete = complete

    async def get_suggestion(self, value: str) -> str | None:
        return self._complete(value)


class CommandPrompt(Dialog[TypedCommand]):
    HINTS = (
        (Action.ACCEPT, "Run on the draft"),
        (Action.NEXT_PANE, "Complete"),
        (Action.PAGE_DOWN, "Read on"),
        (Action.BACK, "Cancel"),
    )

    def __init__(self, text: str) -> None:
        super().__init__("Command")
        self.input = LineInput(
            text, "policy add deny writing in migrations", suggester=_Completer(self.completed)
        )
        self.choices = Bar()
        self.preview = TextPane(classes="preview", focusable=False)
        noted = read_record(self.session.context.paths, "typed-commands")
        self._history = [text for text in noted if isinstance(text, str)] if isinstance(noted, list) else []
        self._back = 0
        self._unfinished = ""
        self._outcome_of: object = None
        self._tables: list[Table] = []

    def contents(self) -> ComposeResult:
        yield Horizontal(Bar([Cell(" : ", "accent")], classes="label"), self.input, classes="line")
        yield from (self.choices, self.preview)

    def _choices(self, text: str) -> list[str]:
        head, _, started = text.rpartition(" ")
        session, words = self.session, completions(text)
        own = session.tool_names() if "bash" in completions(f"{head} ") else []
        if head.lower().startswith("policy") and head.lower().endswith(_AFTER_ID) and len(head.split()) == 2:
            own = [rule.id for rule in session.rules.draft.policy.entries]
        return list(dict.fromkeys([*words, *(word for word in own if word.startswith(started))]))

    def completed(self, text: str) -> str | None:
        started = text.rpartition(" ")[2]
        return next((text + word[len(started) :] for word in self._choices(text)), None)

    @on(LineInput.Changed)
    def redraw(self) -> None:
        text = self.input.text
        choices = self._choices(text)
        self.choices.show([Cell("    " + "  ".join(choices[:12]), "muted")])
        try:
            self.preview.show(self._outcome(text))
        except ArmorError as error:
            mistake = say(str(error).replace(" Nothing was changed.", ""), "hold")
            self.preview.show([_RECALL if choices or not text.strip() else mistake])

    def _outcome(self, text: str) -> list[Table]:
        """Kept while the line and the draft stay, since one such as tidying can take seconds."""
        if (asked := (text.strip(), self.session.drafted)) != self._outcome_of:
            action = resolve(self.session.context, parse(text, this_moment()), self.session.drafted.rules)
            self._tables = preview_edit(self.session, action) if isinstance(action, Edit) else [_RUNS_IT]
            self._outcome_of = asked
        return self._tables

    def _complete(self) -> None:
        if whole := self.completed(self.input.text):
            self.input.text = f"{whole} "

    def _recall(self, step: int) -> None:
        if not self._back:
            self._unfinished = self.input.text
        self._back = max(0, min(self._back + step, len(self._history)))
        self.input.text = self._history[-self._back] if self._back else self._unfinished

    def actions(self) -> Handlers:
        recall: Handlers = {Action.UP: partial(self._recall, 1), Action.DOWN: partial(self._recall, -1)}
        paging = {action: self.preview.actions()[action] for action in (Action.PAGE_DOWN, Action.PAGE_UP)}
        return (
            super().actions() | recall | paging | {Action.NEXT_PANE: self._complete, Action.ACCEPT: self._run}
        )

    async def _run(self) -> None:
        text, session = self.input.text.strip(), self.session
        command = parse(text, this_moment())
        # Tried first, so that a command that cannot be carried out stays here to be corrected.
        self._outcome(text)
        history = [*(old for old in self._history if old != text), text]
        write_record(session.context.paths, "typed-commands", history[-_REMEMBERED:])
        await self.finish(command)
