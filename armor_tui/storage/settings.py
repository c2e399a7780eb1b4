"""The user's editor settings and themes."""

import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, TypeVar

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.base.text import did_you_mean
from armor_tui.storage.decoding import decode, plain_line_ends
from armor_tui.storage.files import read_bytes, write_atomically
from armor_tui.storage.paths import bundled, config_folder

Read = TypeVar("Read")


class Palette(NamedTuple):
    dark: bool
    background: str
    surface: str
    selection: str
    border: str
    text: str
    muted: str
    accent: str
    allow: str
    hold: str
    deny: str


class Settings(NamedTuple):
    theme: str = "dark"
    keys: dict[str, str] = {}


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def _read_toml(path: Path, read: Callable[[dict[str, Json]], Read]) -> Read:
    data = read_bytes(path) or b""
    try:
        return read(tomllib.loads(plain_line_ends(decode(data))))
    except (ArmorError, tomllib.TOMLDecodeError) as error:
        raise ArmorError(f"{path}: {error}") from error


def _settings(fields: dict[str, Json]) -> Settings:
    for key in sorted(fields.keys() - set(Settings._fields)):
        raise ArmorError(f'"{key}" is no setting.{did_you_mean(key, Settings._fields) or " Remove it."}')
    settings = Settings(**fields)
    if not isinstance(settings.theme, str):
        raise ArmorError('"theme" must be a name in quotes, such as "light".')
    if not isinstance(settings.keys, dict):
        raise ArmorError('"keys" must be a table. Write [keys] above its lines.')
    for action, keys in settings.keys.items():
        if not isinstance(keys, str):
            raise ArmorError(f'"keys.{action}" must be one text in quotes, such as "ctrl+s".')
    return settings


def read_settings() -> Settings:
    return _read_toml(settings_path(), _settings)


def remember_theme(name: str) -> None:
    import tomlkit

    read_settings()  # A file that cannot be understood is reported, not replaced.
    document = tomlkit.parse(plain_line_ends(decode(read_bytes(settings_path()) or b"")))
    document["theme"] = name
    write_atomically(settings_path(), tomlkit.dumps(document).encode())


def _bundled_palette(fields: dict[str, Json]) -> Palette:
    return Palette(**fields)


def checked_palette(fields: dict[str, Json]) -> Palette:
    from armor_tui.storage.schemas import Theme, checked

    return Palette(**checked(Theme, fields).model_dump())


def read_palettes() -> tuple[dict[str, Palette], list[str]]:
    """Every usable theme by name, and what is wrong with the others. The tests check the bundled ones."""
    palettes, problems = {}, []
    for folder, read in (
        (bundled("themes"), _bundled_palette),
        (config_folder() / "themes", checked_palette),
    ):
        for path in sorted(folder.glob("*.toml")):
            try:
                palettes[path.stem] = _read_toml(path, read)
            except ArmorError as error:
                problems.append(f"Theme skipped. {error}")
    return palettes, problems
