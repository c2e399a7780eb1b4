"""Files with a call on each line, such as the saved tests."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import Field, field_validator

from armor_tui.base import js
from armor_tui.base.errors import MAX_CALL_BYTES, MAX_NESTING, ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.call import Call, SavedTest, Scope
from armor_tui.policy.rules.from_json import fold, respell_keys
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.decoding import BadText, decode, parse_json
from armor_tui.storage.files import locked, read_bytes, write_atomically
from armor_tui.storage.paths import TESTS, Paths
from armor_tui.storage.schemas import Schema, checked

_KEYS = ("tool", "input", "expect", "cwd", "root", "session_folder", "workspace", "project", "ticket", "plan")


class _CallSchema(Schema, coerce_numbers_to_str=True):
    tool: str = Field(pattern=r"\S")
    input: Any
    expect: Effect | None = None
    cwd: str | None = None
    root: str | None = None
    session_folder: str | None = Field(None, alias="session_folder")
    workspace: str | None = None
    project: str | None = None
    ticket: str | None = None
    plan: tuple[str, ...] | None = None

    @field_validator("expect", mode="before")
    @classmethod
    def _any_spelling(cls, value: Json) -> Json:
        return fold(value).replace("requireapproval", "hold") or None if isinstance(value, str) else value


def read_call(value: Json) -> SavedTest:
    if js.nests_deeper(value, MAX_NESTING):
        raise ArmorError(f"the call nests deeper than the limit of {MAX_NESTING} levels. Flatten it.")
    fields = checked(_CallSchema, respell_keys(value, _KEYS) if isinstance(value, dict) else value)
    scope = Scope(
        fields.workspace, fields.project, fields.ticket, fields.cwd, fields.session_folder, fields.root
    )
    return SavedTest(Call(fields.tool, fields.input, scope, fields.plan), fields.expect)


class _Line(NamedTuple):
    text: str
    test: SavedTest | None


def _read_lines(data: bytes, name: str) -> list[_Line]:
    try:
        return [
            _read_line(text, number) for number, text in enumerate(re.split(r"\r\n?|\n", decode(data)), 1)
        ]
    except ArmorError as error:
        raise ArmorError(f"{name}: {error}") from error


def _read_line(text: str, number: int) -> _Line:
    if not text.strip() or text.lstrip().startswith(("#", "//")):
        return _Line(text, None)
    if text.strip() in ("[", "{"):
        raise BadText(
            "this is JSON spread over lines. Write each call on one line, with no list around them.", number
        )
    if len(text) > MAX_CALL_BYTES:
        raise BadText(f"the call is larger than the limit of {MAX_CALL_BYTES >> 20} MiB. Shorten it.", number)
    try:
        return _Line(text, read_call(parse_json(text)))
    except ArmorError as error:
        cause = error.cause if isinstance(error, BadText) else error
        raise BadText(f'{cause} Each line is one call: {{"tool": "Bash", "input": {{…}}}}', number) from error


def read_calls(data: bytes, name: str) -> list[SavedTest]:
    return [line.test for line in _read_lines(data, name) if line.test]


def read_tests(paths: Paths) -> list[SavedTest]:
    path = paths.folder / TESTS
    return read_calls(read_bytes(path) or b"", str(path))


def same_call(left: Call, right: Call) -> bool:
    return left._replace(tool=left.tool.lower()) == right._replace(tool=right.tool.lower())


def new_tests(saved: Sequence[SavedTest], offered: Sequence[SavedTest]) -> list[SavedTest]:
    """Those for calls that have no test yet: an import must not rewrite what a person expects."""
    return [test for test in offered if not any(same_call(test.call, known.call) for known in saved)]


def update_tests(paths: Paths, save: Sequence[SavedTest] = (), remove: Sequence[Call] = ()) -> None:
    """Save or remove tests. Other lines, comments and keys that we do not know stay."""
    path = paths.folder / TESTS
    with locked(paths):
        lines = _read_lines(read_bytes(path) or b"", str(path))
        if not lines[-1].text:
            lines.pop()
        lines = [
            line for line in lines if not (line.test and any(same_call(line.test.call, c) for c in remove))
        ]
        for test in save:
            found = (
                at for at, line in enumerate(lines) if line.test and same_call(line.test.call, test.call)
            )
            at = next(found, len(lines))
            fields = (
                respell_keys(parse_json(lines[at].text), _KEYS) if at < len(lines) else test.call.to_json()
            )
            lines[at : at + 1] = [_Line(js.dumps(fields | {"expect": test.expect}), test)]
        write_atomically(path, "".join(line.text + "\n" for line in lines).encode())
