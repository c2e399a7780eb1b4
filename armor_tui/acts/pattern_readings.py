"""The globs that a person may have meant by one path pattern.

`web/[id]` is a folder to Next.js and a set of letters to a shell, and `*.{sql,csv}` is a choice to a shell
and plain text to git. A deny or hold covers them all. An allow has only the first: the pattern as written.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from armor_tui.acts.disk import escaped

_MOST_READINGS = 256
_AMBIGUOUS = re.compile(r"[\[{(\\]|[^/]\*\*|\*\*[^/]")
# `[[]`, `[*]` and `[?]` stand for that one character, and have no other reading.
_BRACKETS = re.compile(r"\[[\[*?]\]|(\[+[^\[\]/]+\]+)")
_CHOICE = re.compile(r"\{([^{}]+)\}|@?\(([^()|]*\|[^()]*)\)")
_STARS_IN_A_NAME = re.compile(r"(?<=[^/*])\*\*+|\*\*+(?=[^/*])")


class _TooMany(Exception):
    pass


def _of_backslashes(text: str) -> Iterator[str]:
    """The text with its backslashes read as plain characters, as escapes, and as Windows separators."""
    yield text
    yield re.sub(r"\\(.)", lambda found: escaped(found[1]), text)
    yield text.replace("\\", "/")


def _options(choice: re.Match[str]) -> list[str]:
    if choice[1] is None:
        return choice[2].split("|")
    if re.fullmatch(r"\w+\.\.\w+", choice[1]):
        return ["*"]
    listed = choice[1].split(",")
    return list(dict.fromkeys([*listed, *map(str.strip, listed)]))


def _of_choices(text: str) -> Iterator[str]:
    """As written, and with `{a,b}` or `(a|b)` as each of its options."""
    yield text
    waiting = [text]
    while waiting:
        each = waiting.pop()
        if choice := _CHOICE.search(each):
            waiting += (each[: choice.start()] + option + each[choice.end() :] for option in _options(choice))
        else:
            yield each


def of_brackets(text: str) -> list[str]:
    """With each pair of brackets as a set of characters, or as itself."""
    found, end = [""], 0
    for brackets in _BRACKETS.finditer(text):
        options = [brackets[0]]
        if brackets[1]:
            options.append(escaped(brackets[1]))
        if brackets[0].startswith("[[:"):
            options.append("?")  # A named class, such as [[:digit:]].
        if len(found) * len(options) > _MOST_READINGS:
            options = ["*"]
        between, end = text[end : brackets.start()], brackets.end()
        found = [start + between + option for start in found for option in options]
    return [start + text[end:] for start in found]


def _of_stars(text: str) -> Iterator[str]:
    """`src/**.py` may be meant for any depth."""
    yield text
    yield _STARS_IN_A_NAME.sub(
        lambda stars: "*/**/*" if text[: stars.start()][-1:].strip("/") else "**/*", text
    )


def _each_reading(texts: list[str], read: Callable[[str], Iterator[str] | list[str]]) -> list[str]:
    found: list[str] = []
    for text in texts:
        for each in read(text):
            found.append(each)
            if len(found) > 4 * _MOST_READINGS:
                raise _TooMany
    return list(dict.fromkeys(filter(None, found)))


@lru_cache(maxsize=4096)
def readings_of(text: str) -> tuple[str, ...]:
    if not (first := _AMBIGUOUS.search(text)):
        return (text,)
    found = [text]
    try:
        for read in (_of_backslashes, _of_choices, of_brackets, _of_stars):
            found = _each_reading(found, read)
    except _TooMany:
        # The folder that holds them all stands for them.
        folder, slash, _ = text[: first.start()].rpartition("/")
        return text, f"{folder}{slash}*"
    return tuple(found)
