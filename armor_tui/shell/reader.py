"""A shell line as the commands it would run, with every spelling of each that a rule may match."""

import re
from functools import lru_cache
from typing import NamedTuple

from armor_tui.shell import programs
from armor_tui.shell.parsing import TooComplex
from armor_tui.shell.programs import PREFIXES, RESERVED_WORDS, SHELLS, program_name
from armor_tui.shell.splitting import MISREAD, Around, Splitter
from armor_tui.shell.words import Piece, Redirect, Simple, Word, read_word

MAX_LINE_CHARS = 500_000
MAX_COMMANDS = 2_000
MAX_DEPTH = 24
_AT_RUN_TIME = "what it runs is made at run time"


class Command(NamedTuple):
    text: str
    # What an allow may match: the text as written, and without its harmless redirects.
    as_written: tuple[str, ...]
    # What a deny or hold may match: those, the wrappers around it, and its peeled forms.
    forms: tuple[str, ...]
    # An allow must spell these out.
    assignments: tuple[str, ...] = ()
    writes: tuple[Redirect, ...] = ()
    unreadable: str = ""
    # From the real program on, past `sudo` and the like.
    words: tuple[Word, ...] = ()
    # What here-documents and here-strings feed it.
    bodies: tuple[str, ...] = ()


class Reading(NamedTuple):
    commands: tuple[Command, ...]
    # The whole line, and each script inside it that has several commands.
    lines: tuple[str, ...]
    # Set if the line is past a limit.
    refused: str = ""


@lru_cache(maxsize=128)
def read_line(line: str) -> Reading:
    reader = _Reader()
    try:
        if len(line) > MAX_LINE_CHARS:
            raise TooComplex(f"it is longer than the limit of {MAX_LINE_CHARS:,} characters")
        reader.read(line, Around(), (), 0)
    except TooComplex as error:
        return Reading((), (), str(error))
    except RecursionError:
        return Reading((), (), "it is nested too deeply")
    lines = tuple(dict.fromkeys((line, line.replace("\\\n", ""), *reader.scripts)))
    return Reading(tuple(reader.commands) or (Command(line, (line,), (line,)),), lines)


def _stages(words: list[Word]) -> list[int]:
    """Where each program starts in `A=1 sudo env B=2 git …`. The last is the real one."""
    stages, at = [], 0
    while at < len(words):
        if words[at].is_assignment:
            at += 1
            continue
        stages.append(at)
        name = program_name(words[at])
        only_looks_up = name == "command" and any(
            re.fullmatch("-p?[vV]", word.value) for word in words[at + 1 : at + 3]
        )
        if name not in PREFIXES or only_looks_up or programs.script_argument(words[at:]):
            break
        if len(stages) > MAX_DEPTH:
            raise TooComplex(f"it has more than the limit of {MAX_DEPTH} wrappers around one command")
        at += programs.after_options(words[at:], PREFIXES[name])
    return stages


def _peeled(simple: Simple, stages: list[int]) -> list[str]:
    words, redirects = simple.words, simple.redirects
    tail = "".join(f" {redirect.plain}" for redirect in redirects)
    forms = []
    for at in stages:
        if at:
            forms.append(simple.only_words(at).text)
        rest = "".join(f" {word.plain}" for word in words[at + 1 :])
        names = (
            (words[at].plain, words[at]._replace(value=program_name(words[at])).plain)
            if words[at].value
            else ()
        )
        forms += [name + rest + ending for name in names for ending in ("", tail)]
    return forms + [
        f"{simple.text}\n{each.body.source}" for each in redirects if each.body and each.operator != "<<<"
    ]


class _Reader:
    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.scripts: list[str] = []

    def read(self, script: str, around: Around, wrappers: tuple[str, ...], depth: int) -> None:
        before = len(self.commands)
        splitter = Splitter(
            script,
            lambda simple: self._look_through(simple, wrappers, depth),
            lambda inner, inherited: self.read(inner, inherited, wrappers, _deeper(depth)),
        )
        splitter.split(around)
        # A regex cannot find its way past a here-document, so each pipeline is offered by itself.
        self.scripts += splitter.pipelines if "<<" in script else []
        if len(self.commands) - before > 1:
            self.scripts.append(script)

    def _look_through(self, simple: Simple, wrappers: tuple[str, ...], depth: int) -> None:
        words = simple.words
        stages = _stages(words)
        if not stages:
            self._add(simple, stages, wrappers)
            return
        is_bare = stages[0] == 0 and words[0].source in programs.WRAPPERS and not simple.unreadable
        if is_bare and len(stages) > 1 and _is_harmless_prefix(words[: stages[1]]):
            inner = simple.only_words(programs.after_options(words, PREFIXES[words[0].source]))
            self._look_through(inner, (*wrappers, simple.text, *_peeled(simple, [0])), _deeper(depth))
            return
        real = words[stages[-1] :]
        script, is_plain, unreadable = _what_it_runs(simple, real)
        if any(_is_made_at_run_time(words[at]) for at in stages):
            unreadable = _AT_RUN_TIME
        elif any(words[at].source in RESERVED_WORDS for at in stages):
            unreadable = MISREAD
        is_wrapper = is_bare and len(stages) == 1 and is_plain and not unreadable
        before = len(self.commands)
        if script:
            around = Around(
                tuple(each for each in simple.redirects if each.body is not script),
                simple.piped or _is_fed(simple),
            )
            if is_wrapper:
                # Fed a here-document, its peeled form would be the bare name of an interactive shell.
                own = (
                    _peeled(simple, [0]) if all(each.body is not script for each in simple.redirects) else []
                )
                self.read(script.value, around, (*wrappers, simple.text, *own), _deeper(depth))
            else:
                self.read(script.value, around, (), _deeper(depth))
        if not is_wrapper or len(self.commands) == before:
            self._add(
                simple._replace(unreadable=simple.unreadable or unreadable), stages, wrappers, at=before
            )
        for start, stop, placeholder in programs.commands_run(real):
            inner = simple.only_words(stages[-1] + start, stop and stages[-1] + stop)
            self._look_through(_with_placeholder(inner, placeholder), (), _deeper(depth))

    def _add(
        self, simple: Simple, stages: list[int], wrappers: tuple[str, ...], at: int | None = None
    ) -> None:
        if len(self.commands) >= MAX_COMMANDS:
            raise TooComplex(f"it has more than the limit of {MAX_COMMANDS:,} commands")
        words = simple.words
        quiet = Simple(
            tuple(
                piece
                for piece in simple.pieces
                if not (isinstance(piece.item, Redirect) and piece.item.is_harmless)
            )
        )
        as_written = tuple(dict.fromkeys((simple.text, quiet.text or simple.text)))
        command = Command(
            simple.text,
            as_written,
            tuple(dict.fromkeys((*as_written, *_peeled(simple, stages), *wrappers))),
            tuple(word.source for word in words[: stages[0] if stages else None]),
            tuple(each for each in simple.redirects if each.writes),
            simple.unreadable,
            tuple(words[stages[-1] :]) if stages else (),
            tuple(each.body.value for each in simple.redirects if each.body),
        )
        self.commands.insert(len(self.commands) if at is None else at, command)


def _is_made_at_run_time(program: Word) -> bool:
    rest = (
        read_word(re.sub(r"\$HOME(?=/)|\$\{HOME\}(?=/)", "~", program.source)) if program.expands else program
    )
    return rest.expands or rest.globs or program.expands > ("HOME" in program.source)


def _deeper(depth: int) -> int:
    if depth >= MAX_DEPTH:
        raise TooComplex(f"it nests commands deeper than the limit of {MAX_DEPTH}")
    return depth + 1


def _is_harmless_prefix(words: list[Word]) -> bool:
    harmless = PREFIXES[words[0].source].harmless
    own = "".join(
        f"{word.source} " for word in words[1:] if not (word.is_assignment and words[0].source == "time")
    )
    return harmless is not None and re.fullmatch(harmless, own) is not None


def _is_fed(simple: Simple) -> bool:
    return any(
        each.feeds_input and (each.body or each.target.expands or each.operator == "<&")
        for each in simple.redirects
    )


def _what_it_runs(simple: Simple, words: list[Word]) -> tuple[Word | None, bool, str]:
    """The script that this command runs, whether it does no more than that, and why that cannot be read."""
    name = program_name(words[0])
    script, reads_input, is_plain = programs.script_argument(words), False, True
    if name in SHELLS:
        script, reads_input, is_plain = programs.shell_use(words)
    elif name in ("source", ".") and len(words) > 1:
        reads_input = programs.is_a_pipe(words[1])
    elif name in ("sudo", "doas", "su"):
        reads_input = script is None and (simple.piped or _is_fed(simple))
    inputs = [each for each in simple.redirects if each.feeds_input]
    substituted = any(word.source.startswith("<(") for word in words)
    if reads_input and len(inputs) == 1 and inputs[0].body and not substituted:
        script = inputs[0].body
    elif reads_input and (simple.piped or _is_fed(simple) or substituted):
        return None, False, "it is a shell that reads a pipe"
    return script, is_plain and script is not None, _AT_RUN_TIME if script and script.expands else ""


def _with_placeholder(simple: Simple, placeholder: str) -> Simple:
    pieces = (
        Piece(gap, item._replace(expands=True))
        if placeholder and isinstance(item, Word) and placeholder in item.value
        else Piece(gap, item)
        for gap, item in simple.pieces
    )
    return simple._replace(pieces=tuple(pieces))


def unread_line(line: str, why: str) -> Reading:
    """A line in another language, such as PowerShell. Denies still meet whatever looks like a command."""
    reading = read_line(line)
    return reading._replace(commands=tuple(command._replace(unreadable=why) for command in reading.commands))
