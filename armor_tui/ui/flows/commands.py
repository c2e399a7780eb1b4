"""The command language and its pickers, acting on the draft."""

from functools import partial

from armor_tui.analysis.diff import diff
from armor_tui.analysis.review import run_tests
from armor_tui.base.text import count
from armor_tui.policy.language.commands import Edit, TypedCommand
from armor_tui.policy.language.parser import parse
from armor_tui.policy.language.templates import TEMPLATES
from armor_tui.policy.rules.guards import GUARDS, Guard
from armor_tui.policy.rules.wording import guard_of, quote
from armor_tui.storage.policies.profiles import read_profiles
from armor_tui.ui.desk import Desk
from armor_tui.ui.flows.reviewing import review
from armor_tui.ui.screens.picker import Option, Picker
from armor_tui.ui.screens.reader import Reader
from armor_tui.workflow.typed_commands.sources import resolve
from armor_tui.workflow.views.review import flip_rows
from armor_tui.workflow.views.rules import caveats_table, diff_table
from armor_tui.workflow.views.table import Cell, Table, effect_cell, say


def preview(desk: Desk, edit: Edit) -> list[Table]:
    """What the edit would do to the draft."""
    session = desk.session
    open_policy = session.open_policies[edit.format]
    policy = edit.apply(open_policy.draft.policy)
    outcomes = run_tests(session.drafted, open_policy.format.put(session.drafted, policy), session.tests)
    return [
        caveats_table(edit.attached.caveats),
        diff_table(diff(open_policy.draft.policy, policy), ""),
        Table("Tests that would change", flip_rows(outcomes)),
    ]


async def carry_out(desk: Desk, command: TypedCommand) -> None:
    from armor_tui.workflow.typed_commands.runner import run

    context = desk.session.context
    action = resolve(context, command)
    if isinstance(action, Edit):
        open_policy = desk.session.open_policies[action.format]
        open_policy.require_editable()
        desk.edit(open_policy, action.apply(open_policy.draft.policy), command.text)
        open_policy.attached = open_policy.attached.joined(action.attached)
        if lost := len(action.attached.caveats):
            desk.say(f"The import has {count(lost, 'caveat')}, which the review lists.")
    elif action.verb == "yes":
        await review(desk)
    else:
        reply = run(context, command)
        desk.reload()
        if "message" in reply.data:
            desk.say(reply.data["message"])
        else:
            await Reader(command.text, reply.tables).open()


async def open_prompt(desk: Desk, text: str = "") -> None:
    from armor_tui.ui.screens.command_prompt import CommandPrompt

    prompt = CommandPrompt()
    await prompt.open(partial(carry_out, desk))
    prompt.input.text = text


def command_option(desk: Desk, name: str, about: str, text: str) -> Option:
    def show() -> list[Table]:
        action = resolve(desk.session.context, parse(text))
        return preview(desk, action) if isinstance(action, Edit) else []

    return Option(Cell(name, "strong"), about, partial(carry_out, desk, parse(text)), show)


async def choose_template(desk: Desk) -> None:
    options = [
        command_option(desk, name, template.about, f"policy template {name}")
        for name, template in TEMPLATES.items()
    ]
    await Picker("Replace the rules by a template", options).pick()


def guard_options(desk: Desk) -> list[Option]:
    present = set(map(guard_of, desk.session.rules.draft.policy.entries))

    def option(name: str, guard: Guard) -> Option:
        rows = [[effect_cell(guard.effect), Cell(line)] for line in guard.catches]
        tables = [
            Table("It catches", rows),
            Table("It leaves alone", [[Cell(line)] for line in guard.spares]),
        ]
        about = guard.about + " (added)" * (name in present)
        return command_option(desk, name, about, f"policy guard {name}")._replace(preview=tables.copy)

    return [option(name, guard) for name, guard in GUARDS.items()]


async def choose_guard(desk: Desk) -> None:
    await Picker("Add a guard", guard_options(desk)).pick()


async def choose_profile(desk: Desk) -> None:
    options = [
        command_option(desk, name, count(len(rules.entries), "rule"), f"profile switch {quote(name)}")
        for name, rules in read_profiles(desk.session.context.paths).items()
        if name
    ]
    about = [say("Saves the active rules under a name. A draft is not included.", "muted")]
    save = Option(
        Cell("Save…", "accent"),
        "the active rules, as a profile",
        partial(open_prompt, desk, "profile save "),
        about.copy,
    )
    await Picker("Switch to a profile", [*options, save]).pick()
