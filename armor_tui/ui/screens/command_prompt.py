"""The `:` prompt: the command language, with completion, a live preview and history."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.suggester import Suggester

from armor_tui.base.errors import ArmorError
from armor_tui.policy.language.commands import Edit, TypedCommand
from armor_tui.policy.language.parser import completions, parse
from armor_tui.storage.records import read_record, write_record
from armor_tui.ui.flows.commands import preview
from armor_tui.ui.screens.base import Dialog
from armor_tui.ui.widgets.bars import Bar
from armor_tui.ui.widgets.inputs import LineInput
from armor_tui.ui.widgets.lines import TextPane
from armor_tui.workflow.typed_commands.sources import resolve
from armor_tui.workflow.views.table import Cell, say

_REMEMBERED = 100
_AFTER_ID = ("remove", "move", "delete", "prioritize", "update", "get")


class _Completer(Suggester):
    def __init__(self, prompt: "CommandPrompt") -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._prompt = prompt

    async def get_suggestion(self, value: str) -> str | None:
        return self._prompt.completed(value)


class CommandPrompt(Dialog[TypedCommand]):
    HINTS = (("accept", "Run on the draft"), ("next_pane", "Complete"), ("back", "Cancel"))

    def __init__(self) -> None:
        super().__init__("Command")
        self.input = LineInput(
            placeholder='policy add hold bash starting with "git push"', suggester=_Completer(self)
        )
        self.choices = Bar()
        self.preview = TextPane(classes="preview", focusable=False)
        noted = read_record(self.desk.session.context.paths, "typed-commands")
        self._history = [text for text in noted if isinstance(text, str)] if isinstance(noted, list) else []
        self._back = 0
        self._unfinished = ""

    def contents(self) -> ComposeResult:
        yield Horizontal(Bar([Cell(" : ", "accent")], classes="label"), self.input, classes="line")
        yield from (self.choices, self.preview)

    def _choices(self, text: str) -> list[str]:
        head, _, started = text.rpartition(" ")
        session, words = self.desk.session, completions(text)
        own = session.tool_names() if "bash" in completions(f"{head} ") else []
        if head.lower().startswith("policy") and head.lower().endswith(_AFTER_ID) and len(head.split()) == 2:
            own = [rule.id for rule in session.rules.draft.policy.entries]
        return list(dict.fromkeys([*(word for word in own if word.startswith(started)), *words]))

    def completed(self, text: str) -> str | None:
        started = text.rpartition(" ")[2]
        return next((text + word[len(started) :] for word in self._choices(text)), None)

    def on_input_changed(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        text = self.input.text
        choices = self._choices(text)
        self.choices.show([Cell("    " + "  ".join(choices[:12]), "muted")])
        try:
            action = resolve(self.desk.session.context, parse(text))
            self.preview.show(
                preview(self.desk, action) if isinstance(action, Edit) else [say("Enter runs it.", "muted")]
            )
        except ArmorError as error:
            unfinished = choices or not text.strip()
            hint = (
                "Up and down recall earlier commands."
                if unfinished
                else str(error).replace(" Nothing was changed.", "")
            )
            self.preview.show([say(hint, "muted" if unfinished else "hold")])

    def do_next_pane(self) -> None:
        if whole := self.completed(self.input.text):
            self.input.text = f"{whole} "

    def _recall(self, step: int) -> None:
        if not self._back:
            self._unfinished = self.input.text
        self._back = max(0, min(self._back + step, len(self._history)))
        self.input.text = self._history[-self._back] if self._back else self._unfinished

    def do_up(self) -> None:
        self._recall(1)

    def do_down(self) -> None:
        self._recall(-1)

    async def do_accept(self) -> None:
        text, session = self.input.text.strip(), self.desk.session
        command = parse(text)
        # Tried first, so that a command that cannot be carried out stays here to be corrected.
        if isinstance(action := resolve(session.context, command), Edit):
            action.apply(session.open_policies[action.format].draft.policy)
        write_record(
            session.context.paths,
            "typed-commands",
            [*(old for old in self._history if old != text), text][-_REMEMBERED:],
        )
        await self.finish(command)
