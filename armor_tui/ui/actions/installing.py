"""Installing the hook, as `armor install` does, for the agents that a person ticks."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from armor_tui.agents import install as installer
from armor_tui.agents import using_secrets
from armor_tui.agents.enforcement import has_flag, open_route, sandbox_sentence, survey
from armor_tui.agents.hook_flags import ALLOW_ACP, AUTO_APPROVE, NO_SANDBOX, SKIP_PROMPTS
from armor_tui.agents.registry import AGENTS
from armor_tui.agents.settings import FileChange
from armor_tui.agents.setup import Agent, Status
from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.storage.paths import Paths, short_path
from armor_tui.ui.dialogs.dialog import Page, Step
from armor_tui.ui.dialogs.picker import Checklist, Option
from armor_tui.ui.editor import Editor
from armor_tui.ui.keys import Action, Handlers
from armor_tui.views.table import Cell, Row, Table, say

_WHAT_IT_DOES = "The hook judges each call. Other settings stay, and a backup is kept."


class _Offer(NamedTuple):
    agent: Agent
    status: Status
    changes: Sequence[FileChange] = ()
    error: str = ""
    # Whether its hook has --skip-prompts now.
    is_skipping: bool = False
    route: str | None = None

    @property
    def is_usual(self) -> bool:
        """A hook that is there already may serve another policy, so it is replaced only on request."""
        is_missing = not self.status.is_installed
        return bool(self.changes) and is_missing and installer.is_on_this_machine(self.agent)

    @property
    def about(self) -> str:
        if self.error:
            return "its settings cannot be changed"
        if not self.changes:
            return "installed" if self.status.enforces else "installed, but not enforcing"
        if not installer.is_on_this_machine(self.agent):
            return "not found on this machine"
        files = ", ".join(short_path(change.path) for change in self.changes if not change.is_program)
        return f"{'updates' if self.status.is_installed else 'adds to'} {files or 'its shell wrapper'}"

    def tables(self) -> list[Table]:
        if self.error:
            return [say(self.error, "deny")]
        facts = [_status_row(self.status)] if self.status.is_installed else []
        return [Table("", facts + _note_rows(self)), *map(installer.change_table, self.changes)]


def _status_row(status: Status) -> Row:
    return [Cell("ON", "allow") if status.enforces else Cell("OFF", "deny"), Cell(status.detail)]


def _note_rows(offer: _Offer) -> list[Row]:
    """Once a hook is in place and still off, its status names the cure."""
    is_due = offer.agent.install_note and (offer.changes or offer.status.enforces)
    is_unbound = offer.status.enforces and not offer.status.is_sandboxed
    notes = [
        ("OPEN", offer.route),
        ("OPEN", sandbox_sentence(offer.status) if is_unbound else None),
        ("THEN", offer.agent.install_note if is_due else None),
    ]
    return [[Cell(label, "hold"), Cell(text)] for label, text in notes if text]


def _offers(paths: Paths, *, skip_prompts: bool | None = None) -> list[_Offer]:
    """One for each agent, with those on this machine first. Unless `skip_prompts` is given, each keeps its own."""
    statuses = {status.name: status for status in survey(paths).statuses}

    def offer(agent: Agent) -> _Offer:
        try:
            auto_approve, is_skipping, allow_acp = (
                has_flag(agent, paths, flag) for flag in (AUTO_APPROVE, SKIP_PROMPTS, ALLOW_ACP)
            )
            skips = is_skipping if skip_prompts is None else skip_prompts
            changes = installer.plan(
                agent,
                paths,
                install=True,
                auto_approve=auto_approve,
                skip_prompts=skips,
                allow_acp=allow_acp,
                no_sandbox=has_flag(agent, paths, NO_SANDBOX),
            )
        except ArmorError as error:
            return _Offer(agent, statuses[agent.name], error=str(error))
        status = statuses[agent.name]
        return _Offer(agent, status, changes, is_skipping=is_skipping, route=open_route(status, paths))

    return list(map(offer, sorted(AGENTS.values(), key=installer.is_on_this_machine, reverse=True)))


class _InstallList(Checklist):
    HINTS = (
        (Action.APPLY, "Install"),
        (Action.CYCLE, "Tick"),
        (Action.PAGE_DOWN, "Read on"),
        (Action.BACK, "Not now"),
    )

    def __init__(self, paths: Paths, intro: Sequence[Table]) -> None:
        self._paths, self._offers = paths, _offers(paths)
        # The row after the agents' is the tick box for --skip-prompts.
        self._skip_row = len(self._offers)
        ticked = {at for at, offer in enumerate(self._offers) if offer.is_usual}
        if any(offer.is_skipping for offer in self._offers):
            self._offers, ticked = _offers(paths, skip_prompts=True), ticked | {self._skip_row}
        super().__init__("Install the hook", self._rows(), ticked, lambda _: None, intro)

    def _rows(self) -> list[Option]:
        agents = (
            Option(offer.agent.title, offer.about, lambda: None, offer.tables()) for offer in self._offers
        )
        able = " and ".join(agent.title for agent in AGENTS.values() if agent.can_skip_prompt)
        about = [
            say(installer.SKIPPING_MEANS, "hold"),
            say(f"It works in {able}, and nowhere else.", "muted"),
        ]
        return [
            *agents,
            Option(
                "Skip prompts", "the agent does not ask again about what armor allows", lambda: None, about
            ),
        ]

    def _toggle(self) -> None:
        if self.options.cursor == self._skip_row:
            self._offers = _offers(self._paths, skip_prompts=self._skip_row not in self._ticked)
            self._plain = self._rows()
            # A hook that enforces this policy is what the box is about, so it need not be ticked as well.
            for at, offer in enumerate(self._offers):
                if offer.status.enforces and offer.agent.can_skip_prompt:
                    self._ticked = self._ticked | {at} if offer.changes else self._ticked - {at}
        super()._toggle()

    def _refuse_enter(self) -> None:
        raise Refusal(f"Enter alone never installs. Press {self.editor.keymap[Action.APPLY]}.")

    async def _install(self) -> None:
        editor, context = self.editor, self.session.context
        installer.require_installable(context)
        if not (chosen := [self._offers[at] for at in sorted(self._ticked - {self._skip_row})]):
            raise Refusal(f"Tick an agent first, with {editor.keymap[Action.CYCLE]}.")
        if error := next(filter(None, (offer.error for offer in chosen)), None):
            raise Refusal(error)
        self.close()
        try:
            installer.install(context, [change for offer in chosen for change in offer.changes])
        except ArmorError as failure:
            # Nothing was written. A file may have changed, so the changes are worked out and shown again.
            await offer_install(editor, self.step, failure=str(failure))
            return
        finally:
            self.session.rules.reload()
            self.session.read_side_files()
            editor.state.survey()
        await _show_outcome(editor, [offer.agent for offer in chosen])

    def actions(self) -> Handlers:
        return super().actions() | {Action.APPLY: self._install, Action.ACCEPT: self._refuse_enter}


def _policy_rows(editor: Editor) -> list[Row]:
    rules = editor.session.rules
    if rules.draft.is_dirty:
        text = f"Your draft counts only once it is applied. {editor.keymap[Action.REVIEW]} reviews it."
    elif not rules.active.policy.entries:
        text = "The policy has no rules yet, so the hook protects only armor itself."
    else:
        return []
    return [[Cell("NOTE", "hold"), Cell(text)]]


async def _show_outcome(editor: Editor, agents: Sequence[Agent]) -> None:
    offers = [offer for offer in _offers(editor.session.context.paths) if offer.agent in agents]
    rows = [row for offer in offers for row in (_status_row(offer.status), *_note_rows(offer))]
    undo = " and ".join(f"`armor uninstall {offer.agent.name}`" for offer in offers)
    tables = [
        Table("", rows + _policy_rows(editor)),
        say(f"Restart an agent that is running. To undo this: {undo}.", "muted"),
    ]
    page = Page("Installed", tables, "Done")
    page.HINTS = page.HINTS[:1]
    await page.open()


async def offer_install(editor: Editor, step: Step | None = None, failure: str = "") -> None:
    if editor.session.context.paths.is_shared:
        editor.say("A shared file needs no hook of its own. Install it from `armor`, for your own policy.")
        return
    if editor.state.sample:
        raise Refusal("The demo installs nothing.")
    context = editor.session.context
    rows = _policy_rows(editor)
    with suppress(ArmorError):
        if using_secrets.offer(context):
            rows.append([Cell("NOTE", "hold"), Cell(f"{using_secrets.WHY} {using_secrets.HOW}")])
    if failure:
        rows.insert(0, [Cell("NOT DONE", "deny"), Cell(failure)])
    if not context.actor.is_person:
        rows.append(
            [Cell("READ ONLY", "hold"), Cell(f"Only a person can install, and {context.actor.doubt}.")]
        )
    dialog = _InstallList(context.paths, [Table("", [*rows, [Cell(_WHAT_IT_DOES, "muted")]])])
    dialog.step = step
    await dialog.pick()
