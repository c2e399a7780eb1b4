"""Noticing that files have changed."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from armor_tui.storage.paths import Paths, catalogue_files

_TICK_MS = 400
# Differs once a file was written or replaced. None while there is no such file.
Stamp = tuple[int, int, int] | None


class Changed(Enum):
    DATA = auto()
    SETTINGS = auto()


def stamp(path: str) -> Stamp:
    """A link is not followed, since a shared file's never is."""
    try:
        found = os.lstat(path)
    except (OSError, ValueError):
        return None
    return found.st_ino, found.st_size, found.st_ctime_ns


def _data_folders(paths: Paths) -> list[Path]:
    linked = Path(os.path.realpath(paths.policy)).parent
    return [*{paths.folder, paths.policy.parent, linked, paths.private, paths.private / "approvals"}]


def _data_files(paths: Paths) -> Iterator[Path]:
    with suppress(OSError):
        yield from catalogue_files()
    for folder in _data_folders(paths):
        with suppress(OSError):
            for file in folder.iterdir():
                if file.name.endswith((".json", ".jsonl", ".queued", "away", paths.policy.name)):
                    yield file


def _stats(files: Iterable[Path]) -> Iterator[tuple[Path, os.stat_result]]:
    for file in files:
        with suppress(OSError):
            yield file, file.stat()


def _folders(paths: Paths, settings: Sequence[Path]) -> dict[Path, int]:
    """The existing folders to watch, with their inodes. A watch on a file would miss its replacement."""
    folders = [*_data_folders(paths), *(file.parent for file in settings)]
    return {folder: found.st_ino for folder, found in _stats(folders)}


def _wake_ups(paths: Paths, settings: Sequence[Path], stop: threading.Event) -> Iterator[None]:
    """At each file event, and on a timer for what events miss: a folder that is made, deleted or replaced."""
    import watchfiles

    while not stop.is_set():
        folders = _folders(paths, settings)
        if folders:
            with suppress(OSError, RuntimeError):
                for _ in watchfiles.watch(
                    *folders,
                    watch_filter=None,
                    recursive=False,
                    debounce=200,
                    step=25,
                    stop_event=stop,
                    rust_timeout=_TICK_MS,
                    yield_on_timeout=True,
                    raise_interrupt=False,
                ):
                    yield
                    if _folders(paths, settings) != folders:
                        break
        stop.wait(_TICK_MS / 2000)
        yield


def changes(
    paths: Paths, settings: Sequence[Path], stop: threading.Event, shared: Callable[[], Iterable[str]] = tuple
) -> Iterator[Changed]:
    """Which files have changed: both kinds at the start, then after each burst, until `stop` is set.

    The `shared` files are looked at on the timer, since a watch on a project would wake at every build.
    """
    before: dict[Changed, object] = {}
    for _ in _wake_ups(paths, settings, stop):
        for kind, files in ((Changed.DATA, _data_files(paths)), (Changed.SETTINGS, settings)):
            now: dict[Path | str, Stamp] = {
                file: (found.st_ino, found.st_size, found.st_ctime_ns) for file, found in _stats(files)
            }
            now |= {path: stamp(path) for path in shared()} if kind is Changed.DATA else {}
            if now != before.get(kind) and not stop.is_set():
                before[kind] = now
                yield kind
