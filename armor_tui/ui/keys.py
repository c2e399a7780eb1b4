"""The one table of keys. Dispatch, the key bar, help, the palette and the docs all read it."""

from collections.abc import Callable, Mapping
from enum import Enum

from textual.keys import Keys, key_to_character

from armor_tui.base.text import did_you_mean

GROUPS = ("Move", "Edit the draft", "Try", "Start from what you have", "Review", "General")
_MOVE, _EDIT, _TRY, _START, _REVIEW, _GENERAL = GROUPS
_KEY_NAMES = {key.value.rpartition("+")[2] for key in Keys}
_MODIFIERS = {"ctrl", "alt", "shift", "meta", "super", "hyper"}
_LIST = "It works in the first pane of the Rules tab."


class Action(Enum):
    def __init__(self, group: str, keys: str, label: str, purpose: str, needs: str = "") -> None:
        """`needs` is what to say when the key is pressed where it does nothing."""
        self.id = self.name.lower()  # As users write it in their settings.
        self.group, self.keys, self.label, self.purpose, self.needs = group, keys, label, purpose, needs

    DOWN = _MOVE, "j,down", "Down", "Next row"
    UP = _MOVE, "k,up", "Up", "Previous row"
    LEFT = _MOVE, "h,left", "Left", "In Access, the cell to the left"
    RIGHT = _MOVE, "l,right", "Right", "In Access, the cell to the right"
    TOP = _MOVE, "g,home", "Top", "First row"
    BOTTOM = _MOVE, "G,end", "Bottom", "Last row"
    PAGE_DOWN = _MOVE, "pagedown", "Page down", "Next page"
    PAGE_UP = _MOVE, "pageup", "Page up", "Previous page"
    NEXT_PANE = _MOVE, "tab", "Next", "Next pane or field"
    PREVIOUS_PANE = _MOVE, "shift+tab", "Previous", "Previous pane or field"
    LIST_PANE = _MOVE, "1", "List", "Go to the list"
    TESTS_PANE = _MOVE, "2", "Tests", "Go to the tests"
    FINDINGS_PANE = _MOVE, "3", "Findings", "Go to the findings"
    DETAIL_PANE = _MOVE, "4", "Detail", "Go to the selected entry's detail"
    WHY_PANE = _MOVE, "5", "Why", "Go to the selected call's trace"
    NEXT_TAB = _MOVE, "]", "Next tab", "Next tab"
    PREVIOUS_TAB = _MOVE, "[", "Previous tab", "Previous tab"

    ADD = _EDIT, "a", "Add", "Add a rule; in Activity, draft a rule from the call", _LIST
    EDIT = _EDIT, "e", "Edit", "Edit the selected row", _LIST
    ACCEPT = _EDIT, "enter", "Open", "Edit or choose the selected row; save a form"
    DELETE = _EDIT, "d", "Delete", "Delete the selected row", _LIST
    MOVE_DOWN = _EDIT, "J,alt+down", "Lower", "Move the rule down", _LIST
    MOVE_UP = _EDIT, "K,alt+up", "Raise", "Move the rule up", _LIST
    CYCLE = _EDIT, "space", "Cycle", "Cycle an effect, a verdict or an expectation; fold a session", _LIST
    MARK = _EDIT, "m", "Mark", "Mark the rule; delete, move and cycle then act on all that are marked", _LIST
    MARK_ALL = _EDIT, "M", "Mark all", "Mark all the rules that the filter shows, or unmark them", _LIST
    SHARE = _EDIT, ">", "Share", "Move the rule, or the marked ones, into the project's shared file", _LIST
    DEFAULT = _EDIT, "s", "Default", "Set the default decision"
    TEMPLATE = _EDIT, "T", "Template", "Replace the rules by a template"
    GUARD = _EDIT, "b", "Guard", "Add a guard: ready-made rules against a common danger"
    PROFILE = _EDIT, "P", "Profile", "Switch to a profile, or save one"
    COMMAND = _EDIT, ":", "Command", "Type a command, such as policy add deny bash"
    UNDO = _EDIT, "u", "Undo", "Undo"
    REDO = _EDIT, "ctrl+r", "Redo", "Redo"
    EXTERNAL = _EDIT, "E", "Editor", "Edit the draft in $EDITOR"
    SAVE = _EDIT, "ctrl+s", "Save", "Save a form from any of its fields"

    TRY = _TRY, "t", "Try", "Try a call"
    TRACE = (
        _TRY,
        "F",
        "Full trace",
        "Show every rule's part in the selected call's verdict",
        "Select a call first.",
    )
    PIN = _TRY, "p", "Save test", "Save the selected call as a test", "Try a call first, or go to the tests."
    SCOPE = _TRY, "o", "Scope", "Set the folder and the session of tried calls"
    FIX = _TRY, "f", "Fix", "Draft the fix of a finding", "Select a finding, or a rule marked with !."
    ACCEPT_FINDING = (
        _TRY,
        "x",
        "Accept",
        "Accept a finding until its rule changes, or take that back",
        "Select a finding, or a rule marked with !.",
    )

    IMPORT = _START, "i", "Import", "Import Claude Code's or Codex's permissions"
    TIDY = _START, "Z", "Tidy", "Merge rules, turn allows into act rules, and review the result"
    REPLAY = _START, "R", "Replay", "Replay the agents' logs against the draft; esc cancels"
    SUGGEST = _START, "S", "Suggest", "Suggest allow rules from the logs"
    INSTALL = _START, "I", "Install", "Install the hook, so that the policy is enforced"

    REVIEW = _REVIEW, "c", "Review", "Stage the draft and review it, or review the waiting proposal"
    APPLY = _REVIEW, "A", "Apply", "Apply what is on screen", "A change is applied from its review."
    DISCARD = _REVIEW, "D", "Discard", "Discard the proposal or the draft"
    RAW = _REVIEW, "r", "Raw JSON", "Show the proposal as JSON"
    WAITING = _REVIEW, "w", "Held calls", "Answer a call that is held, or take an approval back"
    UNCONFIRMED = _REVIEW, "v", "Unconfirmed", "Show the change that nobody confirmed"
    TRUST = _REVIEW, "V", "Trust", "Review a shared file that is new, changed or gone"

    COPY = _GENERAL, "y", "Copy", "Copy the selected row or the review"
    FILTER = _GENERAL, "/", "Filter", "Filter the list"
    PALETTE = _GENERAL, "ctrl+p", "Palette", "Find any action by name"
    THEME = _GENERAL, "ctrl+t", "Theme", "Choose a theme"
    HELP = _GENERAL, "?", "Help", "Show the keys"
    BACK = _GENERAL, "escape", "Back", "Close, cancel, or clear the filter"
    QUIT = _GENERAL, "q,ctrl+c", "Quit", "Quit. A draft is kept for next time"


# What an action runs. If it returns an awaitable, the next key waits for it.
Handler = Callable[[], object]
Handlers = dict[Action, Handler]
# An entry of the key bar: an action, or one or two actions and the label they have here.
Hint = Action | tuple[Action, str] | tuple[Action, Action, str]
Hints = tuple[Hint, ...]


class Keymap:
    """The table with the user's own bindings on top."""

    def __init__(self, own: Mapping[str, str]) -> None:
        known = {action.id: action for action in Action}
        self.problems = [
            f'There is no action "{name}" to bind.{did_you_mean(name, list(known))}'
            for name in own
            if name not in known
        ]
        unknown = {name: key for name in own for key in _split(own[name]) if not _is_key(key)}
        self.problems += [
            f'There is no key "{key}", so "{name}" keeps its usual one. Write a key such as "x", "f2" or "ctrl+g".'
            for name, key in unknown.items()
            if name in known
        ]
        own = {name: keys for name, keys in own.items() if name not in unknown}
        self._actions = {key: each for each in Action if each.id not in own for key in _split(each.keys)}
        self._actions |= {key: known[name] for name in own if name in known for key in _split(own[name])}
        self.problems += [
            f'The action "{each.id}" has no key left.' for each in Action if not self.keys(each)
        ]
        self.by_id = {action.id: self[action] for action in Action}

    def action(self, key: str, character: str | None) -> Action | None:
        typed = character if character and character.isprintable() and "+" not in key else ""
        return self._actions.get(key) or self._actions.get(typed)

    def keys(self, action: Action) -> list[str]:
        return [key.replace("escape", "esc") for key, bound in self._actions.items() if bound is action]

    def __getitem__(self, action: Action) -> str:
        """The action's first key."""
        return next(iter(self.keys(action)), "(no key)")


def _is_key(key: str) -> bool:
    *modifiers, name = [key] if len(key) == 1 else key.split("+")
    is_named = len(name) == 1 or name in _KEY_NAMES or len(key_to_character(name) or "") == 1
    return is_named and set(modifiers) <= _MODIFIERS


def _split(keys: str) -> list[str]:
    names = (key.strip() for key in keys.split(","))
    return [key if len(key) == 1 else {"esc": "escape"}.get(key.lower(), key.lower()) for key in names if key]
