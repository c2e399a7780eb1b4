"""The protected paths that a tool call or a shell line may write.

A command may name one only if the catalogue knows that it only reads it.
"""

import re
from collections.abc import Iterator, Sequence

from armor_tui.acts.act import MADE, Act, Kind, Place
from armor_tui.acts.runners import RUNNER_PROGRAMS, base_name
from armor_tui.base import js
from armor_tui.policy.call import Call
from armor_tui.shell.command import Command
from armor_tui.workflow.protection.guarded import Guarded
from armor_tui.workflow.protection.person_only import arguments_of_armor
from armor_tui.workflow.protection.readers import (
    LineActs,
    changes,
    is_reading,
    is_reading_tool,
    passes_on,
    program_of,
)

# Their last operand may be a folder that only gains a file, or is there already.
_ADD_TO_A_FOLDER = frozenset("cp install ln mkdir mv rsync".split())
# Git's work is a write of the whole repository. With these, that touches no file of the work tree.
_GIT_RECORDS = (("add",), ("commit",), ("notes",), ("tag",))
_PROSE_KEYS = frozenset(
    "body content description message new_source new_string old_string prompt title".split()
)


def _patched_files(text: str) -> list[str]:
    return re.findall(r"(?m)^\s*\*\*\* (?:\w+ File|Move to): *(.*?)\s*$", text) if "***" in text else []


def written_by_tool(call: Call, guarded: Guarded) -> str | None:
    paths = (
        path
        for key, value in js.leaves(call.input)
        if isinstance(value, str) and key not in _PROSE_KEYS
        for path in _patched_files(value) or ([] if key == "url" and value.startswith("http") else [value])
    )
    target = next(filter(guarded.hit, paths), None)
    return None if target is None or is_reading_tool(call.tool) else target


def written_by_commands(
    commands: Sequence[Command], line: str, guarded: Guarded, acts: LineActs
) -> Iterator[str]:
    # A loop's values are in no command.
    looped = _pieces(re.findall(r"\bfor\s+\w+\s+in\s([^;\n]*)", line), "(?!)") if "for" in line else []
    is_near = any(guarded.hit(piece, or_above=True) for piece in looped)
    for at, command in enumerate(commands):
        yield from filter(guarded.hit, (redirect.target.value for redirect in command.writes))
        program, arguments = program_of(command), [word.value or word.source for word in command.words[1:]]
        operands = [value for value in arguments if not value.startswith("-")]
        if program == "apply_patch":
            yield from filter(guarded.hit, _patched_files("\n".join([*arguments, *command.bodies])))
            continue
        texts = [*arguments, *command.bodies, *(() if program else command.assignments)]
        pieces = _pieces(texts, guarded.agents.usual_homes)
        inside = [piece for piece in pieces if "/" in piece or ".json" in piece or ".toml" in piece]
        # A runner's arguments are words of another command.
        others = pieces if not program or base_name(program) in RUNNER_PROGRAMS else inside
        names = [name for name in dict.fromkeys((*operands, *others)) if guarded.hit(name, or_above=True)]
        is_near = is_near or bool(names)
        if program in ("cd", "pushd"):
            guarded.enter(operands[0] if operands else "~")
            is_near = is_near or not operands
        elif names and (_feeds_a_writer(commands[at:], acts) or not _leaves_its_names(command, line, acts)):
            named = [name for name in names if name in operands or name in inside]
            yield from _written_among(named, program, arguments, acts.own(command), guarded)
    for command in commands if is_near else ():
        yield from _written_by_acts(acts.of(command), guarded)


def _pieces(texts: list[str], usual_homes: str) -> list[str]:
    # Setting an agent's home variable writes nothing, and `Guarded` still sees a later use of it.
    others = [text for text in texts if not ("=" in text and re.fullmatch(rf"({usual_homes})/?[\"']?", text))]
    text = " ".join(others)
    # A quote may end a word, or stand inside one.
    text += " " + text.replace('"', "") if '"/' in text else ""
    # The value in `${NAME:=value}` ends before the brace.
    text += " " + re.sub(r'\}(?=["\s]|$)', "", text) if "=" in text and "${" in text else ""
    return list(dict.fromkeys(re.findall(r"""[^\s'"()=,;:<>|&]+""", text)))


def _feeds_a_writer(commands: Sequence[Command], acts: LineActs) -> bool:
    """Whether `xargs` or `find` may hand what the first of these names to a command that does more than read."""
    first = commands[0]
    if program_of(first) == "find" and any(word.value.startswith(("-exec", "-ok")) for word in first.words):
        return not all(map(acts.only_reads, commands[1:]))
    # What xargs runs comes next in the list.
    fed = (commands[at + 1] for at in range(len(commands) - 1) if program_of(commands[at]) == "xargs")
    return not all(acts.only_reads(command, is_fed=True) for command in fed)


def _only_records(act: Act) -> bool:
    return bool(
        act.kind is Kind.WRITE
        and not (act.flag or act.is_tree)
        and act.invocation
        and act.invocation.program == "git"
        and act.invocation.words[:1] in _GIT_RECORDS
    )


def _leaves_its_names(command: Command, line: str, acts: LineActs) -> bool:
    if arguments_of_armor([word.value for word in command.words]) is not None:
        return True
    return not passes_on(command, line) and all(
        is_reading(act) or _only_records(act) for act in acts.own(command)
    )


def _written_among(
    names: list[str], program: str, arguments: list[str], acts: list[Act], guarded: Guarded
) -> Iterator[str]:
    """For a command that does more than read, or hands its names to one that does."""
    written = changes(acts)
    is_known = (
        bool(written)
        and program != "git"
        and all(act.place is not Place.UNKNOWN for act in written)
        and all(is_reading(act) or act in written for act in acts)
    )
    read = {act.target for act in acts if act.kind is Kind.READ and is_known}
    # Taking away the right to enter a folder is as good as removing it.
    reaches_under = program == "chmod" or any(act.is_tree or "/**" in act.target for act in written)
    flags = [value for value in arguments if value.startswith("-")]
    operands = [value for value in arguments if not value.startswith("-")]
    ends_in_a_folder = program in _ADD_TO_A_FOLDER and not any(re.match(r"-\w*t|--t", flag) for flag in flags)
    for name in (name for name in names if read.isdisjoint(guarded.spellings(name))):
        is_destination = ends_in_a_folder and name not in operands[:-1]
        # Named files that land in a folder change nothing else there.
        only_adds = (program == "mkdir" and not any(flag != "-p" for flag in flags)) or (
            is_destination and is_known and not flags
        )
        or_above = reaches_under and name in operands and not is_destination
        if guarded.hit(name, or_above=or_above, folders=not only_adds):
            yield name


def _written_by_acts(acts: list[Act], guarded: Guarded) -> Iterator[str]:
    """The paths that no word need spell: through a runner, a variable, or a copy into a folder."""
    written = changes(acts)
    receiving = {act.target.rpartition("/")[0] for act in written}
    for act in written:
        path, wildcard, _ = act.target.partition("/**")
        program = act.invocation.program if act.invocation else ""
        # A destination that is there already is not replaced. What lands in it has an act of its own.
        receives = program in _ADD_TO_A_FOLDER and act.kind is Kind.WRITE and path in receiving
        is_tree = (act.is_tree or bool(wildcard)) and not receives
        only_adds = not is_tree and (program in _ADD_TO_A_FOLDER or _only_records(act))
        if act.target and guarded.hit(
            path.replace(MADE, "/…") or "/", or_above=is_tree or program == "chmod", folders=not only_adds
        ):
            yield act.shown_target
