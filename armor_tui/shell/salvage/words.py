"""The likely value of a word."""

import re

from armor_tui.shell.syntax import Made, Text, Word, literal

_PART = re.compile(
    r"""\$'(?P<ansi>(?:\\.|[^'\\])*)'|'(?P<single>[^']*)'|\$?"(?P<double>(?:\\.|[^"\\])*)"|\\(?P<escaped>.)|(?P<bare>.[^'"\\$]*)""",
    re.DOTALL,
)
_ANSI_ESCAPE = re.compile(
    r"\\(?:([0-7]{1,3})|(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{1,4})|U([0-9a-fA-F]{1,8}))|(c.|.))", re.DOTALL
)
_CONTROLS = dict(zip("abeEfnrtv", "\a\b\x1b\x1b\f\n\r\t\v", strict=True))
_EXPANSION = re.compile(r"`|\$[\w({\[@*#?!$-]")


def read_word(source: str) -> Word:
    if not re.search(r"""['"\\$`*?\[{(]""", source):
        return literal(source)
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
    return Word(source, "".join(value), (Made(),) if expands else (Text("".join(value), quoted=True),))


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
