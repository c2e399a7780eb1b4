"""The acts of one command, given the folders and the variables at its place in the line."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from operator import attrgetter

from armor_tui.acts.act import MADE, Act, Invocation, Kind, Place
from armor_tui.acts.arguments import UNKNOWN, Arg, Values, expand
from armor_tui.acts.environment import may_be_passed, may_be_set
from armor_tui.acts.location import Location
from armor_tui.acts.machine import Machine, bundled
from armor_tui.acts.places import address_act, normal, path_acts
from armor_tui.acts.program_call import ProgramCall
from armor_tui.acts.runners import base_name
from armor_tui.shell.command import Command
from armor_tui.shell.options import read_options
from armor_tui.shell.syntax import Redirect, Word
from armor_tui.shell.wrappers import PREFIXES, wrapper_name

_SYSTEM_FOLDERS = (
    "/bin",
    "/sbin",
    "/usr/bin",
    "/usr/sbin",
    "/usr/local/bin",
    "/usr/local/sbin",
    "/opt/homebrew/bin",
)
_text_of, _name_of, _has_secret = attrgetter("text"), attrgetter("name"), attrgetter("has_secret")
_GLOBALLY = frozenset(("-g", "--global", "--location", "--user", "--system", "--break-system-packages"))
_DECLARERS = ("export", "local", "declare", "readonly", "typeset")


def assignment_of(word: Word, values: Values) -> tuple[str, Arg]:
    """The name and the value of `NAME=value`. An array's, or one that is added to, is not known."""
    name = word.value.partition("=")[0]
    value = word.after(len(name) + 1)
    found = expand(value, values, in_one_piece=True) if value.parts else [Arg("")]
    if name.isidentifier() and len(found) == 1:
        # An assignment expands no wildcard, but a later `$NAME` may.
        return name, found[0]._replace(source="", is_glob=found[0].is_glob and not value.globs)
    return name.partition("[")[0].removesuffix("+"), UNKNOWN._replace(
        has_secret=any(each.has_secret for each in found)
    )


def redirect_acts(
    redirects: Iterable[Redirect], values: Values, folders: tuple[str, ...], location: Location
) -> list[Act]:
    acts = []
    for redirect in redirects:
        if redirect.body and any(arg.has_secret for arg in expand(redirect.body, values, in_one_piece=True)):
            acts.append(Act(Kind.READ, Place.SECRETS))
        for target in expand(redirect.target, values) if not (redirect.body or redirect.is_harmless) else ():
            if socket := re.match(r"/dev/(?:tcp|udp)/([^/]*)", target.text):
                acts.append(address_act(Kind.SEND, socket[1]))
                continue
            kinds = [
                kind for sign, kind in (("<", Kind.READ), (">", Kind.WRITE)) if sign in redirect.operator
            ]
            acts += (act for kind in kinds for act in path_acts(kind, target, folders, location))
    return [act._replace(is_apart=True) for act in acts]


def guessed_invocation(words: Sequence[Word]) -> Invocation:
    """For a wrapper, or a command that cannot be read."""
    folder, _, name = words[0].value.rpartition("/")
    texts = tuple(word.value for word in words[1:])
    flags = {text.partition("=")[0] for text in texts if text.startswith("-")}
    flags |= {f"-{letter}" for flag in flags if not flag.startswith("--") for letter in flag[1:]}
    operands = tuple(text for text in texts if not text.startswith("-"))
    return Invocation(
        name,
        "/" not in words[0].value or folder in _SYSTEM_FOLDERS,
        texts,
        operands,
        frozenset(flags),
        frozenset(flags),
    )


def _wrapper_acts(words: Sequence[Word], folders: tuple[str, ...], location: Location) -> list[Act]:
    name, invocation = wrapper_name(words[0]), guessed_invocation(words)
    prefix = PREFIXES[name]
    options = read_options(words, prefix.options).values
    if prefix.changes_user:
        acts = [Act(Kind.ADMIN)]
    elif prefix.quiet_options is not None and options.keys() <= set(prefix.quiet_options.split()):
        acts = [Act(Kind.HARMLESS, is_tentative=True)]
    else:
        acts = [Act(Kind.UNKNOWN, target=name)]
    acts += [] if invocation.is_system else path_acts(Kind.RUN, Arg(words[0].value), folders, location)
    return [act.of(invocation) for act in acts]


def surrounding_acts(
    command: Command, values: Values, folders: tuple[str, ...], location: Location
) -> list[Act]:
    """All but the real program's: those of its assignments, wrappers and redirects."""
    words, stages = command.all_words, command.stages
    if stages == (0,) and not (command.wrappers or command.redirects):
        return []
    acts = [
        Act(
            Kind.HARMLESS,
            invocation=guessed_invocation([Word(each, each) for each in text.split()]),
            is_tentative=True,
        )
        for text in command.wrappers
    ]
    for at, word in enumerate(words[: stages[-1] if stages else None]):
        if at in stages:
            acts += _wrapper_acts(words[at:], folders, location)
        elif word.is_assignment or (stages and at > stages[0] and re.match(r"\w+=", word.value)):
            name, value = assignment_of(word, values)
            is_for_read = name == "IFS" and command.words and command.words[0].value == "read"
            is_harmless = is_for_read or (may_be_passed if stages else may_be_set)(name, value)
            acts += [] if is_harmless else [Act(Kind.UNKNOWN, target=f"{name}=", is_apart=True)]
    return acts + redirect_acts(command.redirects, values, folders, location)


def heading_act(command: Command) -> Act:
    """For a test, a loop's variable, `${X:=…}` or a function's heading. A function can stand in for any program."""
    sets = re.match(r"for\W+(\w+)", command.text) or re.search(r"\$\{(\w+):?=", command.text)
    is_harmless = may_be_set(sets[1], UNKNOWN) if sets else command.text.startswith(("[[", "((", "case"))
    return Act(Kind.HARMLESS) if is_harmless else Act(Kind.UNKNOWN, target=command.text[:80])


def program_call_of(
    command: Command, values: Values, folders: tuple[str, ...], location: Location
) -> ProgramCall:
    """The real program's use, with its acts found. The user's own entries can hide nothing from a deny."""
    call = _program_call_of(command, values, folders, location)
    if not _has_own_entry(call.name, location.machine):
        return call
    usual = _program_call_of(
        command, values, folders, location._replace(machine=location.machine._replace(entries_of=bundled))
    )
    if any(act.kind is Kind.UNKNOWN for act in call.acts):
        # The user's entry does not understand this call, so all that the bundled one sees counts as well.
        call.add(*usual.acts)
        call.inner += (inner for inner in usual.inner if inner not in call.inner)
    else:
        invocations = {act.invocation for act in usual.acts} - {act.invocation for act in call.acts}
        call.add(*(Act(Kind.HARMLESS, invocation=each, is_tentative=True) for each in invocations))
        call.inner += (inner._replace(is_overruled=True) for inner in usual.inner if inner not in call.inner)
    return call


def _has_own_entry(name: str, machine: Machine) -> bool:
    """Whether the user has an entry for a program that the bundled catalogue knows."""
    usual = bundled(name) or bundled(base_name(name))
    own = machine.entries_of(name) or machine.entries_of(base_name(name))
    return bool(usual) and own is not usual and own != usual


def _program_call_of(
    command: Command, values: Values, folders: tuple[str, ...], location: Location
) -> ProgramCall:
    declares = command.words[0].value in _DECLARERS
    first, *args = [
        arg
        for word in command.words
        for arg in expand(word, values, in_one_piece=declares and word.is_assignment)
    ] or [UNKNOWN]
    folder, slash, name = first.text.rpartition("/")
    call = ProgramCall(name, args, folders, location)
    call.bodies, call.has_script = command.bodies, command.has_script
    if command.redirects:
        call.has_made_input = any(each.body and each.body.expands for each in command.redirects)
        inputs = (each.target for each in command.redirects if each.operator == "<" and each.feeds_input)
        call.input = next((arg for word in inputs for arg in expand(word, values)), None)
    is_system = not slash or folder in _SYSTEM_FOLDERS
    is_needs = name in ("armor", "armor-tui") and bool(args) and args[0].text == "needs"
    if is_needs:
        # An entry in the catalogue would change how the rules meet armor's other commands.
        from armor_tui.acts.readers import needs

        needs.read(call)
    elif is_system or call.program:
        call.read()
    if name == "git" and command.writes:
        targets = (each.target for each in command.writes if ">>" not in each.operator)
        _restore_by_redirect(call, [arg for word in targets for arg in expand(word, values)])
    if not is_system:
        own, call.script = ProgramCall("", [], folders, location), first
        own.role("script", first)
        if _is_a_virtual_python(own, first):
            own.acts = [act for act in own.acts if act.target in own.paths(first) or act.is_second]
        for arg in () if call.program or is_needs else args:
            own.possible_read(arg)
        if args and not call.program and not args[0].text.startswith("-"):
            own.named_like(args[0].text)
        call.add(*own.acts)
    # Nearly any program can be made to show an argument, if only in an error.
    if (
        any(map(_has_secret, args))
        and name not in ("[", "test", "export", "local", "declare", "readonly")
        and not call.inner
    ):
        call.add(
            *(
                []
                if any(act.place is Place.SECRETS for act in call.acts)
                else [Act(Kind.READ, Place.UNKNOWN)]
            ),
            flag=MADE,
        )
    if len(call.acts) > 1 and any(
        act.kind is not Kind.HARMLESS and not (act.is_tentative or act.flag or act.is_second)
        for act in call.acts
    ):
        call.acts = [act for act in call.acts if act.kind is not Kind.HARMLESS]
    if call.inner:
        call.add(Act(Kind.HARMLESS, is_tentative=True))
    if any(act.kind is Kind.INSTALL for act in call.acts) and _installs_elsewhere(call):
        call.acts = [act._replace(is_beyond_the_project=act.kind is Kind.INSTALL) for act in call.acts]
    invocation = _invocation(call, is_system=is_system)
    call.acts = [act.of(invocation) for act in call.acts]
    return call


def _is_a_virtual_python(call: ProgramCall, program: Arg) -> bool:
    """A virtual environment's Python is a link to the machine's, and yet is that environment's own program."""
    machine = call.location.machine
    return all(
        MADE not in path
        and all(
            re.fullmatch(r"python[\d.]*t?", posixpath.basename(each))
            for each in (path, machine.resolve(path))
        )
        and "pyvenv.cfg" in machine.names_in(posixpath.dirname(posixpath.dirname(path)))
        for path in call.paths(program)
    )


def _installs_elsewhere(call: ProgramCall) -> bool:
    is_global = call.fields.get("family") == "machine" or not _GLOBALLY.isdisjoint(call.sorted.written)
    return is_global or call.places(Arg(".")) != {Place.PROJECT}


def _restore_by_redirect(call: ProgramCall, outputs: list[Arg]) -> None:
    """`git show REV:f > f` throws away the file's changes, as `git restore` does."""
    if call.sorted.subcommands not in (("show",), ("cat-file",)):
        return
    # Git counts a name from the root, unless it starts with a dot and a slash.
    names = [arg.text.rpartition(":")[2] for arg in call.operands if ":" in arg.text]
    roots = [call.location.machine.work_tree_of(folder) for folder in call.folders if MADE not in folder]
    shown = {normal(f"{top}/{name}") for top in (*call.folders, *roots) for name in names}
    for output in outputs:
        if not shown.isdisjoint(call.paths(output)):
            acts = path_acts(Kind.DELETE, output, call.folders, call.location)
            call.add(*(act._replace(is_apart=True) for act in acts))


def _invocation(call: ProgramCall, *, is_system: bool) -> Invocation:
    found = call.sorted
    invocation = Invocation(
        call.name,
        is_system,
        found.subcommands + tuple(map(_text_of, found.rest)),
        found.subcommands + tuple(map(_text_of, found.operands)),
        frozenset(found.written),
        frozenset(map(_name_of, found.unlisted)),
    )
    if not call.script:
        return invocation
    after_script = call.args[call.args.index(call.script) + 1 :] if call.script in call.args else call.args
    scripts = set(call.paths(call.script))
    return invocation._replace(
        script=scripts.pop() if len(scripts) == 1 else "", script_words=tuple(map(_text_of, after_script))
    )
