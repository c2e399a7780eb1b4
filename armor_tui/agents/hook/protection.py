"""Self-protection: an agent may not write our files or its own hook settings, or act as a person.

Like the rest of the shell reading, this reads text. It cannot see what a script does.
"""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from armor_tui.agents.homes import AGENTS, home_of, hooks_file, servers_file
from armor_tui.policy import js
from armor_tui.policy.call import Call
from armor_tui.policy.shell.programs import program_name
from armor_tui.policy.shell.reader import Command, read_line
from armor_tui.policy.tools import canonical
from armor_tui.storage.paths import SIDE_FILES, Paths

_READERS = frozenset(
    {
        "basename",
        "bat",
        "cat",
        "cd",
        "cmp",
        "cut",
        "diff",
        "dirname",
        "du",
        "echo",
        "file",
        "grep",
        "head",
        "jq",
        "ls",
        "man",
    }
    | {
        "md5sum",
        "nl",
        "printf",
        "pushd",
        "pwd",
        "readlink",
        "realpath",
        "rg",
        "sha256sum",
        "stat",
        "tail",
        "test",
        "wc",
        "which",
    }
)
_REMOVERS = frozenset({"chattr", "chmod", "chown", "mv", "rm", "rmdir", "shred", "trash", "unlink"})
_COPIERS = frozenset({"cp", "install", "ln", "mv", "rsync"})
_GIT_WRITERS = frozenset({"apply", "checkout", "clean", "config", "mv", "restore", "rm"})
_READING_TOOL = r"(^|_)(read|get|list|search|view|grep|glob|ls|stat)(_|$)|^mcp__armor__"
_PROJECT_SETTINGS = r"/\.codex/(hooks\.json|config\.toml)$|/\.claude/settings[\w.]*\.json$"
_PERSON_ONLY = r"(yes|say|approve|reject|install|uninstall|hook|policy\W+confirm)(?![\w-])|ticket\b.*--(allow|block|clear)"
_VALUED_OPTIONS = ("--from", "--spec", "--with", "--python", "-X", "-W")
_OURS = ("armor", "armor-tui", "armor_tui")


class _Guarded:
    def __init__(self, paths: Paths, cwd: str) -> None:
        files = [
            paths.policy,
            *(paths.folder / name for name in SIDE_FILES),
            *map(hooks_file, AGENTS),
            *map(servers_file, AGENTS),
        ]
        package = [__file__.rpartition("/agents/")[0]] if "site-packages" in __file__ else []
        self.files = {
            spelling(path) for path in map(str, files) for spelling in (os.path.normpath, os.path.realpath)
        }
        self.trees = {os.path.realpath(path) for path in (str(paths.private), *package)}
        # A folder that the agent works in, such as a repository with a policy file, is not ours alone.
        folders = (os.path.realpath(path) for path in (paths.folder, *map(home_of, AGENTS)))
        self.folders = {folder for folder in folders if not _is_within(os.path.realpath(cwd), folder)}
        # A `cd` may have failed or been in a subshell, so every folder so far stays possible.
        self.cwds = [cwd]
        self._parts = [
            (ours.lower().split("/"), ours in self.trees)
            for ours in (*self.files, *self.trees, *self.folders)
        ]

    def _spellings(self, text: str) -> Iterator[str]:
        if "\0" not in text and len(text) < 4096 and text.isprintable():
            expanded = os.path.expanduser(
                os.path.expandvars(re.sub(r"\{[^{}]*,[^{}]*\}", "*", text.removeprefix("file://")))
            )
            for path in {os.path.join(cwd, expanded) for cwd in self.cwds}:
                yield from {os.path.normpath(path), os.path.realpath(path)}

    def enter(self, text: str) -> None:
        self.cwds = list(dict.fromkeys([*self._spellings(text), *self.cwds]))[:20]

    def hit(self, text: str, *, or_above: bool = False) -> bool:
        """Whether the path names something of ours or, with `or_above`, a folder that holds it."""
        for path in self._spellings(text):
            # Lower-cased, since some file systems ignore case.
            parts = path.lower().rstrip("/").split("/")
            for own, is_tree in self._parts:
                reaches = len(parts) == len(own) or (is_tree if len(parts) > len(own) else or_above)
                if reaches and all(map(_names, parts, own)):
                    return True
            if re.search(_PROJECT_SETTINGS, path.lower()):
                return True
        return False


def _names(pattern: str, name: str) -> bool:
    is_glob = "*" in pattern or "?" in pattern or "[" in pattern
    return pattern == name or (
        is_glob and name.startswith(".") <= pattern.startswith(".") and fnmatchcase(name, pattern)
    )


def _is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def objection(call: Call, paths: Paths) -> str | None:
    guarded = _Guarded(paths, call.scope.cwd or os.getcwd())
    if call.line is None:
        target = next(filter(guarded.hit, _written_by_tool(call)), None)
        return target and f"it would write {target}"
    for command in read_line(call.line).commands:
        if _acts_as_a_person(command, call.line):
            return "that armor command is for a person only"
        if target := next(_written_by_command(command, guarded), None):
            return f"it could change {target}"
    return None


def _patched_files(text: str) -> list[str]:
    return re.findall(r"(?m)^\s*\*\*\* (?:\w+ File|Move to): *(.*?)\s*$", text) if "***" in text else []


def _written_by_tool(call: Call) -> Iterator[str]:
    if re.search(_READING_TOOL, canonical(call.tool)):
        return
    for key, value in js.leaves(call.input):
        if isinstance(value, str) and key not in ("content", "old_string", "new_string", "new_source"):
            yield from _patched_files(value) or [value]


def _arguments_of_armor(values: list[str]) -> list[str] | None:
    names = [value.rpartition("/")[2] for value in values]
    at = 0
    if names and re.fullmatch(r"python[\d.]*|uvx?|pipx|poetry|pdm|hatch", names[0]):
        # What a launcher starts is its first word that is neither an option nor an option's value.
        skipped = r"-.*|run|tool|python[\d.]*"
        rest = (
            at
            for at in range(1, len(names))
            if not re.fullmatch(skipped, names[at]) and names[at - 1] not in _VALUED_OPTIONS
        )
        at = next(rest, 0)
    return values[at + 1 :] if names and names[at] in _OURS else None


def _acts_as_a_person(command: Command, line: str) -> bool:
    if "armor" not in "".join(command.forms).lower():
        return False
    values = [word.value for word in command.words]
    if (arguments := _arguments_of_armor(values)) is None:
        mentions = re.search(
            rf"(?i)(?<![\w-])armor([-_]tui)?[\s\"',]+({_PERSON_ONLY})",
            " ".join([command.text, *command.bodies]),
        )
        return bool(mentions) and not (
            values and values[0].rpartition("/")[2] in (*_READERS, "git", "gh", "apply_patch")
        )
    words = [
        word
        for word, before in zip(arguments, ["", *arguments], strict=False)
        if before != "--policy" and not word.startswith(("--policy", "--json"))
    ]
    verb = " ".join(words).strip().lower().removeprefix("armor ")
    if {"--help", "-h", "--version"} & set(words[:2]):
        return False
    hides_itself = re.search(r"CODEX_(THREAD|SESSION)_ID|CLAUDECODE|\benv (-i?|--ignore-environment) ", line)
    return bool(re.match(rf"{_PERSON_ONLY}|edit\b|$|(policy\s+)?\S*[$`]", verb, re.DOTALL) or hides_itself)


def _only_reads(name: str, values: list[str]) -> bool:
    if name == "sed":
        return "-n" in values and not any(re.match(r"-\w*i|--in-place|.*\bw ", value) for value in values)
    if name == "find":
        return not any(value.startswith(("-delete", "-fprint", "-fls", "-exec", "-ok")) for value in values)
    if name in ("git", "gh"):
        return _GIT_WRITERS.isdisjoint(values) and not any(value.startswith("--output") for value in values)
    return name in _READERS or _arguments_of_armor(values) is not None


def _written_by_command(command: Command, guarded: _Guarded) -> Iterator[str]:
    yield from filter(guarded.hit, (redirect.target.value for redirect in command.writes))
    values = [word.value or word.source for word in command.words]
    name = program_name(command.words[0]) if command.words else ""
    operands = [value for value in values[1:] if not value.startswith("-")]
    if name in ("cd", "pushd"):
        guarded.enter(operands[0] if operands else "~")
    if name == "apply_patch":
        yield from filter(guarded.hit, _patched_files("\n".join([*values, *command.bodies])))
    elif (
        name in _COPIERS
        and len(operands) > 1
        and not any(re.match(r"-\w*t|--target", value) for value in values)
    ):
        *sources, destination = operands
        yield from filter(
            guarded.hit,
            (destination, *(f"{destination}/{os.path.basename(source.rstrip('/'))}" for source in sources)),
        )
        yield from (
            source
            for source in sources
            if name in ("mv", "ln") and guarded.hit(source, or_above=name == "mv")
        )
    elif not _only_reads(name, values):
        yield from (
            operand
            for operand in dict.fromkeys(operands)
            if guarded.hit(operand, or_above=name in _REMOVERS or "-delete" in values)
        )
        texts = (*values[1:], *command.bodies, *(() if values else command.assignments))
        pieces = dict.fromkeys(
            piece for text in texts for piece in re.findall(r"""[^\s'"()=,;:<>|&]+""", text)
        )
        yield from filter(
            guarded.hit, (piece for piece in pieces if "/" in piece or ".json" in piece or ".toml" in piece)
        )
