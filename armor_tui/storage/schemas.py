"""Checking a file's JSON against its pydantic model."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.storage.decoding import decode, parse_json
from armor_tui.storage.files import read_bytes


class Schema(BaseModel):
    """Keys are camelCase in files. Each model is built on first use, to keep start-up quick."""

    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


Model = TypeVar("Model", bound=BaseModel)


def checked(model: type[Model], value: Json) -> Model:
    if not isinstance(value, dict):
        raise ArmorError("this must be a JSON object, in { and }.")
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise ArmorError(f'"{place}": {first["msg"].removeprefix("Value error, ")}.') from error


def read_json(path: Path, missing: Json = None) -> Json:
    data = read_bytes(path)
    try:
        return missing if data is None else parse_json(decode(data))
    except ArmorError as error:
        raise ArmorError(f"{path}: {error}") from error
