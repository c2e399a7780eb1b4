"""Reading an agent's own permission files as rules, with their meaning kept."""

from contextlib import suppress
from pathlib import Path

from armor_tui.agents.registry import AGENTS
from armor_tui.base.errors import ArmorError
from armor_tui.policy.language.commands import Edit
from armor_tui.storage.decoding import decode
from armor_tui.storage.files import read_required

_MAX_BYTES = 2 * 2**20


def read_import(path: Path) -> Edit:
    data = read_required(path)
    try:
        if len(data) > _MAX_BYTES:
            raise ArmorError(
                f"it is larger than the limit of {_MAX_BYTES >> 20} MiB for an import. Split it."
            )
        text = decode(data)
        if not text.strip():
            raise ArmorError("it is empty, so there is nothing to import.")
        readings = (agent.read_rules(path, text) for agent in reversed(AGENTS.values()))
        return next(filter(None, readings)).as_edit()
    except ArmorError as error:
        raise ArmorError(f"{path}: {error}") from error


def importable_files() -> list[Path]:
    """The user's own, then those of the project in the current folder."""
    agents = [agent for agent in reversed(AGENTS.values()) if agent.user_rules]
    places = [(agent, agent.home.glob(agent.user_rules)) for agent in agents]
    places += [(agent, Path().glob(agent.project_rules)) for agent in agents]
    found = []
    for agent, files in places:
        for path in sorted(files):
            with suppress(ArmorError):
                if not agent.rules_marker or agent.rules_marker in decode(read_required(path)).lower():
                    found.append(path.absolute())
    return list(dict.fromkeys(found))
