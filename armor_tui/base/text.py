"""Users' text, made safe to show."""

import re

# Printable by Unicode's categories, yet they draw nothing.
_BLANK_GLYPHS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)


def is_visible(text: str) -> bool:
    return text.isprintable() and (text.isascii() or not _BLANK_GLYPHS.search(text))


def visible(text: str) -> str:
    """Spell out control, bidirectional and zero-width characters."""
    if is_visible(text):
        return text
    return "".join(char if is_visible(char) else _escape(char) for char in text)


def _escape(char: str) -> str:
    # Not "\n", which a shell line could also hold as two harmless characters.
    return "↵" if char == "\n" else char.encode("unicode_escape").decode()


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def nearest(word: str, choices: "list[str] | tuple[str, ...]", cutoff: float = 0.6) -> str | None:
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in choices}
    found = get_close_matches(word.lower()[:100], by_lower, n=1, cutoff=cutoff)
    return by_lower[found[0]] if found else None


def did_you_mean(word: str, choices: "list[str] | tuple[str, ...]") -> str:
    found = nearest(word, choices)
    return f" Did you mean {found}?" if found else ""
