"""The one table of keys. Dispatch, the key bar, help, the palette and the docs all read it."""

from collections.abc import Mapping
from typing import NamedTuple

from armor_tui.base.text import did_you_mean


class Action(NamedTuple):
    id: str
    keys: str
    label: str
    purpose: str
    # What to say when the key is pressed where it does nothing.
    needs: str = ""


_LIST = "It works in the first pane of the Rules tab."
GROUPS: dict[str, tuple[Action, ...]] = {
    "Move": (
        Action("down", "j,down", "Down", "Next row"),
        Action("up", "k,up", "Up", "Previous row"),
        Action("top", "g,home", "Top", "First row"),
        Action("bottom", "G,end", "Bottom", "Last row"),
        Action("page_down", "pagedown", "Page down", "Next page"),
        Action("page_up", "pageup", "Page up", "Previous page"),
        Action("next_pane", "tab", "Next", "Next pane or field"),
        Action("previous_pane", "shift+tab", "Previous", "Previous pane or field"),
        Action("list_pane", "1", "List", "Go to the list"),
        Action("tests_pane", "2", "Tests", "Go to the tests"),
        Action("findings_pane", "3", "Findings", "Go to the findings"),
        Action("detail_pane", "4", "Detail", "Go to the selected entry's detail"),
        Action("why_pane", "5", "Why", "Go to the selected call's trace"),
        Action("next_tab", "]", "Next tab", "Next tab"),
        Action("previous_tab", "[", "Previous tab", "Previous tab"),
    ),
    "Edit the draft": (
        Action("add", "a", "Add", "Add at the top; in Activity, draft a rule from the call", _LIST),
        Action("edit", "e", "Edit", "Edit the selected row", _LIST),
        Action("accept", "enter", "Open", "Edit or choose the selected row; save a form"),
        Action("delete", "d", "Delete", "Delete the selected row", _LIST),
        Action("move_down", "J,alt+down", "Lower", "Move the rule down", _LIST),
        Action("move_up", "K,alt+up", "Raise", "Move the rule up", _LIST),
        Action(
            "cycle",
            "space",
            "Cycle",
            "Cycle a rule's effect or a test's expectation; switch a mapping",
            _LIST,
        ),
        Action("default", "s", "Default", "Set the default decision"),
        Action("template", "T", "Template", "Replace the rules by a template"),
        Action("guard", "b", "Guard", "Add a guard: ready-made rules against a common danger"),
        Action("profile", "P", "Profile", "Switch to a profile, or save one"),
        Action("command", ":", "Command", "Type a command, such as policy add deny bash"),
        Action("undo", "u", "Undo", "Undo"),
        Action("redo", "ctrl+r", "Redo", "Redo"),
        Action("external", "E", "Editor", "Edit the draft in $EDITOR"),
        Action("save", "ctrl+s", "Save", "Save a form from any of its fields"),
    ),
    "Try": (
        Action("try", "t", "Try", "Try a call"),
        Action(
            "pin",
            "p",
            "Save test",
            "Save the selected call as a test",
            "Try a call first, or go to the tests.",
        ),
        Action("scope", "o", "Scope", "Set the workspace, project, ticket and folder of tried calls"),
        Action("fix", "f", "Fix", "Draft the fix of a finding", "Select a finding, or a rule marked with !."),
    ),
    "Start from what you have": (
        Action("import", "i", "Import", "Import Claude Code's or Codex's permissions"),
        Action("replay", "R", "Replay", "Replay the agents' logs against the draft; esc cancels"),
        Action("suggest", "S", "Suggest", "Suggest allow rules from the logs"),
    ),
    "Review": (
        Action("review", "c", "Review", "Stage the draft and review it, or review the waiting proposal"),
        Action("apply", "A", "Apply", "Apply what is on screen", "A change is applied from its review."),
        Action("discard", "D", "Discard", "Discard the proposal or the draft"),
        Action("raw", "r", "Raw JSON", "Show the proposal as JSON"),
        Action("waiting", "w", "Held calls", "Answer a call that is held"),
        Action("unconfirmed", "v", "Unconfirmed", "Show the change that nobody confirmed"),
    ),
    "General": (
        Action("copy", "y", "Copy", "Copy the selected row or the review"),
        Action("filter", "/", "Filter", "Filter the list"),
        Action("palette", "ctrl+p", "Palette", "Find any action by name"),
        Action("theme", "ctrl+t", "Theme", "Choose a theme"),
        Action("help", "?", "Help", "Show the keys"),
        Action("back", "escape", "Back", "Close, cancel, or clear the filter"),
        Action("quit", "q,ctrl+c", "Quit", "Quit. A draft is kept for next time"),
    ),
}
ACTIONS = {action.id: action for group in GROUPS.values() for action in group}


class Keymap:
    """The table with the user's own bindings on top."""

    def __init__(self, own: Mapping[str, str]) -> None:
        self.problems = [
            f'There is no action "{name}" to bind.{did_you_mean(name, list(ACTIONS))}'
            for name in own
            if name not in ACTIONS
        ]
        self._actions = {
            key: name for name, action in ACTIONS.items() if name not in own for key in _split(action.keys)
        }
        self._actions |= {key: name for name, keys in own.items() if name in ACTIONS for key in _split(keys)}
        self.problems += [f'The action "{name}" has no key left.' for name in ACTIONS if not self.keys(name)]

    def action(self, key: str, character: str | None) -> str | None:
        typed = character if character and character.isprintable() and "+" not in key else ""
        return self._actions.get(key) or self._actions.get(typed)

    def keys(self, action: str) -> list[str]:
        return [key.replace("escape", "esc") for key, name in self._actions.items() if name == action]

    def __getitem__(self, action: str) -> str:
        """The action's first key. With `str.format_map`, this fills in a hint."""
        return next(iter(self.keys(action)), "(no key)")


def _split(keys: str) -> list[str]:
    names = (key.strip() for key in keys.split(","))
    return [key if len(key) == 1 else {"esc": "escape"}.get(key.lower(), key.lower()) for key in names if key]
