"""The actions that need no tab. Importing them is slow, so the first frame does without this module."""

from collections.abc import Callable

from armor_tui.ui.actions import (
    commands,
    editing,
    general,
    holding,
    installing,
    reviewing,
    sharing,
    starting,
    tidying,
)
from armor_tui.ui.editor import Editor
from armor_tui.ui.keys import Action

ACTIONS: dict[Action, Callable[[Editor], object]] = {
    Action.DEFAULT: editing.choose_default,
    Action.DISCARD: editing.discard_draft,
    Action.EXTERNAL: editing.edit_externally,
    Action.TEMPLATE: commands.choose_template,
    Action.GUARD: commands.choose_guard,
    Action.PROFILE: commands.choose_profile,
    Action.COMMAND: commands.open_prompt,
    Action.IMPORT: starting.choose_import,
    Action.TIDY: tidying.tidy_draft,
    Action.REPLAY: starting.replay_logs,
    Action.SUGGEST: starting.suggest_rules,
    Action.INSTALL: installing.offer_install,
    Action.REVIEW: reviewing.review,
    Action.UNCONFIRMED: reviewing.show_unconfirmed,
    Action.TRUST: sharing.review_shared,
    Action.WAITING: holding.answer_held,
    Action.HELP: general.show_help,
    Action.THEME: general.choose_theme,
}
