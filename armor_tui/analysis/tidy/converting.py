"""Allows of command prefixes and of paths, as act rules.

An act rule also meets calls that the text did not. So an allow is converted only where all that stands under it
allows, or is a fence or a default that does not deny.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from armor_tui.acts.act import Kind, Place
from armor_tui.acts.machine import Machine
from armor_tui.analysis.tidy.entries import RuleEntry, is_understood, meets_the_shell, note_field, note_of
from armor_tui.analysis.tidy.programs import FILE_KINDS, Work, work_of
from armor_tui.policy.fences import is_fence, is_path_fence
from armor_tui.policy.rules.conditions import HasAct, Operator
from armor_tui.policy.rules.editing import make_rule
from armor_tui.policy.rules.patterns import Glob, Prefix
from armor_tui.policy.rules.rule import Effect, Rule
from armor_tui.policy.rules.wording import guard_of
from armor_tui.policy.tools import FILE_WRITERS, covers

_NEARBY = (Place.PROJECT.value, Place.TEMP.value)
_TOOLS = {Kind.WRITE: FILE_WRITERS, Kind.READ: ("read",)}


@dataclass
class Converted:
    commands: dict[str, Work] = field(default_factory=dict)
    # Of those, the ones whose text asked for more to follow.
    needed_arguments: list[str] = field(default_factory=list)
    paths: dict[Kind, dict[str, None]] = field(default_factory=dict)
    # Paths that text denies and holds keep from the file tools alone.
    restricted_paths: dict[str, None] = field(default_factory=dict)
    # Allows that stay text, because an act rule might take calls from a deny or hold.
    held_back: dict[str, None] = field(default_factory=dict)


class _Shape(NamedTuple):
    """What the commands or paths of one new rule share."""

    kind: Kind | None
    places: tuple[str, ...] = ()
    group: str = ""


_FLAGS, _PATHS = "flags", "paths"


def _starts(text: str, separator: str) -> Iterator[str]:
    parts = text.split(separator, 20)
    return (separator.join(parts[: at + 1]) for at in range(len(parts)))


def _absolute(glob: Glob) -> str:
    """Up to its first wildcard, and in lower case. It is empty for a path that may be in any folder."""
    path = f"{glob.folder}/{glob.text.removeprefix(glob.anchor)}" if glob.anchor not in ("", "./") else ""
    return re.sub(r"/[^/]*[*?\[].*", "", path, flags=re.DOTALL).rstrip("/").lower()


class _Restricted:
    """What the text denies and holds name. Another spelling of it would get past them, into an act rule."""

    def __init__(self, entries: Sequence[RuleEntry]) -> None:
        self._commands: set[str] = set()
        self._paths: set[tuple[Kind, str]] = set()
        self.globs: dict[Kind, list[str]] = {Kind.READ: [], Kind.WRITE: []}
        for entry in entries:
            rule = entry.rule
            if (
                rule.effect is Effect.ALLOW
                or rule.act
                or rule.is_catch_all
                or guard_of(rule)
                or is_fence(rule)
            ):
                continue
            if entry.is_on_a_command:
                self._commands.update(_starts(entry.text.lower().replace("*", " "), " "))
            for kind, tools in _TOOLS.items():
                if any(covers(rule.tool, tool) for tool in tools):
                    glob = entry.pattern if isinstance(entry.pattern, Glob) else None
                    self.globs[kind] += [glob.text] if glob else []
                    if rule.effect is Effect.DENY:
                        self._paths.add((kind, _absolute(glob) if glob else ""))
        # A path that an act rule denies or holds too is kept from the shell.
        by_act = {
            place.removeprefix("**/").removeprefix("./").lstrip("/")
            for rule, _, _ in entries
            if rule.act
            and rule.effect is not Effect.ALLOW
            and rule.act.kind is Kind.WRITE
            and not (rule.act.is_by_command or rule.act.is_scoped)
            for place in rule.act.places
        }
        self.globs[Kind.WRITE] = [text for text in self.globs[Kind.WRITE] if text.lstrip("/") not in by_act]
        self._folders = {(kind, start) for kind, path in self._paths for start in _starts(path, "/")}

    def has_command(self, prefix: str) -> bool:
        # The text of a bare program let its global flags through already.
        return " " in prefix and prefix.lower() in self._commands

    def has_path(self, kind: Kind, path: str) -> bool:
        return (kind, path) in self._folders or any(
            (kind, each) in self._paths for each in _starts(path, "/")
        )


class Allowed:
    """What the act rules allow already."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._places: dict[tuple[Kind | None, str, str], set[str]] = {}
        self._flags: dict[tuple[str, str], set[str]] = {}
        for rule in rules:
            if (act := rule.act) and rule.effect is Effect.ALLOW and not act.is_scoped:
                for key in ((each, note) for each in act.commands or [""] for note in {"", note_of(rule)}):
                    if not act.flags:
                        self._places.setdefault((act.kind, *key), set()).update(act.places or [""])
                    elif (act.kind, act.places) == (Kind.WRITE, _NEARBY):
                        self._flags.setdefault(key, set()).update(act.flags)

    def has(self, kind: Kind | None, places: tuple[str, ...], command: str, note: str) -> bool:
        kinds = (kind, None, Kind.READ) if kind is Kind.USE else (kind, None)
        found = [self._places.get((each, name, note), ()) for each in kinds for name in (command, "")]
        return all(any(place in each or "" in each for each in found) for place in places or [""])

    def has_flags(self, flags: frozenset[str], command: str, note: str) -> bool:
        return flags <= self._flags.get((command, note), set()) or self.has(Kind.WRITE, _NEARBY, "", note)


def _shapes(command: str, work: Work, allowed: Allowed, note: str) -> Iterator[_Shape]:
    def lacks(kind: Kind | None, places: tuple[str, ...] = ()) -> bool:
        return not allowed.has(kind, places, command, note)

    if not work.touches_files and not work.reads_the_machine:
        if any(map(lacks, work.kinds or [None])):
            yield _Shape(None, (), "no files" if work.family else "")
        return
    if any(lacks(kind, _NEARBY) for kind in work.kinds & FILE_KINDS):
        yield _Shape(None, _NEARBY, work.family)
    if not allowed.has_flags(work.writing_flags, command, note):
        yield _Shape(Kind.WRITE, _NEARBY, _FLAGS)
    if work.reads_the_machine and lacks(Kind.READ, (Place.SYSTEM.value,)):
        yield _Shape(Kind.READ, (Place.SYSTEM.value,))
    yield from (_Shape(kind) for kind in Kind if kind in work.kinds - FILE_KINDS and lacks(kind))


def _prefix(entry: RuleEntry) -> str | None:
    if entry.is_on_a_command and (
        isinstance(entry.pattern, Prefix) or entry.is_tested_by(Operator.STARTS_WITH)
    ):
        return entry.text if isinstance(entry.pattern, Prefix) else entry.text.removesuffix(" ")
    return None


def _path(entry: RuleEntry, machine: Machine) -> tuple[Kind, str, str] | None:
    """Its kind, its pattern and where it is. A pattern takes all that is under it, so `~/a/*` stays text."""
    glob = entry.pattern
    kind = next((kind for kind, tools in _TOOLS.items() if entry.rule.tool in tools), None)
    if not (kind and isinstance(glob, Glob)) or glob.restricts or glob.in_patch:
        return None
    is_its_path = entry.field == ("notebook_path" if entry.rule.tool == "notebookedit" else "file_path",)
    is_plain = re.fullmatch(r"[~/](/(?!\.\.?(/|$))[^*?\[\\/\s]+( [^*?\[\\/\s]+)*)+(/\*\*)?", glob.text)
    if not (is_its_path and is_plain) or glob.folder not in ("", machine.home):
        return None
    return kind, glob.text.removeprefix("/"), _absolute(glob)


def _rule(shape: _Shape, names: list[str], note: str, done: Converted) -> Rule:
    if shape.group == _PATHS:
        act = HasAct(shape.kind, tuple(names))
    else:
        flags = {flag for name in names for flag in done.commands[name].writing_flags}
        short_first = sorted(flags, key=lambda flag: (len(flag), flag)) if shape.group == _FLAGS else ()
        act = HasAct(shape.kind, shape.places, tuple(names), tuple(short_first))
    return make_rule(Effect.ALLOW, act.tool, [act], extra=note_field(note))


def is_converted(entry: RuleEntry, machine: Machine, allowed: Allowed) -> bool:
    """Whether the act rules that this entry would become are all there."""
    if entry.rule.effect is not Effect.ALLOW:
        return False
    note = note_of(entry.rule)
    if (prefix := _prefix(entry)) and (work := work_of(prefix, machine.entries_of)):
        return not list(_shapes(prefix, work, allowed, note))
    path = _path(entry, machine)
    return path is not None and allowed.has(path[0], (path[1],), "", note)


def convert(entries: Sequence[RuleEntry], machine: Machine, done: Converted) -> list[RuleEntry]:
    """The new rules take the place of the last entry that they replace. `done` learns what changed."""
    last_restriction = last_shell_restriction = -1
    for at, (rule, _, _) in enumerate(entries):
        is_open_end = at == len(entries) - 1 and rule.is_catch_all and rule.effect is Effect.HOLD
        if (
            rule.effect is not Effect.ALLOW
            and not is_open_end
            and not (is_fence(rule) and rule.effect is Effect.HOLD)
        ):
            last_restriction = at
            if meets_the_shell(rule):
                last_shell_restriction = at
    restricted, allowed = _Restricted(entries), Allowed([entry.rule for entry in entries])
    wanted: dict[tuple[_Shape, str], dict[str, None]] = {}
    kept: list[RuleEntry] = []
    # Allowed commands stay above the fence that keeps all others out of the allowed paths.
    path_fence = next((at for at, entry in enumerate(entries) if is_path_fence(entry.rule)), len(entries))
    place = commands_place = 0
    for at, entry in enumerate(entries):
        note = note_of(entry.rule)
        may_change = entry.rule.effect is Effect.ALLOW and entry.pattern and is_understood(entry.rule)
        prefix, path = (_prefix(entry), _path(entry, machine)) if may_change else (None, None)
        work = work_of(prefix, machine.entries_of) if prefix else None
        if (
            prefix
            and work
            and last_shell_restriction < at < path_fence
            and not restricted.has_command(prefix)
        ):
            done.commands[prefix] = work
            if prefix != entry.text:
                done.needed_arguments.append(prefix)
            for shape in _shapes(prefix, work, allowed, note):
                wanted.setdefault((shape, note), {})[prefix] = None
        elif path and at > last_restriction and not restricted.has_path(path[0], path[2]):
            kind, pattern, _ = path
            if kind not in done.paths:
                done.restricted_paths.update(dict.fromkeys(restricted.globs[kind]))
            done.paths.setdefault(kind, {})[pattern] = None
            if not allowed.has(kind, (pattern,), "", note):
                wanted.setdefault((_Shape(kind, (), _PATHS), note), {})[pattern] = None
        else:
            done.held_back.update(dict.fromkeys([entry.text] if work or path else []))
            kept.append(entry)
            continue
        place = len(kept)
        commands_place = place if at < path_fence else commands_place
    # The families first, and then what they share.
    in_order = sorted(wanted, key=lambda key: (key[0].kind is not None, key[0].group == _PATHS))
    commands: list[RuleEntry] = []
    paths: list[RuleEntry] = []
    for shape, note in in_order:
        rule = _rule(shape, list(wanted[shape, note]), note, done)
        (paths if shape.group == _PATHS else commands).append(RuleEntry(rule))
    return [*kept[:commands_place], *commands, *kept[commands_place:place], *paths, *kept[place:]]
