"""The variables and files that point a tool somewhere, as one command of a line would find them."""

from armor_tui.acts.act import MADE
from armor_tui.acts.arguments import Values
from armor_tui.acts.commands import assignment_of
from armor_tui.acts.disk import ANY_SETTING
from armor_tui.acts.location import Location
from armor_tui.acts.state import ShellState
from armor_tui.shell.command import Command
from armor_tui.shell.wrappers import PREFIXES, wrapper_name


class Settings:
    """Each answer is the best guess. `is_in_doubt` says whether the line may have made any of them wrong."""

    def __init__(self, command: Command, values: Values, state: ShellState, location: Location) -> None:
        self.state, self._location = state, location
        before = command.all_words[: command.stages[-1]]
        assignments = (assignment_of(word, values) for word in before if "=" in word.value)
        self._passed = {name: value.text for name, value in assignments}
        # Another user has other settings.
        self.is_in_doubt = any(PREFIXES[wrapper_name(before[at])].changes_user for at in command.stages[:-1])

        # `env -i` and `env -u` take variables away.
        texts = [word.value for word in before]
        self.is_in_doubt |= any(text.endswith("env") for text in texts) and any(
            text.startswith("-") for text in texts
        )

    def doubt_after(self, *changes: str) -> None:
        self.is_in_doubt |= not self._location.disk.unsettled.isdisjoint(changes)

    def variable(self, name: str) -> str:
        """Empty if it is not set."""
        inherited = self._location.machine.variables(name) or ""
        if name in self._passed:
            known = [self._passed[name]]
        elif name in self.state.variables:
            known = [value.text for value in self.state.variables[name]]
            # What a line sets reaches a program only if the name is exported.
            is_exported = name == "HOME" or inherited or f"export {name}" in self._location.disk.unsettled
            self.is_in_doubt |= not is_exported
        else:
            known = [inherited]
            self.doubt_after(f"{name}=", ANY_SETTING)
            # A function, or a command on another machine, starts with nothing known.
            self.is_in_doubt |= "HOME" not in self.state.variables
        self.is_in_doubt |= len(known) > 1 or MADE in known[0]
        return "" if MADE in known[0] else known[0]

    def in_home(self, path: str) -> str:
        return f"{self.variable('HOME') or self._location.machine.home}/{path}"

    def file(self, path: str) -> bytes | None:
        """None if there is none."""
        disk = self._location.disk
        self.doubt_after(ANY_SETTING)
        if MADE in path:
            self.is_in_doubt = True
            return None
        data = disk.read(path)
        self.is_in_doubt |= disk.is_changed(path) or (data is None and disk.kind_of(path) is not None)
        return data
