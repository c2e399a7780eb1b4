"""Following the folder and the variables through a line, so that each command's paths can be placed."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice, product

from armor_tui.acts import commands, variables
from armor_tui.acts.act import MADE, Act, CommandActs, Kind, Place
from armor_tui.acts.aims import following as aims
from armor_tui.acts.arguments import FAILED, INHERITED, UNKNOWN, Arg, Values, expand, value_name
from armor_tui.acts.location import Location
from armor_tui.acts.program_call import Inner, ProgramCall
from armor_tui.acts.runners import RUNNERS, TASK_RUNNERS, base_name
from armor_tui.acts.state import ShellState, after_expanding, assigned, either, entered, moved_to, widened
from armor_tui.acts.substitutions import Substitutions, unwrapped
from armor_tui.shell.command import Command
from armor_tui.shell.reader import Flow, ShellLine, read_line
from armor_tui.shell.syntax import Made, Order, Text, Variable, Word
from armor_tui.shell.wrappers import HIDING_BUILTINS

_MOST_CHOICES, _MOST_STEPS, _MOST_RUNNERS = 64, 6000, 6
_SETTERS = (
    "declare",
    "export",
    "getopts",
    "local",
    "mapfile",
    "printf",
    "read",
    "readarray",
    "readonly",
    "typeset",
    "unset",
)
_EXPORTS_ALL = Act(Kind.UNKNOWN, target="set -a", is_apart=True)
_IN_TURN = (Order.IN_TURN, Order.LINE)
# Filters that pass on some of their input's lines, unchanged.
_LINE_FILTERS = r"(head|tail)( -n)?( -?\d+)?|sort( -[urz]+)?|uniq|grep( -[viEFz]+)* [^ ]+"


# The states after success and after failure. None where the line does not go on.
Outcome = tuple[ShellState | None, ShellState | None]


def _made_parts(words: Iterable[Word]) -> list[Variable | Made]:
    return [part for word in words if word.expands for part in word.all_parts() if not isinstance(part, Text)]


def _may_assign(call: ProgramCall | None, parts: list[Variable | Made]) -> bool:
    return (
        call is None
        or call.name in _SETTERS
        or any(isinstance(part, Made) and (part.sets or part.evaluates) for part in parts)
    )


class TooMany(Exception):
    pass


class Follower:
    def __init__(self, location: Location, outer: "Follower | None" = None) -> None:
        self._location = location
        self._depth: int = outer._depth + 1 if outer else 0
        self._steps: list[int] = outer._steps if outer else [0]
        self._acts: dict[int, dict[Act, None]] = {}
        self._forms: dict[int, list[str]] = {}
        # The acts of a block's redirects, which count for its first command.
        self._opened: list[Act] = []
        self._found: dict[int, list[Arg]] = {}
        # The folders that `popd` or `cd -` could go back to.
        self._visited: list[str] = []
        self._printing = Substitutions()
        # While a recipe is followed: the task runners that it calls, which are looked into afterwards.
        self._tasks: list[ProgramCall] | None = outer._tasks if outer else None
        # Each `set -a`. It is understood only as the way to hand a secret's variables to programs.
        self._exporting: list[Command] = []
        # Loops, traps and functions, which may run again after a command that is written later.
        self._repeated: list[tuple[Flow, ShellState]] = []

    def each_command(self, line: ShellLine, state: ShellState) -> list[CommandActs]:
        try:
            self._in_turn(line.flow, state)
            if self._location.disk.has_used_a_secret:
                for flow, inside in list(self._repeated):
                    self._flow(flow, inside)
            else:
                for command in self._exporting:
                    self._acts[id(command)][_EXPORTS_ALL] = None
        except TooMany:
            if self._depth:
                raise
            return [
                CommandActs((Act(Kind.UNKNOWN, target="a line with too many cases", is_unreadable=True),))
            ] * len(line.commands)
        return [self._command_acts(command) for command in line.commands]

    @classmethod
    def of_recipe(cls, line: str, folder: str, location: Location) -> tuple[list[Act], list[ProgramCall]]:
        """Its acts, with those of commands that are only guessed at, and the task runners that it calls."""
        follower, shell_line = cls(location), read_line(line)
        follower._tasks = []
        follower.each_command(shell_line, ShellState((folder,), {"HOME": (Arg(location.machine.home),)}))
        return [act for acts in follower._acts.values() for act in acts], follower._tasks

    def _task_acts(self, call: ProgramCall) -> list[Act]:
        if self._tasks is not None:
            self._tasks.append(call)
            return []
        from armor_tui.acts.tasks.recipes import task_acts

        return task_acts(call, self.of_recipe)

    def _command_acts(self, command: Command) -> CommandActs:
        forms = tuple(dict.fromkeys(self._forms.get(id(command), ()))) if self._forms else ()
        if command.unreadable:
            invocation = commands.guessed_invocation(command.words) if command.words else None
            return CommandActs(
                (Act(Kind.UNKNOWN, target=command.unreadable, invocation=invocation, is_unreadable=True),),
                forms,
            )
        acts = tuple(self._acts.get(id(command), ()))
        return CommandActs(
            acts if any(not act.is_tentative for act in acts) else (Act(Kind.HARMLESS), *acts), forms
        )

    def _in_turn(self, items: Sequence[Command | Flow], state: ShellState) -> Outcome:
        for item in items[1:]:
            if isinstance(item, Command) and item.stages != (0,):
                aims.note_starter(item, state, self._location)
        outcome = self._step(items[0], state) if items else (state, state)
        for item in items[1:]:
            # What follows an `exit` is judged all the same, since that might not be the builtin.
            state = either(*outcome) or state
            after = self._step(item, state)
            outcome = after if any(outcome) else outcome
        return outcome

    def _step(self, item: Command | Flow, state: ShellState) -> Outcome:
        item = unwrapped(item)
        return self._flow(item, state) if isinstance(item, Flow) else self._command(item, state)

    def _flow(self, flow: Flow, state: ShellState) -> Outcome:
        block, order = flow.block, flow.block.order
        for values in (
            self._choices(_made_parts(each.body or each.target for each in block.redirects), state)
            if block.redirects
            else ()
        ):
            self._opened += commands.redirect_acts(block.redirects, values, state.folders, self._location)
        if order in _IN_TURN:
            success, failure = self._in_turn(flow.items, state)
            return success, either(failure, state) if block.redirects else failure
        if order is Order.CHAIN:
            return self._chain(flow, state)
        if order is Order.PIPELINE:
            return self._pipeline(flow, state)
        if order is Order.APART:
            self._in_turn(flow.items, self._inside(flow, state))
            self._printing.note(flow, state.folders)
            return state, state
        if order is Order.MAYBE:
            after = either(state, *self._in_turn(flow.items, state))
        elif order is Order.LOOP:
            after = self._loop(flow, state)
            self._repeated.append((flow, after))
        else:
            anywhere = ShellState((MADE,), variables.options_of(state))
            self._repeated.append((flow, anywhere))
            left = either(*self._in_turn(flow.items, anywhere)) or anywhere
            moved = ShellState((MADE,), variables.options_of(left))
            after = state if left == anywhere else either(state, moved)
        return after, after

    def _inside(self, flow: Flow, state: ShellState) -> ShellState:
        if flow.is_new_shell:
            return state._replace(
                variables={name: values for name, values in state.variables.items() if name == "HOME"}
            )
        if flow.run_by and flow.run_by.words[0].value.endswith("find"):
            moves = any(word.value in ("-execdir", "-okdir") for word in flow.run_by.words)
            state = state.having("", self._found.get(id(flow.run_by)) or [UNKNOWN])
            return state._replace(folders=(MADE,)) if moves else state
        # Only with these options does xargs take the lines of its input for what they are.
        own = " ".join(word.value for word in flow.run_by.words) if flow.run_by else ""
        is_plain = re.match(r"xargs( -[0rt]+| -[nPL] ?\d+| -I ?\S+| --null| --no-run-if-empty)* [^-]", own)
        return (
            state
            if is_plain
            and flow.run_by
            and all(each.is_harmless and not each.feeds_input for each in flow.run_by.redirects)
            else state.having("", [UNKNOWN])
            if flow.run_by
            else state
        )

    def _chain(self, flow: Flow, state: ShellState) -> Outcome:
        success, failure = self._step(flow.items[0], state)
        for operator, item in zip(flow.block.operators, flow.items[1:], strict=True):
            start = success if operator == "&&" else failure
            passed, failed = self._step(item, start or state)
            if start and operator == "&&":
                success, failure = passed, either(failure, failed)
            elif start:
                success, failure = either(success, passed), failed
        return success, failure

    def _pipeline(self, flow: Flow, state: ShellState) -> Outcome:
        handed: Sequence[Arg] = ()
        for at, item in enumerate(flow.items):
            only = item.items[0] if isinstance(item, Flow) and item.items else None
            is_xargs = isinstance(only, Command) and only.text.startswith("xargs ")
            if isinstance(only, Command) and is_xargs and not handed:
                handed = self._printing.for_xargs(only, flow.items[:at], state.folders)
            elif isinstance(only, Command) and is_xargs and self._printing.may_misread(only, flow.items[:at]):
                handed = [*handed, UNKNOWN]
            outcome = self._step(item, state.having("", handed) if handed and is_xargs else state)
            is_alone = isinstance(item, Flow) and len(item.items) == 1
            own = self._found.get(id(only), ()) if is_alone else ()
            if (handed or own) and not (isinstance(only, Command) and re.fullmatch(_LINE_FILTERS, only.text)):
                handed = own
        # zsh runs the last command in the shell itself, and bash does not.
        after = state if is_xargs else either(state, *outcome)
        return after, after

    def _loop(self, flow: Flow, state: ShellState) -> ShellState:
        block = flow.block
        items = [
            arg._replace(source="", splits=False)
            for values in self._choices(_made_parts(block.words), state)
            for word in block.words
            for arg in expand(word, values)
        ]

        def once_more(before: ShellState) -> ShellState:
            start = before.having(block.variable, items or [UNKNOWN]) if block.variable else before
            after = either(before, start, *self._in_turn(flow.items, start)) or before
            return after.having(block.variable, [UNKNOWN]) if block.variable else after

        state = state.having(block.variable, [UNKNOWN]) if block.variable else state
        # What one round writes can change what the next one finds.
        disk = self._location.disk
        count, after = disk.change_count, once_more(state)
        has_changed = after != state or (disk.change_count > count and disk.was_asked)
        if has_changed and (again := once_more(after)) != after:
            return once_more(widened(after, again))
        return after

    def _choices(self, parts: list[Variable | Made], state: ShellState) -> list[Values]:
        """Each way in which the variables of these parts may be set."""
        if not parts:
            return [{}]
        names = set(map(value_name, parts))
        known = {"PWD": tuple(map(Arg, state.folders)), **state.variables, **self._printing.values}
        options = {
            name: variables.marked(name, known.get(name, (INHERITED,)), self._location)
            for name in names
            if name in known or variables.inherits_a_secret(name, self._location)
        }
        ways = list(islice(product(*options.values()), _MOST_CHOICES + 1))
        choices: list[Values] = [dict(zip(options, way, strict=True)) for way in ways[:_MOST_CHOICES]]
        if len(ways) > _MOST_CHOICES:
            # A choice in which no variable is known stands for all those left out.
            choices.append({})
        return choices

    def _command(self, command: Command, state: ShellState) -> Outcome:
        acts = self._acts.setdefault(id(command), {})
        if self._opened:
            acts |= dict.fromkeys(self._opened)
            self._opened = []
        calls = self._printing.calls[id(command)] = []
        disk = self._location.disk
        parts, outcomes = _made_parts(command.all_words), []
        redirected = (
            _made_parts(each.body or each.target for each in command.redirects) if command.redirects else []
        )
        for values in self._choices(parts + redirected, state):
            self._steps[0] += 1 + len(command.all_words) // 20
            if self._steps[0] > _MOST_STEPS:
                raise TooMany
            call: ProgramCall | None = None
            found: list[Act] = []
            around = commands.surrounding_acts(command, values, state.folders, self._location)
            disk.note_doubts(around)
            if command.words and command.words[0].value:
                call = commands.program_call_of(command, values, state.folders, self._location)
                calls.append(call)
                found += aims.aimed_acts(call, command, values, state)
                if call.name in TASK_RUNNERS and (call.name != "node" or call.has("--run")):
                    found += self._task_acts(call)
                for inner in call.inner:
                    found += self._inner(command, call, inner)
                self._found.setdefault(id(command), []).extend(call.hands_on)
            elif command.words:
                found = [commands.heading_act(command)]
            found += around
            found += list(variables.shown_secrets(command, found, values, state, self._location))
            if variables.exports_all(state) and _may_assign(call, parts):
                found.append(_EXPORTS_ALL)
            acts |= dict.fromkeys(found)
            disk.note_changes(found)
            disk.note_doubts(found)
            success, failure = self._after(command, call, values, after_expanding(parts, state))
            outcomes.append((aims.after_success(call, success), failure))
        if len(outcomes) == 1:
            return outcomes[0]
        return either(*(each[0] for each in outcomes)), either(*(each[1] for each in outcomes))

    def _inner(self, command: Command, call: ProgramCall, inner: Inner) -> list[Act]:
        """The acts of a command that a runner starts. Its texts are kept for the text rules."""
        if self._depth >= _MOST_RUNNERS:
            raise TooMany
        if inner.is_line:
            text = written = " ".join(arg.text.replace(MADE, "$(:)") for arg in inner.args)
        else:
            text = " ".join(arg.spelled() for arg in inner.args)
            written = " ".join(arg.source or arg.spelled() for arg in inner.args)
        line = read_line(text)
        home: dict[str, tuple[Arg, ...]] = (
            {} if inner.is_elsewhere else {"HOME": (Arg(self._location.machine.home),)}
        )
        each_command = Follower(self._location, self).each_command(
            line, ShellState((MADE,) if inner.is_elsewhere else call.folders, home)
        )
        forms = self._forms.setdefault(id(command), [])
        for each in (read_line(written), line):
            forms += (*each.lines, *(form for found in each.commands for form in found.forms))
        forms += (form for command_acts in each_command for form in command_acts.inner_forms)
        acts = [act for command_acts in each_command for act in command_acts.acts] or [
            Act(Kind.UNKNOWN, target=line.refused, is_unreadable=True)
        ]
        if inner.is_guess:
            return []
        if inner.is_overruled:
            acts = [Act(Kind.HARMLESS, invocation=act.invocation, is_tentative=True) for act in acts]
        if inner.is_elsewhere:
            return list(map(_elsewhere, acts))
        name = " ".join((base_name(call.name), *call.sorted.subcommands))
        if call.has("-m"):
            name += " -m"
        via = name if name in RUNNERS else ""
        return [
            act._replace(invocation=act.invocation._replace(via=via))
            if act.invocation and not act.invocation.via
            else act
            for act in acts
        ]

    def _after(
        self, command: Command, call: ProgramCall | None, values: Values, state: ShellState
    ) -> Outcome:
        if call is None or call.name in _SETTERS:
            state = assigned(command, call, values, state)
        if call and call.name in ("set", "shopt"):
            state = variables.after_set(command, call, state)
            if variables.exports_all(state):
                self._exporting.append(command)
        # An assignment fails if its command does.
        made = [] if command.words else _made_parts(command.all_words)
        if len(made) == 1 and isinstance(made[0], Made) and values.get(value_name(made[0])) == FAILED:
            return None, state
        if call and call.name in ("exit", "logout") and command.stages == (0,):
            return None, None
        if call and call.name in ("cd", "chdir", "pushd", "popd"):
            is_the_builtin = (
                command.stages == (0,)
                and command.words[0].value == call.name
                and not any(each.startswith(HIDING_BUILTINS) for each in command.wrappers)
            )
            moved = moved_to(entered(call, state, self._visited), state)
            self._visited += state.folders
            return moved if is_the_builtin else either(state, moved), state
        # A sourced file may set anything, though hardly one changes the folder.
        if call and call.name in ("source", "."):
            state = state._replace(
                variables={
                    name: (*each, INHERITED) if name != "HOME" else each
                    for name, each in state.variables.items()
                }
            )
        return state, state


def _elsewhere(act: Act) -> Act:
    if act.place is None or act.is_second:
        return act
    return act._replace(
        place=Place.UNKNOWN,
        target=MADE + act.target.lstrip(MADE) if act.target.startswith(("/", MADE)) else "",
    )
