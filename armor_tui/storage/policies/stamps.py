"""What a policy file and its history say of a version: which it is, who made it and when."""

from contextlib import suppress
from typing import NamedTuple

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json


class Envelope(NamedTuple):
    version: int = 0
    updated_at: str | None = None
    updated_by: str | None = None
    history: list[Json] | None = None


class Version(NamedTuple):
    version: int
    updated_at: str | None
    updated_by: str | None
    reason: str | None
    policy: Json

    def to_json(self) -> dict[str, Json]:
        return dict(zip(("version", "updatedAt", "updatedBy", "reason", "policy"), self, strict=True))


def _number(value: Json) -> int:
    with suppress(TypeError, ValueError, OverflowError):
        number = value if isinstance(value, int) else float(value)
        if number == int(number) >= 0:
            return int(number)
    raise ArmorError('"version" must be a whole number, 0 or more.')


def _text(fields: dict[str, Json], key: str) -> str | None:
    if isinstance(value := fields.get(key), str | None):
        return value
    raise ArmorError(f'"{key}" must be a text. Put it in quotes.')


def _stamp(fields: dict[str, Json]) -> tuple[int, str | None, str | None]:
    return _number(fields.get("version", 0)), _text(fields, "updatedAt"), _text(fields, "updatedBy")


def read_envelope(fields: dict[str, Json]) -> Envelope:
    if not isinstance(history := fields.get("history"), list | None):
        raise ArmorError('"history" must be a list. Put [ and ] around its versions.')
    return Envelope(*_stamp(fields), history)


def read_version(entry: Json) -> Version | None:
    """None for an entry of a history that cannot be shown."""
    with suppress(ArmorError):
        if isinstance(entry, dict) and "policy" in entry:
            return Version(*_stamp(entry), _text(entry, "reason"), entry["policy"])
    return None
