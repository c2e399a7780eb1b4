"""Unapplied drafts, kept so that a closed terminal loses nothing."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from armor_tui.policy.entries import Document
from armor_tui.policy.errors import ArmorError
from armor_tui.storage.files import private_folder, read_required, write_json
from armor_tui.storage.kinds import Kind
from armor_tui.storage.paths import Paths


class KeptDraft(NamedTuple):
    kind: Kind
    path: Path
    base: Any
    policy: Any


def _own_path(paths: Paths, kind: Kind) -> Path:
    # One file for each editor, so that two open at once do not overwrite each other.
    return paths.private / "drafts" / f"{kind.file(paths).name}.{os.getpid()}"


def keep_draft(paths: Paths, kind: Kind, base: Document, policy: Document) -> None:
    private_folder(paths, "drafts")
    write_json(_own_path(paths, kind), {"base": base.to_json(), "draft": policy.to_json()})


def drop_draft(paths: Paths, kind: Kind) -> None:
    with suppress(OSError):
        _own_path(paths, kind).unlink()


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return pid != os.getpid()


def left_draft(paths: Paths, kind: Kind) -> KeptDraft | None:
    """The newest draft of an editor that is no longer running."""
    own = _own_path(paths, kind)
    with suppress(OSError):
        for path in sorted(own.parent.iterdir(), key=os.path.getmtime, reverse=True):
            with suppress(ArmorError, ValueError, KeyError, TypeError):
                if path.stem == own.stem and not _is_running(int(path.suffix[1:])):
                    kept = json.loads(read_required(path))
                    return KeptDraft(kind, path, kind.read(kept["base"]), kind.read(kept["draft"]))
    return None
