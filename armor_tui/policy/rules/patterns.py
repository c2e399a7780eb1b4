"""The regexes that armor writes, and the patterns that they came from.

A regex is read back only if writing its pattern gives the very same regex, so a pattern never says less than it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from armor_tui.base.regex import escape

WORD_END = r"(\s|$)"
SPACE_END = "( |$)"
# Each ends in two ways, and `analysis/proof/texts/prefixes.py` follows 200 texts.
_MOST_MERGED = 100

_ANYTHING = "[^]*"
_IN_HOST = r"[^/@?#\\]*"
_IN_LABEL = r"[^./@?#\\]*"
_ANY_FOLDER = r"([^\n]*/)?"
_BELOW = r"(/[^\n]*)?"
_NO_CLIMBING = r"(?![^]*/\.\.(/|$))"
_GLOB_PARTS = {"**/": _ANY_FOLDER, "**": r"[^\n]*", "*": r"[^/\n]*", "?": r"[^/\n]"}
_ANCHORS = ("//", "~/", "/", "./")
# What stands before a glob, by whether it guards and by its anchor. `{}` is the home or project folder.
_ROOTS = {
    (True, "~/"): r"(~|/root|/(home|Users)/[^/]+|\.\.(/\.\.)*|{})/",
    (True, "/"): r"({}/|\.?/)?",
    (True, "//"): "/+",
    (True, ""): _ANY_FOLDER,
    (False, "~/"): _NO_CLIMBING + "(~|{})/",
    (False, "//"): _NO_CLIMBING + "/",
}
_FRAMES = {False: ("^", "$"), True: (r"\*\*\* (\w+ File|Move to): +", r"\s*(\n|$)")}
_LITERAL = r"(?:\\.|[^\\^$.*+?()\[\]{}|])"


class Prefix(NamedTuple):
    """A command that starts with whole words."""

    # The alternatives for each word, as a line spells them.
    words: tuple[tuple[str, ...], ...]
    end: str = WORD_END

    @classmethod
    def of(cls, text: str, end: str = WORD_END) -> "Prefix":
        return cls(tuple((word,) for word in text.split(" ")), end)

    @property
    def regex(self) -> str:
        groups = (
            ("({})" if len(each) > 1 else "{}").format("|".join(map(escape, each))) for each in self.words
        )
        return "^" + " ".join(groups) + self.end

    @property
    def texts(self) -> Iterator[str]:
        """Each start that it stands for. There may be very many."""
        return map(" ".join, product(*self.words))


class Starred(NamedTuple):
    """A command in which `*` stands for any text. Unless it is a prefix, nothing may follow it."""

    text: str
    is_prefix: bool = False

    @property
    def regex(self) -> str:
        body = _ANYTHING.join(map(escape, re.split(r"\*+", self.text)))
        return "^" + body + (WORD_END if self.is_prefix else "$")


class Glob(NamedTuple):
    """A path as Claude Code writes it: `//` is the root, `~/` home, `/` the project, and the rest is relative."""

    text: str
    # A deny or hold also takes what is below the path, anyone's home, and a relative path in any folder.
    guards: bool
    # The home or project folder, where the anchor names one.
    folder: str = ""
    # Whether it looks at the file names in a patch.
    in_patch: bool = False

    @property
    def anchor(self) -> str:
        return next((start for start in _ANCHORS if self.text.startswith(start)), "")

    @property
    def can_be_written(self) -> bool:
        """An allow cannot depend on the folder that the agent works in."""
        return self.guards or (False, self.anchor) in _ROOTS

    @property
    def regex(self) -> str:
        pieces = re.findall(r"(?s)\*\*/|\*\*|\[[\w.-]+\]|.", self.text.removeprefix(self.anchor).rstrip("/"))
        body = "".join(_GLOB_PARTS.get(each) or (each if len(each) > 1 else escape(each)) for each in pieces)
        root = _ROOTS[self.guards, "" if self.anchor == "./" else self.anchor].format(escape(self.folder))
        before, after = _FRAMES[self.in_patch]
        return before + root + body + _BELOW * (self.guards and not self.text.endswith("**")) + after


class Host(NamedTuple):
    """A URL on a host, in whose name `*` stands for any text."""

    text: str
    # A deny or hold also takes a URL with a login.
    guards: bool
    # The `*` at the end takes no dot.
    ends_in_a_label: bool = False

    @property
    def regex(self) -> str:
        host = _IN_HOST.join(map(escape, self.text.split("*")))
        if self.ends_in_a_label:
            host = host.removesuffix(_IN_HOST) + _IN_LABEL
        return rf"^https?://{'([^/]*@)?' * self.guards}{host}\.?(:\d+)?([/?#]|$)"


Pattern = Prefix | Starred | Glob | Host


def merged(patterns: Iterable[Pattern]) -> list[str]:
    """Regexes that together match just what the patterns do, each of which reads back as its list.

    There is one, unless it would have more prefixes than a proof can follow.
    """
    groups: list[list[str]] = []
    room = 0
    for pattern in {each.regex: each for each in patterns}.values():
        size = prod(map(len, pattern.words)) if isinstance(pattern, Prefix) else 1
        if size > room:
            groups.append([])
            room = _MOST_MERGED
        groups[-1].append(pattern.regex)
        room -= size
    return ["|".join(group) for group in groups]


@lru_cache(maxsize=16384)
def read_back(regex: str) -> tuple[Pattern, ...]:
    """The patterns that the regex was written from, any of which it matches. Empty if it is someone else's."""
    found = []
    for part in _split(regex, "|"):
        if (pattern := next((each for each in _guesses(part) if each.regex == part), None)) is None:
            return ()
        found.append(pattern)
    return tuple(found)


def _split(regex: str, separator: str) -> list[str]:
    """At each separator that is outside every group and class."""
    parts, depth, start = [], 0, 0
    for token in re.finditer(r"(?s)\\.|\[(?:\\.|[^\]\\])*\]?|[()| ]", regex):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == separator and not depth:
            parts.append(regex[start : token.start()])
            start = token.end()
    return [*parts, regex[start:]]


def _plain(regex: str, wildcards: dict[str, str] | None = None) -> str:
    names = wildcards or {}
    token = "|".join([*map(re.escape, sorted(names, key=len, reverse=True)), r"\\(.)"])
    return re.sub(token, lambda found: names.get(found[0]) or found[1], regex, flags=re.DOTALL)


def _guesses(regex: str) -> Iterator[Pattern]:
    if host := re.fullmatch(r"(?s)\^https\?://(\(\[\^/\]\*@\)\?)?(.*)\\\.\?\(:\\d.*", regex):
        yield Host(
            _plain(host[2], {_IN_HOST: "*", _IN_LABEL: "*"}), bool(host[1]), host[2].endswith(_IN_LABEL)
        )
    yield from _glob_guesses(regex)
    for end in (WORD_END, SPACE_END):
        if regex.endswith(end):
            words = _split(regex[1 : -len(end)], " ")
            choices = (_split(word[1:-1], "|") if word.startswith("(") else [word] for word in words)
            yield Prefix(tuple(tuple(map(_plain, each)) for each in choices), end)
    yield Starred(_plain(regex[1:].removesuffix(WORD_END), {_ANYTHING: "*"}), True)
    yield Starred(_plain(regex[1:-1], {_ANYTHING: "*"}))


def _glob_guesses(regex: str) -> Iterator[Glob]:
    in_patch = not regex.startswith("^")
    before, after = _FRAMES[in_patch]
    inner = regex.removeprefix(before).removesuffix(after)
    for (guards, anchor), root in _ROOTS.items():
        start, names_folder, end = root.partition("{}")
        folder = f"({_LITERAL}*)" if names_folder else "()"
        if found := re.match(re.escape(start) + folder + re.escape(end), inner, re.DOTALL):
            body = inner[found.end() :].removesuffix(_BELOW)
            text = _plain(body, {part: name for name, part in _GLOB_PARTS.items()})
            for spelled in (anchor + text, anchor + text + "/"):
                if (glob := Glob(spelled, guards, _plain(found[1]), in_patch)).can_be_written:
                    yield glob
