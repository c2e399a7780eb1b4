"""A text as one word of the command language, where a backslash is an ordinary character."""

import json
import re

from armor_tui.base.text import is_visible


def quote(text: str) -> str:
    """With quotes only where it needs them."""
    return text if is_visible(text) and re.fullmatch(r"[\w./~@:=+-]+", text) else in_quotes(text)


def in_quotes(text: str) -> str:
    if not is_visible(text):
        return "e" + json.dumps(text)
    if '"' in text and "'" not in text:
        return f"'{text}'"
    return '"' + text.replace('"', '""') + '"'
