"""The one reading of a call: its commands, what each of them does, and where. No policy has a say in it."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from armor_tui.acts.act import CommandActs, Kind
from armor_tui.acts.location import Location, location_of
from armor_tui.acts.machine import Machine
from armor_tui.acts.runners import REMOTE_RUNNERS, RUNNER_PROGRAMS, RUNNERS, base_name
from armor_tui.base import js
from armor_tui.base.record import Record
from armor_tui.policy.call import Call
from armor_tui.policy.tools import canonical
from armor_tui.shell.command import Command
from armor_tui.shell.reader import ShellLine
from armor_tui.shell.wrappers import program_name

_KINDS_OF_TOOLS = dict.fromkeys(("webfetch", "websearch"), (Kind.FETCH,))


class Reading(Record):
    """Each part is worked out when it is first asked for, since the acts take the catalogue and the disk."""

    call: Call
    machine: Machine

    @cached_property
    def tool(self) -> str:
        return canonical(self.call.tool)

    @cached_property
    def location(self) -> Location:
        scope, at = self.call.scope, self.call.at
        machine = self.machine._replace(now=lambda: at) if at else self.machine
        return location_of(machine, scope.cwd, scope.root, scope.session_folder)

    @cached_property
    def written_line(self) -> ShellLine | None:
        """None for a call that is no shell line."""
        return self.call.read()

    @cached_property
    def line(self) -> ShellLine | None:
        """The line as text rules meet it: what a runner runs is among that command's forms."""
        line = self.written_line
        if line is None or not any(map(_may_run_another, line.commands)):
            return line
        commands = []
        for command, own in zip(line.commands, self.acts, strict=True):
            inner_forms = own.inner_forms if _may_run_another(command) else ()
            commands.append(command._replace(forms=(*command.forms, *inner_forms)))
        return line._replace(commands=tuple(commands))

    @cached_property
    def acts(self) -> tuple[CommandActs, ...]:
        """One for each command, or a single one for a call that is no shell line."""
        from armor_tui.acts import calls

        if self.written_line:
            return calls.line_acts(self.written_line, self.location)
        own = calls.tool_acts(self.tool, self.call.input, self.location)
        # No rule by `command` is for such a call.
        return (CommandActs(tuple(act._replace(invocation=None) for act in own.acts)),)

    @cached_property
    def bundled_acts(self) -> tuple[CommandActs, ...]:
        """The acts by the bundled catalogue alone, for where a user's own entries have no say."""
        from armor_tui.acts.catalogue import bundled_entries

        if self.machine.entries_of is bundled_entries:
            return self.acts
        return Reading(self.call, self.machine._replace(entries_of=bundled_entries)).acts

    @cached_property
    def texts(self) -> list[str]:
        """Every text that a rule could match, for passing over the rules that cannot."""
        texts = js.texts(self.call.input)
        if self.line:
            texts += {*self.line.lines, *(form for command in self.line.commands for form in command.forms)}
        return texts

    def doing_instead(self, acts: Sequence[CommandActs], call: Call | None = None) -> "Reading":
        """With these acts in place of its own, to ask what the rules would say of them. `call` replaces the call."""
        other = Reading(call or self.call, self.machine)
        vars(other).update(acts=tuple(acts), location=self.location)
        if call is None:
            vars(other).update(line=self.line)
        return other

    def as_tool(self, name: str) -> "Reading":
        """The same call, under another name that its tool may have."""
        return self if name == self.call.tool else Reading(self.call._replace(tool=name), self.machine)


@lru_cache(maxsize=1024)
def words_after(program: str) -> tuple[str, ...]:
    """The second word of each runner that this program starts. An empty one stands for any."""
    name = base_name(program.lower())
    runners = (runner.split() for runner in (*RUNNERS, *REMOTE_RUNNERS)) if name in RUNNER_PROGRAMS else ()
    return tuple("".join(words[1:2]) for words in runners if words[0] == name)


def _may_run_another(command: Command) -> bool:
    """`shell_facts` relies on no other command having inner forms."""
    if len(command.words) < 2:
        return False
    second = command.words[1].value
    return any(
        each in ("", second) or second.startswith("-") for each in words_after(program_name(command.words[0]))
    )


def kinds_of_tool(tool: str) -> tuple[Kind, ...]:
    """The kinds of the certain acts of a call that is no shell line, for proofs. A test holds the reading to it."""
    is_foreign = tool.startswith("mcp__") and tool.count("__") > 1 and not tool.startswith("mcp__armor__")
    return (Kind.UNKNOWN,) if is_foreign else _KINDS_OF_TOOLS.get(tool, tuple(Kind))
