"""Ways to change the draft."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from textual.app import SuspendNotSupported

from armor_tui.analysis.checks.findings import Finding
from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.policy.document import Document
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.storage.decoding import decode, parse_json
from armor_tui.storage.policies.policy_file import Stored
from armor_tui.ui.desk import Desk
from armor_tui.ui.screens.picker import Option, Picker
from armor_tui.workflow.open_policy import OpenPolicy
from armor_tui.workflow.views.table import effect_cell

_DEFAULTS = {
    Effect.DENY: "Block it. Only what a rule allows can run",
    Effect.HOLD: "Ask a person",
    Effect.ALLOW: "Let it run. Only what a rule catches is stopped",
}


async def add_rule(
    desk: Desk, added: Callable[[Rule], object], start: Rule | None = None, index: int = 0
) -> None:
    from armor_tui.ui.screens.rule_form import RuleForm

    open_policy = desk.session.rules
    open_policy.require_editable()
    rules = open_policy.draft.policy

    def save(rule: Rule) -> None:
        desk.edit(open_policy, editing.insert(rules, [rule], index), since=rules)
        added(rule)

    await RuleForm(rules, start, index, is_new=True).open(save)


async def choose_default(desk: Desk) -> None:
    open_policy = desk.session.rules
    open_policy.require_editable()

    def choose(effect: Effect) -> None:
        desk.edit(open_policy, editing.set_default(open_policy.draft.policy, effect), f"default {effect}")

    options = [
        Option(effect_cell(effect), about, partial(choose, effect)) for effect, about in _DEFAULTS.items()
    ]
    await Picker(
        "When no rule matches a call", options, start=list(_DEFAULTS).index(open_policy.draft.policy.default)
    ).pick()


def draft_fix(desk: Desk, findings: Sequence[Finding]) -> None:
    fix = next((finding.fix for finding in findings if finding.fix), None)
    if desk.assessment.findings_of != desk.session.drafted:
        raise Refusal("The last edit is still being checked. Try again in a moment.")
    if fix is None:
        raise Refusal("There is no ready fix for this.")
    policy = fix.build()
    desk.edit(desk.session.open_policy_of(policy), policy)
    desk.say(f"Drafted: {fix.label}.")


def _read_text(open_policy: OpenPolicy[Any], text: str) -> Stored[Any]:
    parse_json(text)  # Its error carries the line and column.
    edited = open_policy.read_text(text)
    if edited.policy.fault:
        raise ArmorError(edited.policy.fault)
    return edited


def _take(desk: Desk, open_policy: OpenPolicy[Any], since: Document, edited: Stored[Any]) -> None:
    open_policy.take_text(edited, since)
    desk.changed()


async def edit_as_text(desk: Desk, open_policy: OpenPolicy[Any], text: str | None = None) -> None:
    from armor_tui.ui.screens.text_editor import TextEditor

    open_policy.require_writable()
    editor = TextEditor(
        f"Mend {open_policy.active.path.name}",
        open_policy.as_text() if text is None else text,
        partial(_read_text, open_policy),
        is_unsaved=text is not None,
    )
    await editor.open(partial(_take, desk, open_policy, open_policy.draft.policy))


async def edit_externally(desk: Desk, open_policy: OpenPolicy[Any]) -> None:
    open_policy.require_writable()
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    since = open_policy.draft.policy
    try:
        with tempfile.TemporaryDirectory(prefix="armor-draft-") as folder:
            path = Path(folder, "draft.json")
            path.write_text(open_policy.as_text(), encoding="utf-8")
            with desk.app.suspend():
                failure = _run(command, path)
            text = decode(path.read_bytes(), "replace")
    except (OSError, SuspendNotSupported) as error:
        failure = str(error)
    if failure:
        raise ArmorError(f"{command}: {failure}. The draft is unchanged. $EDITOR names the program to use.")
    try:
        _take(desk, open_policy, since, _read_text(open_policy, text))
    except ArmorError:
        await edit_as_text(desk, open_policy, text)


def _run(command: str, path: Path) -> str:
    # Nothing may be raised while the app is suspended: Textual would not take the terminal back.
    try:
        code = subprocess.run([*shlex.split(command), str(path)], check=False).returncode
    except (OSError, ValueError) as error:
        return str(error)
    return f"it ended with status {code}" if code else ""
