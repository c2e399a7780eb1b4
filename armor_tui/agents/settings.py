"""Reading and editing the hooks and MCP servers in an agent's JSON settings. All else there stays."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.base.js import Json
from armor_tui.storage.files import json_bytes, read_bytes, read_json

SERVER = "armor"


class FileChange(NamedTuple):
    path: Path
    before: bytes | None
    # None removes a file that held nothing but our entries.
    after: bytes | None


class Hook(NamedTuple):
    event: str
    # The index of its group in the event's list, and its own index in that group.
    place: tuple[int, int]
    group: dict[str, Json]
    handler: dict[str, Json]

    @property
    def words(self) -> list[str]:
        with suppress(ValueError):
            return shlex.split(str(self.handler.get("command", "")))
        return []

    @property
    def our_flags(self) -> list[str] | None:
        """The words after `armor hook AGENT`, if that is what it runs."""
        words = self.words
        for at, word in enumerate(words):
            if re.search(r"(^|/)armor([-_]tui)?$", word) and words[at + 1 : at + 2] == ["hook"]:
                return words[at + 3 :]
        return None


def read_or_blank(path: Path) -> Json:
    """A blank file holds no settings."""
    return read_json(path) if (read_bytes(path) or b"").strip() else {}


def read_settings(path: Path) -> dict[str, Json]:
    settings = read_or_blank(path)
    events = settings.get("hooks", {}) if isinstance(settings, dict) else None
    lists = list(events.values()) if isinstance(events, dict) else [None]
    groups = [group for each in lists for group in (each if isinstance(each, list) else [None])]
    handlers = [group.get("hooks", []) if isinstance(group, dict) else None for group in groups]
    if not all(
        isinstance(each, list) and all(isinstance(handler, dict) for handler in each) for each in handlers
    ):
        raise ArmorError(f'{path}: "hooks" must map each event to a list of groups of hooks. Correct it.')
    return dict(settings)


def hooks_in(settings: dict[str, Json]) -> Iterator[Hook]:
    for event, groups in settings.get("hooks", {}).items():
        for at, group in enumerate(groups):
            for number, handler in enumerate(group.get("hooks", [])):
                yield Hook(event, (at, number), group, handler)


def replace_hooks(settings: Json, ours: list[Hook], wanted: dict[str, Json]) -> None:
    """An agent may trust a hook by its position, so ours goes back where it was, or else last."""
    events, places = settings.setdefault("hooks", {}), {}
    for hook in reversed(ours):
        del hook.group["hooks"][hook.place[1]]
        if not hook.group["hooks"]:
            places[hook.event] = hook.place[0]
            del events[hook.event][hook.place[0]]
    for event, group in wanted.items():
        groups = events.setdefault(event, [])
        groups.insert(places.get(event, len(groups)), group)
    settings["hooks"] = {event: groups for event, groups in events.items() if groups or event not in places}


def hooks_change(path: Path, wanted: dict[str, Json]) -> FileChange:
    settings = read_settings(path)
    replace_hooks(settings, [hook for hook in hooks_in(settings) if hook.our_flags is not None], wanted)
    return json_change(path, {key: value for key, value in settings.items() if value or key != "hooks"})


def set_server(config: Json, key: str, path: Path, command: list[str] | None) -> None:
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


def json_change(path: Path, content: Json) -> FileChange:
    before = read_bytes(path)
    if read_or_blank(path) == content:
        return FileChange(path, before, before)
    return FileChange(path, before, json_bytes(content) if content else None)


def server_change(path: Path, command: list[str] | None) -> FileChange:
    config = read_or_blank(path)
    set_server(config, "mcpServers", path, command)
    return json_change(path, config)
