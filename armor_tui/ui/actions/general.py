"""Help, the palette, themes and quitting."""

from functools import partial

from armor_tui.ui.dialogs.dialog import Reader
from armor_tui.ui.dialogs.picker import Option, Picker
from armor_tui.ui.editor import Editor
from armor_tui.ui.keys import GROUPS, Action
from armor_tui.ui.screen import KeyedScreen
from armor_tui.views.table import Cell, Table, say


async def show_help(editor: Editor) -> None:
    hints = editor.screen.pane_hints if isinstance(editor.screen, KeyedScreen) else ()
    own = [hint if isinstance(hint, tuple) else (hint, hint.purpose) for hint in hints]
    here = [
        [
            Cell(" ".join(editor.keymap[each] for each in actions).ljust(11), "strong"),
            Cell(str(words)),
        ]
        for *actions, words in own
    ]
    tables = [
        Table("In this pane", here),
        say("Edits change the draft. Review stages it as a proposal. Only Apply changes what is enforced."),
    ]
    for title in sorted(GROUPS, key=lambda title: title == "Move"):
        rows = [
            [Cell(" ".join(editor.keymap.keys(action)).ljust(11), "strong"), Cell(action.purpose)]
            for action in Action
            if action.group == title
        ]
        tables.append(Table(title, rows))
    await Reader("Keys", tables).open()


async def show_palette(screen: KeyedScreen) -> None:
    options = [
        Option(screen.editor.keymap[action], action.purpose, handler, role="accent")
        for action in Action
        if action.group != "Move" and action not in (Action.PALETTE, Action.BACK)
        if (handler := screen.handler(action))
    ]
    await Picker("Actions", options, searchable=True).pick()


class _ThemePicker(Picker):
    """Shows each theme as the cursor passes it."""

    def on_list_pane_selected(self) -> None:
        # Keys typed ahead may have closed the picker before this message arrives.
        if self.is_active:
            self.editor.show_palette(self.options.chosen().name)

    def close(self) -> None:
        super().close()
        self.editor.show_palette(self._given[self._start].name)


async def choose_theme(editor: Editor) -> None:
    options = [
        Option(
            name,
            "on a dark ground" if palette.dark else "on a light ground",
            partial(editor.choose_palette, name),
        )
        for name, palette in editor.palettes.items()
    ]
    await _ThemePicker("Theme", options, start=list(editor.palettes).index(editor.palette_name)).pick()


async def quit_editor(editor: Editor) -> None:
    if not (unkept := editor.session.keep_drafts()):
        editor.exit()
        return
    options = [
        Option("Stay", "Mend the folder, then quit again", editor.session.keep_drafts),
        Option("Quit anyway", "The draft is printed, for you to copy", editor.exit),
    ]
    await Picker("The draft could not be kept", options, intro=[say(unkept[0].keep_error, "deny")]).pick()
