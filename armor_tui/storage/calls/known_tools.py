"""The tool names that the plugin has seen, for completion."""

from contextlib import suppress

from armor_tui.base.errors import ArmorError
from armor_tui.storage.paths import RUNTIME, Paths
from armor_tui.storage.schemas import Schema, checked, read_json


class _Runtime(Schema):
    discovered_tools: list[str] = []


def discovered_tools(paths: Paths) -> list[str]:
    with suppress(ArmorError):
        return checked(_Runtime, read_json(paths.folder / RUNTIME, {})).discovered_tools
    return []
