"""Bytes to text and text to JSON, with errors that name the line and the cause."""

import json
import re
from collections import Counter

from armor_tui.base.errors import MAX_NESTING, ArmorError
from armor_tui.base.js import INFINITY, Json


class BadText(ArmorError):
    def __init__(self, cause: str, line: int = 0, column: int = 0) -> None:
        place = f"line {line}" + (f", column {column}" if column else "")
        super().__init__(f"{place}: {cause}" if line else cause)
        self.cause, self.line, self.column = cause, line, column


def decode(data: bytes, errors: str = "strict") -> str:
    try:
        return data.decode(json.detect_encoding(data), errors)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadText("this is not UTF-8 text. Save the file as UTF-8.", line) from error


def plain_line_ends(text: str) -> str:
    """TOML knows no bare CR, which some editors still write."""
    return re.sub(r"\r\n?", "\n", text)


def parse_json(text: str) -> Json:
    def unique(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        mapping = dict(pairs)
        if len(mapping) < len(pairs):
            twice = next(key for key, times in Counter(key for key, _ in pairs).items() if times > 1)
            raise BadText(f'the key "{twice}" stands twice in one object. Keep one.', _line_of_repeat(text))
        return mapping

    try:
        return json.loads(text, object_pairs_hook=unique, parse_constant=_finite, parse_float=_finite)
    except json.JSONDecodeError as error:
        raise _explained(text, error) from error
    except RecursionError as error:
        raise BadText(f"this nests deeper than the limit of {MAX_NESTING} levels. Flatten it.") from error
    except ValueError as error:
        raise BadText("a number has too many digits. Put it in quotes.") from error


def _finite(text: str) -> float:
    if not abs(number := float(text)) < INFINITY:
        raise BadText(f"{text[:40]} is no JSON number. Put it in quotes.")
    return number


def _line_of_repeat(text: str) -> int:
    open_objects: list[set[str]] = []
    for token in re.finditer(r'("(?:\\.|[^"\\])*")(\s*:)?|[{}]', text):
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            open_objects.pop()
        elif token[2]:
            if token[1] in open_objects[-1]:
                return text.count("\n", 0, token.start()) + 1
            open_objects[-1].add(token[1])
    return 0


def _explained(text: str, error: json.JSONDecodeError) -> BadText:
    before, after, at = text[: error.pos].rstrip(), text[error.pos :].strip(), error.pos
    if not text.strip():
        return BadText("it is empty, where JSON is expected.")
    if marker := re.search(r"^(<{7}|={7}|>{7})(?!\S)", text, re.MULTILINE):
        return BadText(
            "this is the marker of a merge conflict. Keep the lines that you want, and remove the markers.",
            text.count("\n", 0, marker.start()) + 1,
        )
    if not after or error.msg.startswith("Unterminated"):
        cause = "the JSON is cut short. Close its quotes and brackets, or restore the rest."
    elif "trailing comma" in error.msg or (before.endswith(",") and after[0] in "]}"):
        cause, at = "JSON allows no trailing comma. Remove it.", text.rfind(",", 0, error.pos + 1)
    elif after.startswith(("//", "/*", "#")):
        cause = 'JSON allows no comment. Remove it, or put it in a "comment" key.'
    elif after.startswith("```"):
        cause = "this is a Markdown code fence. Remove it."
    elif after[0] in "'‘’“”":
        cause = 'JSON needs straight double quotes ("). Replace these.'
    elif error.msg.startswith("Invalid \\"):
        cause = "a backslash in JSON text must be doubled, as in \\\\s."
    elif error.msg.startswith("Invalid control"):
        cause = "a text holds a raw tab or line break. Close its quote, or write \\t or \\n."
    elif not after[0].isascii():
        cause = f"the character U+{ord(after[0]):04X} may stand only inside quotes. Remove it."
    else:
        cause = f"this is not JSON: {error.msg[0].lower()}{error.msg[1:]}. Correct it."
    return BadText(cause, text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at))
