"""Tidying the draft."""

from armor_tui.base.text import count
from armor_tui.policy.document import same_content
from armor_tui.policy.language.commands import Edit
from armor_tui.policy.language.parser import parse
from armor_tui.ui.actions.reviewing import review
from armor_tui.ui.editor import Editor
from armor_tui.workflow.typed_commands.sources import resolve


async def tidy_draft(editor: Editor) -> None:
    open_policy, command = editor.session.rules, parse("policy tidy")
    open_policy.require_editable()
    before = open_policy.draft.policy
    edit = resolve(editor.session.context, command, before)
    assert isinstance(edit, Edit)
    after = edit.apply(before)
    if same_content(before, after):
        editor.say("The rules are tidy already.")
        return
    open_policy.edit(after, command.text)
    open_policy.attached = open_policy.attached.joined(edit.attached)
    editor.say(f"Tidied {count(len(before.entries), 'rule')} into {len(after.entries):,}.")
    await review(editor)
