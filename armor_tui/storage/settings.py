"""The user's editor settings and themes."""

import tomllib
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

from armor_tui.base.errors import ArmorError
from armor_tui.storage.decoding import decode, plain_line_ends
from armor_tui.storage.files import read_bytes, write_atomically
from armor_tui.storage.paths import bundled, config_folder
from armor_tui.storage.schemas import Model, checked

Colour = Annotated[str, StringConstraints(strip_whitespace=True, pattern="^#[0-9a-fA-F]{6}$")]


class Palette(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    dark: bool
    background: Colour
    surface: Colour
    selection: Colour
    border: Colour
    text: Colour
    muted: Colour
    accent: Colour
    allow: Colour
    hold: Colour
    deny: Colour


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid")

    theme: str = "dark"
    keys: dict[str, str] = {}


def settings_path() -> Path:
    return config_folder() / "settings.toml"


def _read_toml(path: Path, model: type[Model]) -> Model:
    data = read_bytes(path) or b""
    try:
        return checked(model, tomllib.loads(plain_line_ends(decode(data))))
    except (ArmorError, tomllib.TOMLDecodeError) as error:
        raise ArmorError(f"{path}: {error}") from error


def read_settings() -> Settings:
    return _read_toml(settings_path(), Settings)


def remember_theme(name: str) -> None:
    import tomlkit

    read_settings()  # A file that cannot be understood is reported, not replaced.
    document = tomlkit.parse(plain_line_ends(decode(read_bytes(settings_path()) or b"")))
    document["theme"] = name
    write_atomically(settings_path(), tomlkit.dumps(document).encode())


def read_palettes() -> tuple[dict[str, Palette], list[str]]:
    """Every usable theme by name, and what is wrong with the others."""
    palettes, problems = {}, []
    for folder in (bundled("themes"), config_folder() / "themes"):
        for path in sorted(folder.glob("*.toml")):
            try:
                palettes[path.stem] = _read_toml(path, Palette)
            except ArmorError as error:
                problems.append(f"Theme skipped. {error}")
    return palettes, problems
