"""Past versions: the recent ones in the policy file, and older ones in an archive beside it."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from armor_tui.base import js
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.storage.files import writing
from armor_tui.storage.paths import Paths
from armor_tui.storage.policies.formats import locate
from armor_tui.storage.policies.policy_file import Stored
from armor_tui.storage.policies.stamps import Version, read_version

# The plugin rereads the whole policy file on every call, so only this many versions stay in it.
RECENT_VERSIONS = 50


def _versions(entries: list[Json]) -> list[Version]:
    """The entries that can be shown. The others stay in their file."""
    return list(filter(None, map(read_version, entries)))


def recent_versions(stored: Stored[Any]) -> list[Version]:
    return _versions(stored.envelope.history or [])


def _archived(path: Path) -> Iterator[Json]:
    try:
        with path.open("rb") as file:
            for line in file:
                # A line cut short by a killed writer was written again in full by the next one.
                with suppress(ValueError, RecursionError):
                    yield json.loads(line)
    except FileNotFoundError:
        return
    except OSError as error:
        raise ArmorError(f"{path}: cannot be read: {error.strerror}. Check its permissions.") from error


def all_versions(paths: Paths, stored: Stored[Any]) -> list[Version]:
    """Oldest first. An interrupted write can archive a version twice; it is listed once."""
    versions: list[Version] = []
    seen: dict[tuple[int, str | None], list[Version]] = {}
    for version in _versions(list(_archived(locate(paths, stored.format).archive))) + recent_versions(stored):
        namesakes = seen.setdefault((version.version, version.updated_at), [])
        if version not in namesakes:
            namesakes.append(version)
            versions.append(version)
    return versions


def append_to_archive(path: Path, entries: list[Json]) -> None:
    with writing(path), open(os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "a+b") as file:
        if size := file.seek(0, os.SEEK_END):
            file.seek(size - 1)
            if file.read(1) != b"\n":
                file.write(b"\n")
        file.writelines(js.dumps(entry).encode() + b"\n" for entry in entries)
        file.flush()
        os.fsync(file.fileno())
