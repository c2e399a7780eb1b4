"""Unapplied drafts, kept so that a closed terminal loses nothing."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from armor_tui.policy.entries import Document
from armor_tui.policy.errors import ArmorError
from armor_tui.storage.files import private_folder, read_required, write_atomically
from armor_tui.storage.kinds import Kind
from armor_tui.storage.paths import Paths


class KeptDraft(NamedTuple):
    kind: Kind
    path: Path
    base: Any
    policy: Any


def new_draft_path(paths: Paths, kind: Kind) -> Path:
    # One file for each editor, so that two open at once do not overwrite each other.
    return paths.private / "drafts" / f"{kind.file(paths).name}.{os.getpid()}-{os.urandom(4).hex()}"


def keep_draft(paths: Paths, own: Path, base: Document, policy: Document) -> None:
    private_folder(paths, "drafts")
    write_atomically(own, json.dumps({"base": base.to_json(), "draft": policy.to_json()}).encode())


def drop_draft(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except (OSError, OverflowError):
        return False
    return pid != os.getpid()


def left_draft(own: Path, kind: Kind) -> KeptDraft | None:
    """The newest draft of an editor that is no longer running."""
    with suppress(OSError):
        for path in sorted(own.parent.iterdir(), key=os.path.getmtime, reverse=True):
            with suppress(ArmorError, ValueError, KeyError, TypeError):
                if (
                    path != own
                    and path.stem == own.stem
                    and not _is_running(int(path.suffix[1:].split("-")[0]))
                ):
                    kept = json.loads(read_required(path))
                    return KeptDraft(kind, path, kind.read(kept["base"]), kind.read(kept["draft"]))
    return None
