"""Adding our hook and MCP server to an agent's settings, and taking them out. All else there stays."""

import shlex
import sys
import tomllib
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import tomlkit

from armor_tui.agents.enforcement import codex_config
from armor_tui.agents.homes import CODEX, hooks_file, servers_file
from armor_tui.agents.hook import PERMISSION_REQUEST, PRE_TOOL_USE, PROMPT
from armor_tui.agents.hook.request import HOOK_TIMEOUT
from armor_tui.agents.hook_settings import hooks_in, read_agent_json, read_settings
from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.base.js import Json
from armor_tui.storage.decoding import decode
from armor_tui.storage.files import json_bytes, private_folder, read_bytes, write_atomically, writing
from armor_tui.storage.paths import Paths

SERVER = "armor"


class FileChange(NamedTuple):
    path: Path
    before: bytes | None
    # None removes a file that held nothing but our entries.
    after: bytes | None


def _command(paths: Paths, *words: str) -> list[str]:
    script = Path(sys.executable).with_name("armor")
    # Without -P, Python would import an `armor_tui` that the agent had put in its working folder.
    program = [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "armor_tui"]
    elsewhere = ["--data", str(paths.folder)] if paths.folder != paths.policy.parent else []
    return [*program, *words, "--policy", str(paths.policy), *elsewhere]


def _wanted_hooks(agent: str, paths: Paths, *, auto_approve: bool) -> dict[str, Json]:
    handler = {
        "type": "command",
        "command": shlex.join(_command(paths, "hook", agent, *["--auto-approve"] * auto_approve)),
        "timeout": HOOK_TIMEOUT,
    }
    # Not for prompts: with a broken hook, the user could not even ask the agent what is wrong.
    for_calls = {"matcher": "*", "hooks": [handler | {"onFailure": "block"}]}
    return {PRE_TOOL_USE: for_calls, PROMPT: {"hooks": [handler]}} | (
        {PERMISSION_REQUEST: for_calls} if auto_approve else {}
    )


def _with_hooks(agent: str, wanted: dict[str, Json]) -> dict[str, Json]:
    settings = read_settings(agent)
    events = settings.setdefault("hooks", {})
    # Codex keeps trust by position, so ours goes back where it was, or else last.
    places = {}
    for hook in reversed([hook for hook in hooks_in(settings) if hook.our_flags is not None]):
        del hook.group["hooks"][hook.place[1]]
        if not hook.group["hooks"]:
            places[hook.event] = hook.place[0]
            del events[hook.event][hook.place[0]]
    for event, group in wanted.items():
        groups = events.setdefault(event, [])
        groups.insert(places.get(event, len(groups)), group)
    settings["hooks"] = {event: groups for event, groups in events.items() if groups or event not in places}
    return {key: value for key, value in settings.items() if value or key != "hooks"}


def _set_server(config: Json, key: str, path: Path, command: list[str] | None) -> None:
    servers = config.get(key, {}) if isinstance(config, dict) else None
    if not isinstance(servers, dict) or not isinstance(own := servers.get(SERVER, {}), dict):
        raise ArmorError(f'{path}: "{key}" must map each name to a server. Correct it.')
    if own and not {"mcp", "serve"} <= set(map(str, own.get("args", ()))):
        if command:
            raise Refusal(f'{path}: another MCP server is called "{SERVER}". Rename it, then install again.')
    elif command and own:
        own.update(command=command[0], args=command[1:])
    elif command:
        config.setdefault(key, {})[SERVER] = {"command": command[0], "args": command[1:]}
    elif own:
        del servers[SERVER]
        if not servers:
            config.pop(key, None)


def _json_change(path: Path, content: Json) -> FileChange:
    before = read_bytes(path)
    if read_agent_json(path) == content:
        return FileChange(path, before, before)
    return FileChange(path, before, json_bytes(content) if content else None)


def _toml_change(path: Path, command: list[str] | None) -> FileChange:
    before, config = read_bytes(path), codex_config()
    wanted = deepcopy(config)
    _set_server(wanted, "mcp_servers", path, command)
    if wanted == config:
        return FileChange(path, before, before)
    document = tomlkit.parse(text := decode(before or b""))
    _set_server(document, "mcp_servers", path, command)
    ours = {"mcp_servers": {SERVER: wanted["mcp_servers"][SERVER]}} if command else {}
    # After dotted keys, tomlkit can put a new table above settings, which then become part of it.
    for attempt in (tomlkit.dumps(document), f"{text}\n{tomlkit.dumps(ours)}"):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(attempt) == wanted:
                kept = attempt.rstrip("\r\n")
                ending = "\r\n" if attempt.endswith("\r\n") else "\n"
                return FileChange(path, before, (kept + ending).encode() if kept else None)
    raise ArmorError(
        f"{path}: its MCP servers cannot be edited without changing other settings. "
        "Write each server as a [mcp_servers.NAME] table, then run this again."
    )


def _server_change(agent: str, command: list[str] | None) -> FileChange:
    path = servers_file(agent)
    if agent == CODEX:
        return _toml_change(path, command)
    config = read_agent_json(path)
    _set_server(config, "mcpServers", path, command)
    return _json_change(path, config)


def plan(agent: str, paths: Paths, *, install: bool, auto_approve: bool = False) -> list[FileChange]:
    wanted = _wanted_hooks(agent, paths, auto_approve=auto_approve) if install else {}
    changes = (
        _json_change(hooks_file(agent), _with_hooks(agent, wanted)),
        _server_change(agent, _command(paths, "mcp", "serve") if install else None),
    )
    return [change for change in changes if change.before != change.after]


def carry_out(change: FileChange, paths: Paths) -> None:
    def unchanged() -> None:
        if read_bytes(change.path) != change.before:
            raise Refusal(f"{change.path} changed just now, and was left alone. Run this again.")

    if change.before is not None:
        write_atomically(
            private_folder(paths, "backups")
            / f"{change.path.parent.name}-{change.path.name}.bak".lstrip("."),
            change.before,
        )
    if change.after is None and not change.path.is_symlink():
        unchanged()
        with writing(change.path):
            change.path.unlink()
    else:
        write_atomically(
            change.path,
            change.after or (b"{}\n" if change.path.suffix == ".json" else b""),
            last_check=unchanged,
        )
