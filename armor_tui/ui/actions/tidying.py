"""Tidying the draft."""

from collections.abc import Sequence

from armor_tui.base.text import count
from armor_tui.policy.document import same_content
from armor_tui.policy.language.commands import Edit
from armor_tui.ui.actions.reviewing import review
from armor_tui.ui.editor import Editor
from armor_tui.workflow.typed_commands.sources import tidying


async def tidy_draft(editor: Editor, imports: Sequence[Edit] = ()) -> None:
    open_policy = editor.session.rules
    open_policy.require_editable()
    before = open_policy.draft.policy
    edit = tidying(editor.session.context, before, imports)
    after = edit.apply(before)
    if same_content(before, after):
        editor.say("The rules are tidy already.")
        return
    open_policy.edit(after, "policy tidy")
    open_policy.attached = open_policy.attached.joined(edit.attached)
    editor.say(f"Tidied {count(len(before.entries), 'rule')} into {len(after.entries):,}.")
    await review(editor)
