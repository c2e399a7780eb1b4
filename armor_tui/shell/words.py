"""A shell word, a redirect, and a command made of them."""

import re
from typing import NamedTuple

_PART = re.compile(
    r"""\$'(?P<ansi>(?:\\.|[^'\\])*)'|'(?P<single>[^']*)'|\$?"(?P<double>(?:\\.|[^"\\])*)"|\\(?P<escaped>.)|(?P<bare>.[^'"\\$]*)""",
    re.DOTALL,
)
_ANSI_ESCAPE = re.compile(
    r"\\(?:([0-7]{1,3})|(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{1,4})|U([0-9a-fA-F]{1,8}))|(c.|.))", re.DOTALL
)
_CONTROLS = {
    "a": "\a",
    "b": "\b",
    "e": "\x1b",
    "E": "\x1b",
    "f": "\f",
    "n": "\n",
    "r": "\r",
    "t": "\t",
    "v": "\v",
}
_EXPANSION = re.compile(r"`|\$[\w({\[@*#?!$-]")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(\[.*\])?\+?=")


class Word(NamedTuple):
    source: str
    # Without its quotes. An expansion stays as it is written.
    value: str
    # Holds a variable or a substitution, so that its real value is made at run time.
    expands: bool = False
    # Holds an unquoted wildcard or brace list.
    globs: bool = False

    @property
    def is_assignment(self) -> bool:
        return "=" in self.source and _ASSIGNMENT.match(self.source) is not None

    @property
    def plain(self) -> str:
        """With no needless quotes."""
        if self.value and not re.search(r"""[\s'";&|<>()`]""", self.value):
            return self.value
        return self.source if self.expands or "'" in self.value else f"'{self.value}'"


def read_word(source: str) -> Word:
    if not re.search(r"""['"\\$`*?\[{(]""", source):
        return Word(source, source)
    value, expands, unquoted = [], False, ""
    for part in _PART.finditer(source):
        kind = str(part.lastgroup)
        text = part[kind]
        if kind == "ansi":
            text = _ANSI_ESCAPE.sub(_ansi_character, text).partition("\0")[0]
        elif kind == "double":
            expands |= has_expansion(text)
            text = re.sub(r'\\([$`"\\])', r"\1", text)
        elif kind == "bare":
            unquoted += text
        value.append(text)
    expands |= bool(_EXPANSION.search(unquoted)) or "(" in unquoted
    return Word(source, "".join(value), expands, bool(re.search(r"[*?]|\[.*\]|\{.*\}", unquoted)))


def has_expansion(text: str) -> bool:
    """For text where only a backslash quotes: inside double quotes, or a here-document."""
    return bool(_EXPANSION.search(re.sub(r"(?s)\\.", "_", text)))


def _ansi_character(escape: re.Match[str]) -> str:
    octal, *hexadecimal, other = escape.groups()
    if octal:
        return chr(int(octal, 8) % 256)
    if other is None:
        return chr(min(int(next(filter(None, hexadecimal)), 16), 0x10FFFF))
    if len(other) == 2:
        return chr(ord(other[1]) % 32)
    return _CONTROLS.get(other, other if other in "\\'\"?" else escape[0])


class Redirect(NamedTuple):
    source: str
    operator: str
    target: Word
    # What a here-document or here-string feeds to the command.
    body: Word | None = None

    @property
    def is_harmless(self) -> bool:
        """`2>&1` and `/dev/null` are no files."""
        copies = (
            self.operator.endswith(("&", "&-")) and re.fullmatch(r"\d*-?", self.target.source) is not None
        )
        return copies or (self.target.value == "/dev/null" and self.body is None)

    @property
    def writes(self) -> bool:
        return ">" in self.operator and not self.is_harmless

    @property
    def feeds_input(self) -> bool:
        return re.match("0?<", self.source) is not None

    @property
    def plain(self) -> str:
        if self.operator.endswith("&") or self.body:
            return self.source
        return f"{self.source[: self.source.index(self.operator)]}{self.operator} {self.target.plain}"


class Piece(NamedTuple):
    """A word or a redirect, with the spaces written before it."""

    gap: str
    item: Word | Redirect


class Simple(NamedTuple):
    """One command as written, before any wrapper is looked through."""

    pieces: tuple[Piece, ...]
    # Whether its standard input may be another command's output.
    piped: bool = False
    unreadable: str = ""

    @property
    def words(self) -> list[Word]:
        return [item for _, item in self.pieces if isinstance(item, Word)]

    @property
    def redirects(self) -> list[Redirect]:
        return [item for _, item in self.pieces if isinstance(item, Redirect)]

    @property
    def text(self) -> str:
        return (
            "".join(gap + item.source for gap, item in self.pieces)[len(self.pieces[0].gap) :]
            if self.pieces
            else ""
        )

    def only_words(self, start: int, stop: int | None = None) -> "Simple":
        """The command made of some of these words, with all the redirects."""
        places = [at for at, (_, item) in enumerate(self.pieces) if isinstance(item, Word)]
        kept = places[start:stop]
        redirects = [at for at, (_, item) in enumerate(self.pieces) if isinstance(item, Redirect)]
        order = sorted([*kept, *redirects], key=lambda at: (bool(kept) and at < kept[0], at))
        moved = (
            self.pieces[at] if kept and at >= kept[0] else Piece(" ", self.pieces[at].item) for at in order
        )
        return self._replace(pieces=tuple(moved))


def as_one_word(text: str, unreadable: str = "") -> Simple:
    """Something that counts as a command but has no program, such as `(( n++ ))`."""
    return Simple((Piece("", Word(text, "")),), unreadable=unreadable)
