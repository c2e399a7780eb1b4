"""Following aims through a line. Each family's code is loaded when a line needs it."""

from armor_tui.acts.act import Act, Kind, Place
from armor_tui.acts.aims import ACCOUNT_TOOLS, CLUSTER_TOOLS, FORGES, SOURCED, SWITCHED
from armor_tui.acts.arguments import Arg, Values
from armor_tui.acts.commands import surrounding_acts
from armor_tui.acts.disk import ANY_SETTING
from armor_tui.acts.location import Location
from armor_tui.acts.program_call import ProgramCall
from armor_tui.acts.state import ShellState
from armor_tui.shell.command import Command

_CHANGING = (Kind.WRITE, Kind.DELETE, Kind.SEND)


def aimed_acts(call: ProgramCall, command: Command, values: Values, state: ShellState) -> list[Act]:
    """The call's acts, each once for every aim that it has."""
    if call.name == "git" or call.name in FORGES:
        if not any(act.kind in _CHANGING for act in call.acts):
            return call.acts
        from armor_tui.acts.aims.git import on_branches as aimed
    elif call.name in CLUSTER_TOOLS or call.name in ACCOUNT_TOOLS:
        from armor_tui.acts.aims.clouds import on_clouds as aimed
    else:
        return call.acts
    from armor_tui.acts.aims.settings import Settings

    return aimed(call, Settings(command, values, state, call.location))


def note_starter(starter: Command, state: ShellState, location: Location) -> None:
    """The commands inside `A=1 sudo sh -c …` are followed before the one that starts them."""
    acts = surrounding_acts(starter, {}, state.folders, location)
    location.disk.note_doubts(acts)
    if any(act.kind is Kind.ADMIN for act in acts):
        location.disk.unsettled.add(ANY_SETTING)


def after_success(call: ProgramCall | None, state: ShellState | None) -> ShellState | None:
    """Note what the call changes for those that follow."""
    if call is None:
        return state
    disk = call.location.disk
    if call.name in ("source", "."):
        disk.unsettled.add(SOURCED)
    elif call.name == "export":
        disk.unsettled.update(f"export {arg.text.partition('=')[0]}" for arg in call.args)
    elif call.name in CLUSTER_TOOLS or call.name in ACCOUNT_TOOLS:
        from armor_tui.acts.aims.clouds import unsettled_by

        disk.unsettled.update(unsettled_by(call))
    elif call.name in FORGES and any(act[:2] == (Kind.WRITE, Place.PROJECT) for act in call.acts):
        disk.unsettled.add(ANY_SETTING)
    elif call.name == "git" and any(act.kind in _CHANGING for act in call.acts):
        from armor_tui.acts.aims.git import switches_by

        if switches := switches_by(call):
            disk.switches += switches
            if state and len(call.folders) == 1:
                return state.having(SWITCHED, [Arg(str(len(disk.switches)))])
    return state
