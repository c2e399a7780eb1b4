"""The pydantic models of the data folder's files.

Importing pydantic takes a third as long as importing Textual, so this module is imported only where there is
something to check. What the editor's first frame always needs, a policy's stamp and the settings, is read without it.
"""

import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
)
from pydantic.alias_generators import to_camel

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.rules.from_json import fold
from armor_tui.policy.rules.rule import Effect

Model = TypeVar("Model", bound=BaseModel)
_FAULTS = {"missing": "it is missing. Add it", "extra_forbidden": "no such key. Respell or remove it"}


def _colour(text: str) -> str:
    if not re.fullmatch("#[0-9a-fA-F]{6}", text := text.strip()):
        raise ValueError('write the colour as six hex digits, such as "#1a2b3c"')
    return text


_Colour = Annotated[str, AfterValidator(_colour)]


def checked(model: type[Model], value: Json) -> Model:
    if not isinstance(value, dict):
        raise ArmorError("this must be a JSON object, in { and }.")
    try:
        return model.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        fault = _FAULTS.get(first["type"]) or first["msg"].removeprefix("Value error, ")
        raise ArmorError(f'"{place}": {fault}.') from error


class _Schema(BaseModel):
    """Keys are camelCase in files. Each model is built on first use."""

    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


class Slot(_Schema):
    proposal_id: str
    reason: str | None = None
    staged_by: str | None = None
    base_version: int
    base_policy_hash: str
    proposal_hash: str
    proposed_policy: Any
    staged_at: str | None = None
    expires_at: AwareDatetime
    # Ours alone, since the plugin's hashes are blind to some rules.
    base_content_hash: str | None = None
    proposal_content_hash: str | None = None
    caveats: list[tuple[Literal["risk", "warning", "note"], str]] = []
    tidy_caveats: list[tuple[Literal["risk", "warning", "note"], str]] = []
    dropped: list[tuple[str, str, str]] = []
    proposed_tests: list[Any] = []


class CallLine(_Schema, coerce_numbers_to_str=True):
    tool: str = Field(pattern=r"\S")
    input: Any
    expect: Effect | None = None
    cwd: str | None = None
    root: str | None = None
    session_folder: str | None = Field(None, alias="session_folder")
    workspace: str | None = None
    project: str | None = None
    ticket: str | None = None
    plan: tuple[str, ...] | None = None

    @field_validator("expect", mode="before")
    @classmethod
    def _any_spelling(cls, value: Json) -> Json:
        return fold(value).replace("requireapproval", "hold") or None if isinstance(value, str) else value


class Profiles(_Schema):
    profiles: dict[str, dict[str, Any]] = {}


class Runtime(_Schema):
    discovered_tools: list[str] = []


class Theme(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    dark: bool
    background: _Colour
    surface: _Colour
    selection: _Colour
    border: _Colour
    text: _Colour
    muted: _Colour
    accent: _Colour
    allow: _Colour
    hold: _Colour
    deny: _Colour
