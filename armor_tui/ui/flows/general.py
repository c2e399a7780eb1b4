"""Help, the palette, themes and quitting."""

from functools import partial

from armor_tui.ui.desk import Desk
from armor_tui.ui.keys import GROUPS
from armor_tui.ui.screens.base import KeyedScreen
from armor_tui.ui.screens.picker import Option, Picker
from armor_tui.ui.screens.reader import Reader
from armor_tui.workflow.views.table import Cell, Table, say


async def show_help(desk: Desk) -> None:
    tables = [
        say("Edits change the draft. Review stages it as a proposal. Only Apply changes what is enforced.")
    ]
    for title in sorted(GROUPS, key=lambda title: title == "Move"):
        rows = [
            [Cell(" ".join(desk.keymap.keys(action.id)).ljust(11), "strong"), Cell(action.purpose)]
            for action in GROUPS[title]
        ]
        tables.append(Table(title, rows))
    await Reader("Keys", tables).open()


async def show_palette(screen: KeyedScreen) -> None:
    options = [
        Option(
            Cell(screen.desk.keymap[action.id], "accent"), action.purpose, partial(screen.perform, action.id)
        )
        for title, group in GROUPS.items()
        for action in group
        if title != "Move" and action.id not in ("palette", "back") and screen.handler(action.id)
    ]
    await Picker("Actions", options, searchable=True).pick()


async def choose_theme(desk: Desk) -> None:
    app = desk.app
    options = [
        Option(Cell(name, "strong"), "dark" if palette.dark else "light", partial(app.choose_palette, name))
        for name, palette in app.palettes.items()
    ]
    start = list(app.palettes).index(app.palette_name)
    picker = Picker("Theme", options, start=start, on_cancel=partial(app.show_palette, app.palette_name))
    picker.on_highlight = lambda option: app.show_palette(option.name.text)
    await picker.pick()


async def quit_editor(desk: Desk) -> None:
    unkept = [open_policy for open_policy in desk.session.open_policies.values() if not open_policy.is_kept()]
    if not unkept:
        desk.app.exit()
        return
    options = [
        Option(Cell("Stay", "strong"), "Mend the folder, then quit again", desk.changed),
        Option(Cell("Quit anyway", "strong"), "The draft is printed, for you to copy", desk.app.exit),
    ]
    await Picker("The draft could not be kept", options, intro=[say(unkept[0].keep_error, "deny")]).pick()
