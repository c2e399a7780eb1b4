"""Where each file is."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

DATA_VARIABLES = ("CODEX_PLUGIN_DATA", "CLAUDE_PLUGIN_DATA", "ARMORCODEX_DATA_DIR")
POLICY = "policy.json"
PENDING = "policy-pending.json"
ARCHIVE = "policy-history.jsonl"
PROFILES = "policy-profiles.json"
TESTS = "policy-tests.jsonl"
RUNTIME = "runtime.json"
COMMANDS = "command-policies.json"
COMMANDS_PENDING = "command-policies-pending.json"
COMMANDS_ARCHIVE = "command-policies-history.jsonl"
TICKETS = "ticket-permissions.json"
TRUSTED = "shared-policies.json"
SIDE_FILES = (
    PENDING,
    ARCHIVE,
    PROFILES,
    TESTS,
    COMMANDS,
    COMMANDS_PENDING,
    COMMANDS_ARCHIVE,
    TICKETS,
    TRUSTED,
)
PRIVATE = ".armor"


class Paths(NamedTuple):
    policy: Path
    folder: Path

    @property
    def private(self) -> Path:
        """Our own working files: the lock, backups, drafts, approvals and the activity log."""
        return self.folder / PRIVATE


def find_paths(
    policy: str | os.PathLike[str] | None = None,
    environ: Mapping[str, str] = os.environ,
    data: str | None = None,
) -> Paths:
    """The files as the plugin finds them, or a named policy file with the others beside it or in `data`."""
    if policy is not None:
        file = _absolute(policy)
        file = file / POLICY if file.is_dir() else file
        return Paths(file, _absolute(data) if data else file.parent)
    named = (environ.get(name, "").strip() for name in DATA_VARIABLES)
    folder = _absolute(next(filter(None, named), "~/.codex/armorcodex"))
    return Paths(_absolute(environ.get("ARMORCODEX_POLICY_FILE", "").strip() or folder / POLICY), folder)


def _absolute(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(path)).absolute()


def config_folder() -> Path:
    return _absolute(os.environ.get("XDG_CONFIG_HOME") or "~/.config") / "armor-tui"


def bundled(name: str) -> Path:
    """`themes` or `sample_policies`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    in_wheel = package / "_bundled" / name
    return in_wheel if in_wheel.is_dir() else package.parent / name


def short_path(path: Path) -> str:
    home = Path.home()
    return f"~/{path.relative_to(home)}" if path.is_relative_to(home) else str(path)


def catalogue_files() -> list[Path]:
    """The user's own entries. A name that starts with a dot is an editor's working file."""
    folder = config_folder() / "catalogue"
    names = os.listdir(folder) if folder.is_dir() and os.access(folder, os.R_OK) else []
    return [
        folder / name for name in sorted(names) if name.lower().endswith(".toml") and not name.startswith(".")
    ]
