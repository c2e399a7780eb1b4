"""JSON with comments, edited in place: what does not change keeps its text."""

import json
import re
from typing import NamedTuple

from armor_tui.base import js
from armor_tui.base.js import Json

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")


class _Member(NamedTuple):
    key: str | None
    value: Json
    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    """Every other character stays at its line and column."""
    return re.sub(
        r'(?s)("(?:\\.|[^"\\])*")|//[^\r\n]*|/\*.*?\*/',
        lambda found: found[1] or re.sub(r"[^\r\n]", " ", found[0]),
        text,
    )


def _next_token(bare: str, at: int) -> int:
    gap = _GAP.match(bare, at)
    return gap.end() if gap else at


def _members(bare: str, opening: int) -> list[_Member]:
    members, at = [], opening + 1
    while bare[start := _next_token(bare, at)] not in "]}":
        key, at = _DECODER.raw_decode(bare, start) if bare[opening] == "{" else (None, start)
        value_start = _next_token(bare, at)
        value, at = _DECODER.raw_decode(bare, value_start)
        members.append(_Member(key, value, start, value_start, at))
    return members


def _indent(bare: str, at: int) -> str:
    line = bare[bare.rfind("\n", 0, at) + 1 : at + 1]
    return line[: len(line) - len(line.lstrip())]


def _written(value: Json, indent: str) -> str:
    return js.dumps(value, indent=2).replace("\n", f"\n{indent}")


def _without(text: str, bare: str, members: list[_Member], at: int) -> str:
    start, end = members[at].start, members[at].end
    before, after = text[:start], text[end:]
    follows_comment = len(before.rstrip()) > len(bare[:start].rstrip())
    if at:
        comma = bare.index(",", members[at - 1].end)
        before = before[:comma] + before[comma + 1 :]
    elif len(members) > 1:
        comma = bare.index(",", end)
        after = text[end:comma] + text[comma + 1 :]
    # A line comment needs its line break.
    return (before if follows_comment and not after.startswith("\n") else before.rstrip()) + after


def _one_step(text: str, bare: str, start: int, wanted: Json) -> str:
    """Remove, add or replace one value, within the one at `start`, which is not yet as wanted."""
    value, end = _DECODER.raw_decode(bare, start)
    if type(value) is not type(wanted) or not isinstance(value, dict | list):
        return text[:start] + _written(wanted, _indent(bare, start)) + text[end:]
    members = _members(bare, start)
    pairs = list(wanted.items()) if isinstance(wanted, dict) else [(None, item) for item in wanted]
    for at, member in enumerate(members):
        if member.key is not None:
            is_gone = member.key not in wanted
        else:
            is_gone = len(members) > len(pairs) and wanted[at : at + 1] != [member.value]
        if is_gone:
            return _without(text, bare, members, at)
        if member.value != (new := wanted[at if member.key is None else member.key]):
            return _one_step(text, bare, member.value_start, new)
    key, new = (
        next((pair for pair in pairs if pair[0] is not None and pair[0] not in value), None)
        or pairs[len(members)]
    )
    outer = _indent(bare, start)
    indent = (members and _indent(bare, members[-1].start)) or f"{outer}  "
    added = f"\n{indent}{'' if key is None else js.dumps(key) + ': '}{_written(new, indent)}"
    last = members[-1].end if members else start + 1
    # After any comment on the last member, so that it stays with that one.
    place = len(text[: end - 1].rstrip())
    closing = text[place:] if members or "\n" in text[place:end] else f"\n{outer}{text[end - 1 :]}"
    return text[:last] + "," * bool(members) + text[last:place] + added + closing


def rewritten(text: str, wanted: Json) -> str:
    uses_crlf = "\r\n" in text
    text = text.replace("\r\n", "\n")
    while json.loads(bare := without_comments(text)) != wanted:
        text = _one_step(text, bare, _next_token(bare, 0), wanted)
    return text.replace("\n", "\r\n") if uses_crlf else text
