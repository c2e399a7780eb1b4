"""Files with a call on each line, such as the saved tests."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from armor_tui.base import js
from armor_tui.base.errors import MAX_CALL_BYTES, MAX_NESTING, ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.call import Call, SavedTest, Scope
from armor_tui.policy.rules.from_json import respell_keys
from armor_tui.storage.decoding import BadText, decode, parse_json
from armor_tui.storage.files import read_bytes, write_atomically
from armor_tui.storage.locking import locked
from armor_tui.storage.paths import TESTS, Paths
from armor_tui.storage.shared.portable import placed, portable
from armor_tui.storage.shared.reading import read_plain_file
from armor_tui.storage.shared.writing import document_in, write_shared

_KEYS = ("tool", "input", "expect", "cwd", "root", "session_folder", "workspace", "project", "ticket", "plan")


def read_call(value: Json) -> SavedTest:
    from armor_tui.storage.schemas import CallLine, checked

    if js.nests_deeper(value, MAX_NESTING):
        raise ArmorError(f"the call nests deeper than the limit of {MAX_NESTING} levels. Flatten it.")
    fields = checked(CallLine, respell_keys(value, _KEYS) if isinstance(value, dict) else value)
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


def _shared_lines(data: bytes | None, path: Path) -> list[_Line]:
    listed = document_in(data).get("tests")
    if not isinstance(listed, list | None):
        raise ArmorError('"tests" must be a list of calls. Put [ and ] around them.')
    lines = []
    for number, fields in enumerate(listed or (), 1):
        try:
            call, expect = read_call(fields)
        except ArmorError as error:
            raise ArmorError(f"test #{number}: {error}") from error
        lines.append(_Line(js.dumps(fields), SavedTest(placed(call, path.parent), expect)))
    return lines


def shared_tests(data: bytes | None, path: Path) -> list[SavedTest]:
    """The tests in some version of the shared file at `path`."""
    return [line.test for line in _shared_lines(data, path) if line.test]


def _read_shared(path: Path) -> tuple[bytes | None, list[_Line]]:
    try:
        return (data := read_plain_file(str(path))), _shared_lines(data, path)
    except ArmorError as error:
        raise ArmorError(f"{path}: {error}") from error


def tests_file(paths: Paths) -> Path:
    return paths.policy if paths.is_shared else paths.folder / TESTS


def as_saved(paths: Paths, call: Call) -> Call:
    """The call as it would be read back from the tests."""
    folder = paths.policy.parent
    return placed(portable(call, folder), folder) if paths.is_shared else call


def read_tests(paths: Paths) -> list[SavedTest]:
    if paths.is_shared:
        return [line.test for line in _read_shared(paths.policy)[1] if line.test]
    path = paths.folder / TESTS
    return read_calls(read_bytes(path) or b"", str(path))


def same_call(left: Call, right: Call) -> bool:
    return left._replace(tool=left.tool.lower()) == right._replace(tool=right.tool.lower())


def new_tests(saved: Sequence[SavedTest], offered: Sequence[SavedTest]) -> list[SavedTest]:
    """Those for calls that have no test yet: an import must not rewrite what a person expects."""
    return [test for test in offered if not any(same_call(test.call, known.call) for known in saved)]


def update_tests(paths: Paths, save: Sequence[SavedTest] = (), remove: Sequence[Call] = ()) -> None:
    """Save or remove tests. Other lines, comments and keys that we do not know stay."""
    path = tests_file(paths)
    with locked(paths):
        if paths.is_shared:
            data, old = _read_shared(path)
            if (lines := _updated(paths, old, save, remove)) != old:
                tests = [parse_json(line.text) for line in lines]
                write_shared(paths, document_in(data) | {"tests": tests}, data)
            return
        lines = _read_lines(read_bytes(path) or b"", str(path))
        if not lines[-1].text:
            lines.pop()
        lines = _updated(paths, lines, save, remove)
        write_atomically(path, "".join(line.text + "\n" for line in lines).encode())


def _updated(
    paths: Paths, lines: list[_Line], save: Sequence[SavedTest], remove: Sequence[Call]
) -> list[_Line]:
    def kept(call: Call) -> Call:
        return portable(call, paths.policy.parent) if paths.is_shared else call

    def is_for(line: _Line, call: Call) -> bool:
        return line.test is not None and same_call(kept(line.test.call), call)

    unwanted = list(map(kept, remove))
    lines = [line for line in lines if not any(is_for(line, call) for call in unwanted)]
    for test in save:
        call = kept(test.call)
        at = next((at for at, line in enumerate(lines) if is_for(line, call)), len(lines))
        fields = respell_keys(parse_json(lines[at].text), _KEYS) if at < len(lines) else call.to_json()
        lines[at : at + 1] = [_Line(js.dumps(fields | {"expect": test.expect}), test)]
    return lines
