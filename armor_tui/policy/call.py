"""A tool call to judge."""

from armor_tui.base import js
from armor_tui.base.js import Json
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.policy.rules.rule import Effect
from armor_tui.policy.tools import OTHER_SHELLS, POWERSHELL, SHELL, canonical
from armor_tui.shell.reader import ShellLine, read_line, unread_line


class Implied(str):
    """A folder that a test does not name, but has from the file that it is in. It is not shown."""


class Scope(NamedTuple):
    """Where a call is made. It selects the Command Policies that apply."""

    workspace: str | None = None
    project: str | None = None
    ticket: str | None = None
    cwd: str | None = None
    # An agent chooses each call's `cwd`, but not the folder its session began in.
    session_folder: str | None = None
    # The project's folder. Unless it is given, it follows from where the session began.
    root: str | None = None


class Call(NamedTuple):
    tool: str
    input: Json
    scope: Scope = Scope()
    plan: tuple[str, ...] | None = None
    # When it is made, for an example of what happens once a rule has expired. By default, now.
    at: str = ""

    @property
    def line(self) -> str | None:
        """The shell line, if this is a shell call that has one."""
        if canonical(self.tool) not in (SHELL, *OTHER_SHELLS) or not isinstance(self.input, dict):
            return None
        command = self.input.get("command")
        if isinstance(command, list):
            import shlex

            return shlex.join(map(js.to_text, command))
        return command if isinstance(command, str) else None

    def read(self) -> ShellLine | None:
        """The commands of its line, if it has one."""
        if (line := self.line) is None:
            return None
        return (
            unread_line(line, "it is PowerShell") if canonical(self.tool) == POWERSHELL else read_line(line)
        )

    def to_json(self) -> dict[str, Json]:
        scope = {key: value for key, value in self.scope._asdict().items() if value}
        plan = {} if self.plan is None else {"plan": list(self.plan)}
        return {
            "tool": self.tool,
            "input": self.input,
            **scope,
            **plan,
            **({"at": self.at} if self.at else {}),
        }


class SavedTest(NamedTuple):
    call: Call
    expect: Effect | None = None


def shell_call(line: str, scope: Scope = Scope()) -> Call:  # noqa: B008 - a Scope is immutable
    return Call("Bash", {"command": line}, scope)
