"""The acts of a whole call."""

from armor_tui.acts.act import Act, Doing, Kind
from armor_tui.acts.ground import Ground
from armor_tui.base.js import Json
from armor_tui.shell.reader import ShellLine


def line_doings(shell_line: ShellLine, ground: Ground) -> tuple[Doing, ...]:
    """One for each of the line's commands, in their order."""
    return tuple(Doing((Act(Kind.UNKNOWN, target=command.text),)) for command in shell_line.commands)


def tool_doing(tool: str, call_input: Json, ground: Ground) -> Doing:
    """For a call that is no shell line. `tool` is in lower case."""
    return Doing((Act(Kind.UNKNOWN, target=tool),))
