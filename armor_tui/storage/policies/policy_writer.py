"""The one function that writes a policy."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any

from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.base.js import Json
from armor_tui.policy.document import Doc
from armor_tui.policy.shared.model import SUFFIX
from armor_tui.storage.clock import timestamp
from armor_tui.storage.files import json_bytes, private_folder, read_bytes, write_atomically
from armor_tui.storage.paths import Paths
from armor_tui.storage.policies import annotations, history
from armor_tui.storage.policies.formats import locate
from armor_tui.storage.policies.policy_file import Stored, Written
from armor_tui.storage.shared.writing import document_in, write_shared

KEPT_BACKUPS = 10


def write_policy(
    paths: Paths,
    base: Stored[Doc],
    policy: Doc,
    *,
    by: str,
    reason: str,
    now: datetime,
    mended: Stored[Doc] | None = None,
) -> Written:
    """Replace `base`, which was read under the lock that the caller still holds.

    If `base` is broken or gone, `mended` supplies the history and the other keys to keep.
    """
    if base.protected:
        base.require_sound()
    if base.path.name.endswith(SUFFIX) and base.path.is_symlink():
        raise ArmorError(f"{base.path} is a symbolic link, so it was not written. Name the file itself.")
    if base.is_shared:
        return _write_shared(paths, base, policy, now, mended)
    previous = mended or base
    version = max(previous.version, base.version) + 1
    stamp = {"version": version, "updatedAt": timestamp(now), "updatedBy": by}
    entries = [*(previous.envelope.history or []), *_unrecorded(previous, now)]
    entry = {**stamp, "reason": reason, "policy": policy.to_json()}
    if annotations.is_annotated(previous.policy.to_json()) and not annotations.is_annotated(entry["policy"]):
        entry[annotations.DROPPED_ON_PURPOSE] = True
    entries.append(entry)
    old, recent = entries[: -history.RECENT_VERSIONS], entries[-history.RECENT_VERSIONS :]
    content = {**previous.outer, **stamp, "policy": policy.to_json(), "history": recent}

    def unchanged() -> None:
        if read_bytes(base.path) != base.data:
            raise Refusal(
                f"Another program changed {base.path} just now, so nothing was applied. Review it again."
            )

    backup = _back_up(paths, base, now)
    if old:
        history.append_to_archive(locate(paths, base.format).archive, old)
    write_atomically(base.path, json_bytes(content), last_check=unchanged)
    return Written(version, backup)


def _write_shared(
    paths: Paths, base: Stored[Doc], policy: Doc, now: datetime, mended: Stored[Doc] | None
) -> Written:
    sound = next((each for each in (base, mended) if each and each.data and not each.policy.fault), None)
    document = document_in(sound.data if sound else None)
    document.pop("policy", None)
    backup = _back_up(paths, base, now)
    write_shared(paths, document | policy.to_json(), base.data)
    return Written(0, backup)


def _unrecorded(base: Stored[Any], now: datetime) -> list[Json]:
    """An entry for the policy being replaced, unless the history already ends with it."""
    past = history.recent_versions(base)
    if base.policy.fault or (
        past and past[-1].version == base.version and past[-1].policy == base.as_written
    ):
        return []
    by_hand = bool(past) and past[-1].version == base.version
    return [
        {
            "version": base.version,
            "updatedAt": (not by_hand and base.envelope.updated_at) or timestamp(now),
            "updatedBy": (not by_hand and base.envelope.updated_by) or "unknown",
            "reason": "edited by hand" if by_hand else "as first found",
            "policy": base.policy.to_json(),
        }
    ]


def _back_up(paths: Paths, base: Stored[Any], now: datetime) -> Path | None:
    if base.data is None:
        return None
    name = f"{base.path.name}.{now:%Y%m%d-%H%M%S-%f}-{os.urandom(2).hex()}.bak"
    if base.policy.errors or base.is_misread:
        # The history cannot hold this one, so it lies in plain sight and is never pruned.
        write_atomically(paths.folder / name, base.data)
        return paths.folder / name
    folder = private_folder(paths, "backups")
    write_atomically(folder / name, base.data)
    own = sorted(file for file in folder.iterdir() if file.name.startswith(f"{base.path.name}."))
    for stale in own[:-KEPT_BACKUPS]:
        stale.unlink(missing_ok=True)
    return None
