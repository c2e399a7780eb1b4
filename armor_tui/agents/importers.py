"""Reading an agent's own permission files as rules, with their meaning kept."""

from pathlib import Path

from armor_tui.agents.homes import CLAUDE, CODEX, home_of, hooks_file
from armor_tui.base.errors import ArmorError
from armor_tui.policy.language.commands import Edit
from armor_tui.storage.decoding import decode, parse_json
from armor_tui.storage.files import read_required

_MAX_BYTES = 2 * 2**20


def read_import(path: Path) -> Edit:
    from armor_tui.agents.claude import importer as claude_settings
    from armor_tui.agents.codex import importer as codex_rules

    data = read_required(path)
    try:
        if len(data) > _MAX_BYTES:
            raise ArmorError(
                f"it is larger than the limit of {_MAX_BYTES >> 20} MiB for an import. Split it."
            )
        text = decode(data)
        if not text.strip():
            raise ArmorError("it is empty, so there is nothing to import.")
        is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
        return (
            claude_settings.read(parse_json(text), path.absolute()) if is_json else codex_rules.read(text)
        ).as_edit()
    except ArmorError as error:
        raise ArmorError(f"{path}: {error}") from error


def importable_files() -> list[Path]:
    """The user's own, then those of the project in the current folder."""
    candidates = [hooks_file(CLAUDE), *sorted((home_of(CODEX) / "rules").glob("*.rules"))]
    candidates += [
        *sorted(Path(".claude").glob("settings*.json")),
        *sorted(Path(".codex/rules").glob("*.rules")),
    ]
    found = []
    for path in dict.fromkeys(path.absolute() for path in candidates):
        try:
            if path.suffix == ".rules" or "permissions" in decode(read_required(path)).lower():
                found.append(path)
        except ArmorError:
            continue
    return found
