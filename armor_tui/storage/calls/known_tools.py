"""The tool names that the plugin has seen, for completion."""

from contextlib import suppress

from armor_tui.base.errors import ArmorError
from armor_tui.storage.files import read_json
from armor_tui.storage.paths import RUNTIME, Paths


def discovered_tools(paths: Paths) -> list[str]:
    from armor_tui.storage.schemas import Runtime, checked

    with suppress(ArmorError):
        return checked(Runtime, read_json(paths.folder / RUNTIME, {})).discovered_tools
    return []
