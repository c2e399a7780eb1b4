"""Users' text, made safe to show."""

import re

# Printable by Unicode's categories, yet they draw nothing.
_BLANK_GLYPHS = (
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
# U+FE0F after one of these asks for its coloured form: a symbol, a pictograph, or the digit on a key cap.
_EMOJI_SELECTOR = (
    "(?<=[\u00a9\u00ae\u203c\u2049\u2122\u2139\u2194-\u21aa\u231a-\u23fa\u24c2\u25aa-\u27bf\u2934\u2935"
    "\u2b05-\u2b55\u3030\u303d\u3297\u3299\U0001f000-\U0001faff])\ufe0f|(?<=[0-9#*])\ufe0f(?=\u20e3)"
)


def common_start(one: str, other: str) -> str:
    length = 0
    while length < min(len(one), len(other)) and one[length] == other[length]:
        length += 1
    return one[:length]


def is_visible(text: str) -> bool:
    return text.isprintable() and (
        text.isascii() or not re.search(_BLANK_GLYPHS, text) or not hidden_places(text)
    )


def hidden_places(text: str) -> set[int]:
    """Where it has a character that cannot be seen."""
    places = {at for at, char in enumerate(text) if not char.isprintable()}
    if not text.isascii():
        places.update(found.start() for found in re.finditer(_BLANK_GLYPHS, text))
    selectors = re.finditer(_EMOJI_SELECTOR, text) if "\ufe0f" in text else ()
    return places - {found.start() for found in selectors}


def visible(text: str) -> str:
    """Spell out control, bidirectional and zero-width characters."""
    if is_visible(text):
        return text
    hidden = hidden_places(text)
    return "".join(_escape(char) if at in hidden else char for at, char in enumerate(text))


def _escape(char: str) -> str:
    # Not "\n", which a shell line could also hold as two harmless characters.
    return "↵" if char == "\n" else char.encode("unicode_escape").decode()


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def first_few(texts: "list[str]", most: int) -> str:
    """Such as "a, b and 3 more"."""
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + more


def nearest(word: str, choices: "list[str] | tuple[str, ...]", cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    found = get_close_matches(word.lower()[:100], by_lower, n=1, cutoff=cutoff)
    return by_lower[found[0]] if found else None


def did_you_mean(word: str, choices: "list[str] | tuple[str, ...]") -> str:
    found = nearest(word, choices)
    return f" Did you mean {found}?" if found else ""
