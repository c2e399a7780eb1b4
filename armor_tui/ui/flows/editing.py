"""Ways to change the draft."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from textual.app import SuspendNotSupported

from armor_tui.analysis.findings import Finding
from armor_tui.policy import editing
from armor_tui.policy.entries import Document
from armor_tui.policy.errors import ArmorError, Refusal
from armor_tui.policy.rule import Effect, Rule
from armor_tui.storage.decoding import decode, parse_json
from armor_tui.storage.policy_file import Stored
from armor_tui.ui.desk import Desk
from armor_tui.ui.screens.picker import Option, Picker
from armor_tui.workflow.lane import Lane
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

    lane = desk.session.rules
    lane.require_editable()
    rules = lane.draft.policy

    def save(rule: Rule) -> None:
        desk.edit(lane, editing.insert(rules, [rule], index), since=rules)
        added(rule)

    await RuleForm(rules, start, index, is_new=True).open(save)


async def choose_default(desk: Desk) -> None:
    lane = desk.session.rules
    lane.require_editable()

    def choose(effect: Effect) -> None:
        desk.edit(lane, editing.set_default(lane.draft.policy, effect), f"default {effect}")

    options = [
        Option(effect_cell(effect), about, partial(choose, effect)) for effect, about in _DEFAULTS.items()
    ]
    await Picker(
        "When no rule matches a call", options, start=list(_DEFAULTS).index(lane.draft.policy.default)
    ).pick()


def draft_fix(desk: Desk, findings: Sequence[Finding]) -> None:
    fix = next((finding.fix for finding in findings if finding.fix), None)
    if desk.assessment.findings_of != desk.session.drafted:
        raise Refusal("The last edit is still being checked. Try again in a moment.")
    if fix is None:
        raise Refusal("There is no ready fix for this.")
    policy = fix.build()
    desk.edit(desk.session.lane_of(policy), policy)
    desk.say(f"Drafted: {fix.label}.")


def _read_text(lane: Lane, text: str) -> Stored:
    parse_json(text)  # Its error carries the line and column.
    edited = lane.read_text(text)
    if edited.policy.fault:
        raise ArmorError(edited.policy.fault)
    return edited


def _take(desk: Desk, lane: Lane, since: Document, edited: Stored) -> None:
    lane.take_text(edited, since)
    desk.changed()


async def edit_as_text(desk: Desk, lane: Lane, text: str | None = None) -> None:
    from armor_tui.ui.screens.text_editor import TextEditor

    lane.require_writable()
    editor = TextEditor(
        f"Mend {lane.active.path.name}",
        lane.as_text() if text is None else text,
        partial(_read_text, lane),
        is_unsaved=text is not None,
    )
    await editor.open(partial(_take, desk, lane, lane.draft.policy))


async def edit_externally(desk: Desk, lane: Lane) -> None:
    lane.require_writable()
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    since = lane.draft.policy
    try:
        with tempfile.TemporaryDirectory(prefix="armor-draft-") as folder:
            path = Path(folder, "draft.json")
            path.write_text(lane.as_text(), encoding="utf-8")
            with desk.app.suspend():
                failure = _run(command, path)
            text = decode(path.read_bytes(), "replace")
    except (OSError, SuspendNotSupported) as error:
        failure = str(error)
    if failure:
        raise ArmorError(f"{command}: {failure}. The draft is unchanged. $EDITOR names the program to use.")
    try:
        _take(desk, lane, since, _read_text(lane, text))
    except ArmorError:
        await edit_as_text(desk, lane, text)


def _run(command: str, path: Path) -> str:
    # Nothing may be raised while the app is suspended: Textual would not take the terminal back.
    try:
        code = subprocess.run([*shlex.split(command), str(path)], check=False).returncode
    except (OSError, ValueError) as error:
        return str(error)
    return f"it ended with status {code}" if code else ""
