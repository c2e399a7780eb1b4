"""Small private records, such as what a person was last shown. Losing one only means being asked again."""

import json
from contextlib import suppress

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.storage.files import private_folder, read_bytes, write_json
from armor_tui.storage.paths import Paths


def read_record(paths: Paths, name: str) -> Json:
    with suppress(ArmorError, ValueError, RecursionError):
        return json.loads(read_bytes(paths.private / f"{name}.json") or b"null")
    return None


def write_record(paths: Paths, name: str, value: Json) -> None:
    with suppress(ArmorError):
        write_json(private_folder(paths) / f"{name}.json", value)
