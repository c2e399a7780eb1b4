"""The calls in one of Codex's rollout files."""

import json
import re
import shlex
from collections import deque
from urllib.parse import unquote

from armor_tui.agents.codex.code_mode import literal_calls
from armor_tui.agents.log_reader import WRONG_SHAPE, LogReader
from armor_tui.base.js import Json
from armor_tui.policy.call import Call, Scope
from armor_tui.policy.tools import SHELL, canonical, codex_spelling
from armor_tui.storage.calls.call_store import CallStore

# These talk to a process that is already running, and fire no hook.
_NO_CALLS = ("write_stdin", "wait")
_PATCH_VERBS = {"add": "Add", "delete": "Delete", "update": "Update"}


def _line_of(command: Json) -> str:
    """The line that the hook would see: for `bash -lc LINE`, that is LINE."""
    if isinstance(command, str):
        return command
    is_wrapped = (
        len(command) == 3 and re.search(r"(^|/)(ba|z|da)?sh$", command[0]) and command[1] in ("-c", "-lc")
    )
    return str(command[2]) if is_wrapped else shlex.join(command)


def _patch_of(changes: dict[str, Json], cwd: str | None) -> str:
    lines = ["*** Begin Patch"]
    for path, change in changes.items():
        lines.append(f"*** {_PATCH_VERBS[change['type']]} File: {path.removeprefix(f'{cwd}/')}")
        lines += [f"*** Move to: {change['move_path']}"] if change.get("move_path") else []
        added = (f"+{line}" for line in change.get("content", "").splitlines())
        lines += added if change["type"] == "add" else change.get("unified_diff", "").splitlines()
    return "\n".join([*lines, "*** End Patch\n"])


class RolloutReader(LogReader):
    def __init__(self, store: CallStore) -> None:
        super().__init__(store)
        self._cwd: str | None = None
        self._first_cwd: str | None = None
        self._recent_ids: deque[Json] = deque(maxlen=200)
        # A code-mode program, until it is known whether the log reports its calls one by one.
        self._program: tuple[Json, str] | None = None

    def take(self, line: dict[str, Json]) -> bool:
        if "payload" not in line:
            return False
        kind, payload = line["type"], line["payload"]
        if kind in ("session_meta", "turn_context"):
            self.finish()
            self._cwd = payload.get("cwd") or self._cwd
            self._session = payload.get("id") if kind == "session_meta" else self._session
            self._first_cwd = self._first_cwd or self._cwd
        elif kind == "response_item":
            self._take_request(payload)
        elif kind == "event_msg" and payload.get("type") == "item_completed":
            self._take_item(payload["item"])
        return True

    def _take_request(self, payload: dict[str, Json]) -> None:
        kind, name, call_id = payload.get("type"), payload.get("name"), payload.get("call_id")
        if kind == "custom_tool_call" and name == "exec":
            self.finish()
            self._program = call_id, payload["input"] + ""
        elif kind == "custom_tool_call":
            self._add_named(call_id, payload["name"], payload["input"])
        elif kind == "local_shell_call":
            self._add_named(call_id, SHELL, payload["action"])
        elif kind == "function_call":
            prefix = f"{payload['namespace'].removesuffix('__')}__" if payload.get("namespace") else ""
            self._add_named(call_id, prefix + payload["name"], json.loads(payload["arguments"] or "{}"))

    def _add_named(self, call_id: Json, name: str, arguments: Json) -> None:
        self._recent_ids.append(call_id)
        cwd = self._cwd
        if name == "shell_command" or canonical(name) == SHELL:
            folder = arguments.get("workdir") or arguments.get("working_directory")
            cwd = f"{cwd}/{folder}" if folder and cwd and not folder.startswith("/") else folder or cwd
            line = _line_of(arguments["cmd"] if "cmd" in arguments else arguments["command"])
            name, arguments = "Bash", {"command": line}
        elif name == "apply_patch":
            arguments = {"command": arguments if isinstance(arguments, str) else arguments["input"]}
        if name not in _NO_CALLS:
            self._add(
                call_id, Call(codex_spelling(name), arguments, Scope(cwd=cwd, session_folder=self._first_cwd))
            )

    def _take_item(self, item: dict[str, Json]) -> None:
        kind, item_id = item.get("type"), item.get("id")
        if kind not in ("CommandExecution", "FileChange", "McpToolCall") or (
            item_id and item_id in self._recent_ids
        ):
            return
        self._program = None
        if kind == "CommandExecution":
            folder = unquote((item.get("cwd") or "").removeprefix("file://"))
            self._add_named(item_id, SHELL, {"command": item["command"], "workdir": folder})
        elif kind == "FileChange":
            self._add_named(item_id, "apply_patch", _patch_of(item["changes"], self._cwd))
        else:
            self._add_named(item_id, f"mcp__{item['server']}__{item['tool']}", item.get("arguments") or {})

    def finish(self) -> None:
        """Take the literal calls of a program whose calls the log did not report."""
        if self._program is None:
            return
        (call_id, source), self._program = self._program, None
        for number, (name, arguments) in enumerate(literal_calls(source)):
            try:
                if arguments is None and name not in _NO_CALLS:
                    raise ValueError
                self._add_named(call_id and f"{call_id}#{number}", name, arguments)
            except WRONG_SHAPE:
                self._store.unread += 1
