"""The hooks in an agent's settings, and which of them are ours."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from armor_tui.agents.homes import hooks_file
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.storage.files import read_bytes
from armor_tui.storage.schemas import read_json


class Hook(NamedTuple):
    event: str
    # Its group's place under the event, and its own in the group.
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
        ours = (
            at
            for at, word in enumerate(words)
            if re.search(r"(^|/)armor([-_]tui)?$", word) and words[at + 1 : at + 2] == ["hook"]
        )
        return next((words[at + 3 :] for at in ours), None)


def read_agent_json(path: Path) -> Json:
    """A blank file holds no settings."""
    return read_json(path) if (read_bytes(path) or b"").strip() else {}


def read_settings(agent: str) -> dict[str, Json]:
    settings = read_agent_json(hooks_file(agent))
    events = settings.get("hooks", {}) if isinstance(settings, dict) else None
    lists = list(events.values()) if isinstance(events, dict) else [None]
    groups = [group for each in lists for group in (each if isinstance(each, list) else [None])]
    handlers = [group.get("hooks", []) if isinstance(group, dict) else None for group in groups]
    if not all(
        isinstance(each, list) and all(isinstance(handler, dict) for handler in each) for each in handlers
    ):
        raise ArmorError(
            f'{hooks_file(agent)}: "hooks" must map each event to a list of groups of hooks. Correct it.'
        )
    return dict(settings)


def hooks_in(settings: dict[str, Json]) -> Iterator[Hook]:
    for event, groups in settings.get("hooks", {}).items():
        for at, group in enumerate(groups):
            yield from (
                Hook(event, (at, number), group, handler)
                for number, handler in enumerate(group.get("hooks", []))
            )
