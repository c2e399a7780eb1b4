"""The paths under a folder that have one of some texts, without listing again the folders that have not changed.

A sandbox is built from the secrets and controls in the project, and listing a large one takes longer than all else.
Adding, removing or renaming an entry sets its folder's change time, which no program can set back.
"""

import marshal
import os
import time
from _blake2 import blake2b
from contextlib import suppress
from pathlib import Path

from armor_tui.acts.location import is_within
from armor_tui.acts.machine import Walk
from armor_tui.base.errors import ArmorError
from armor_tui.storage import looking
from armor_tui.storage.files import private_folder, read_with_checksum, remove_unused, write_with_checksum
from armor_tui.storage.paths import Paths

# A folder that changed this recently could change again within the same tick of its clock.
_SETTLED_NS = 2_000_000_000
# Listing fewer folders than this anew is quicker than writing the file.
_WORTH_KEEPING = 50
# These are known to keep a folder's change time. One that is shared over a network or with a host may not.
_LOCAL_KINDS = ("ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay")

Stamp = tuple[int, int, int]
# A folder's stamp, its number of entries, its folders, the entries that have a text, and its links.
Sifted = tuple[Stamp, int, list[str], list[str], list[str]]


def sift(paths: Paths, top: str, skipped_names: frozenset[str], texts: tuple[str, ...]) -> Walk | None:
    """As `looking.walk`, but `paths` has only those with one of the texts, which are in lower case."""
    name = blake2b(marshal.dumps("\0".join((top, *texts)), 0), digest_size=16).hexdigest()
    file, started = paths.private / "sifted" / name, time.time_ns()
    kept, seen = _read(file), {}
    found, folders, links, skipped = [], set(), [], []
    waiting, entries, listed_anew = [top], 0, 0
    while waiting:
        above = waiting.pop()
        if (stamp := _stamp(above)) is None:
            continue
        if (sifted := kept.get(above)) is None or sifted[0] != stamp:
            sifted = _sift_one(above, stamp, texts)
            listed_anew += 1
        seen[above] = _, count, inner, having, its_links = sifted
        if (entries := entries + count) > looking.MOST_PATHS:
            return None
        found += having
        links += its_links
        folders.update(inner)
        for folder in inner:
            if folder.rpartition("/")[2] in skipped_names:
                skipped.append(folder)
            elif not looking.is_gits_objects(folder):
                waiting.append(folder)
    if listed_anew >= _WORTH_KEEPING:
        _keep(paths, file, seen, started)
    return Walk(found, frozenset(folders), frozenset(links), skipped)


def _stamp(folder: str) -> Stamp | None:
    try:
        found = os.stat(folder)
    except (OSError, ValueError):
        return None
    return found.st_dev, found.st_ino, found.st_ctime_ns


def _sift_one(folder: str, stamp: Stamp, texts: tuple[str, ...]) -> Sifted:
    entries = looking.entries_of(folder)
    everything = "\0".join([entry.path for entry in entries]).lower()
    likely = [text for text in texts if text in everything]
    having = [entry for entry in entries if likely and any(text in entry.path.lower() for text in likely)]
    inner = [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
    links = [entry.path for entry in entries if entry.is_symlink()]
    return stamp, len(entries), inner, [entry.path for entry in having], links


def _read(file: Path) -> dict[str, Sifted]:
    try:
        kept: dict[str, Sifted] = marshal.loads(read_with_checksum(file))
        os.utime(file)
    except (OSError, ValueError, EOFError, TypeError):
        return {}
    return kept


def _keep(paths: Paths, file: Path, seen: dict[str, Sifted], started: int) -> None:
    mounts = _mounts()
    lasting = {
        folder: sifted
        for folder, sifted in seen.items()
        # A folder that seemed empty may only have failed to open.
        if sifted[1] and started - sifted[0][2] > _SETTLED_NS and _kind_of(folder, mounts) in _LOCAL_KINDS
    }
    with suppress(ArmorError):
        if lasting:
            remove_unused(private_folder(paths, file.parent.name))
            write_with_checksum(file, marshal.dumps(lasting))


def _mounts() -> dict[str, str]:
    """Each mount's kind by its folder. Only Linux says, so nothing is kept elsewhere."""
    try:
        with open("/proc/self/mounts", "rb") as file:
            rows = [line.split() for line in file]
    except OSError:
        return {}
    # A space in a path is written as `\040`.
    return {os.fsdecode(row[1].decode("unicode_escape").encode("latin-1")): row[2].decode() for row in rows}


def _kind_of(folder: str, mounts: dict[str, str]) -> str | None:
    return mounts.get(max((mount for mount in mounts if is_within(folder, mount)), key=len, default=""))
