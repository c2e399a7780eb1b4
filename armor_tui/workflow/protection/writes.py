"""The paths that a tool call or a shell line may write."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from armor_tui.base import js
from armor_tui.policy.call import Call
from armor_tui.shell.command import Command
from armor_tui.shell.wrappers import program_name
from armor_tui.workflow.protection.guarded import Guarded
from armor_tui.workflow.protection.person_only import arguments_of_armor
from armor_tui.workflow.protection.readers import is_reading_tool, only_reads

_REMOVERS = frozenset("chattr chmod chown mv rm rmdir shred trash unlink".split())
_COPIERS = frozenset("cp install ln mv rsync".split())
_MOST_DESTINATIONS = 10
_PROSE_KEYS = frozenset(
    "body content description message new_source new_string old_string prompt title".split()
)


def _patched_files(text: str) -> list[str]:
    return re.findall(r"(?m)^\s*\*\*\* (?:\w+ File|Move to): *(.*?)\s*$", text) if "***" in text else []


def written_by_tool(call: Call) -> Iterator[str]:
    for key, value in () if is_reading_tool(call.tool) else js.leaves(call.input):
        if isinstance(value, str) and key not in _PROSE_KEYS:
            yield from _patched_files(value) or ([] if key == "url" and value.startswith("http") else [value])


def _program_and_arguments(command: Command) -> tuple[str, list[str]]:
    values = [word.value or word.source for word in command.words]
    return program_name(command.words[0]) if values else "", values[1:]


def written_by_commands(commands: Sequence[Command], guarded: Guarded) -> Iterator[str]:
    """The guarded paths that these commands may write."""
    runs = list(map(_program_and_arguments, commands))
    # What xargs runs comes next in the list, and gets its paths from the commands before.
    last_fed = max(
        (at for at, (run, fed) in enumerate(pairwise(runs)) if run[0] == "xargs" and not only_reads(*fed)),
        default=0,
    )
    for at, (command, (program, arguments)) in enumerate(zip(commands, runs, strict=True)):
        yield from filter(guarded.hit, (redirect.target.value for redirect in command.writes))
        operands = [value for value in arguments if not value.startswith("-")]
        if program in ("cd", "pushd"):
            guarded.enter(operands[0] if operands else "~")
        elif program == "apply_patch":
            yield from filter(guarded.hit, _patched_files("\n".join([*arguments, *command.bodies])))
        elif program == "mkdir":
            yield from (operand for operand in operands if guarded.hit(operand, folders=False))
        elif (
            program in _COPIERS
            and len(operands) > 1
            and not any(re.match(r"-\w*t|--target", value) for value in arguments)
        ):
            yield from _written_by_copier(program, arguments, guarded)
        elif at < last_fed or not (
            only_reads(program, arguments) or arguments_of_armor([program, *arguments]) is not None
        ):
            removes = program in _REMOVERS or "-delete" in arguments
            yield from (
                operand for operand in dict.fromkeys(operands) if guarded.hit(operand, or_above=removes)
            )
            texts = [*arguments, *command.bodies, *(() if program else command.assignments)]
            yield from filter(guarded.hit, _paths_inside(texts, guarded.agents.usual_homes))


def _written_by_copier(program: str, arguments: list[str], guarded: Guarded) -> Iterator[str]:
    places = [at for at, value in enumerate(arguments) if not value.startswith("-")]
    *sources, last = (arguments[at] for at in places)
    # The last word may be an option's value, so a word that an option follows may be the destination too.
    destinations = [last, *(arguments[at] for at in places[1:-1] if arguments[at + 1].startswith("-"))]
    # Named files that land in a folder change nothing else there.
    is_plain = len(places) == len(arguments) and not any(
        re.search(r"[$`]|[/.]$", source) for source in sources
    )
    for destination in destinations[:_MOST_DESTINATIONS]:
        if guarded.hit(destination, folders=not is_plain):
            yield destination
        yield from filter(
            guarded.hit, (f"{destination}/{os.path.basename(source.rstrip('/'))}" for source in sources)
        )
    if program in ("mv", "ln"):
        yield from (source for source in sources if guarded.hit(source, or_above=program == "mv"))


def _paths_inside(texts: list[str], usual_homes: str) -> Iterator[str]:
    # Setting an agent's home variable writes nothing, and `Guarded` still sees a later use of it.
    others = (text for text in texts if not ("=" in text and re.fullmatch(rf"({usual_homes})/?[\"']?", text)))
    pieces = dict.fromkeys(piece for text in others for piece in re.findall(r"""[^\s'"()=,;:<>|&]+""", text))
    return (piece for piece in pieces if "/" in piece or ".json" in piece or ".toml" in piece)
