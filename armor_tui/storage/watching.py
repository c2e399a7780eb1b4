"""Noticing that files have changed."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from armor_tui.storage.paths import Paths

_TICK_MS = 400


def _folders(paths: Paths) -> dict[Path, int]:
    """The existing folders to watch, with their inodes. A watch on a file would miss its replacement."""
    linked = Path(os.path.realpath(paths.policy)).parent
    found = {}
    for folder in (paths.folder, paths.policy.parent, linked, paths.private, paths.private / "approvals"):
        with suppress(OSError):
            found[folder] = folder.stat().st_ino
    return found


def _state(folders: dict[Path, int], paths: Paths) -> list[tuple[str, int, int, int]]:
    state = []
    for folder in folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                ours = entry.name.endswith((".json", ".jsonl")) or entry.name == paths.policy.name
                with suppress(OSError):
                    if ours:
                        found = entry.stat()
                        state.append((entry.path, found.st_ino, found.st_size, found.st_ctime_ns))
    return state


def _wake_ups(paths: Paths, stop: threading.Event) -> Iterator[None]:
    """At each file event, and on a timer for what events miss: a folder that is made, deleted or replaced."""
    import watchfiles

    while not stop.is_set():
        folders = _folders(paths)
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
                    if _folders(paths) != folders:
                        break
        stop.wait(_TICK_MS / 2000)
        yield


def watch(paths: Paths, stop: threading.Event, on_change: Callable[[], object]) -> None:
    """Call `on_change` once at the start, and after each burst of changes, until `stop` is set."""
    before = None
    for _ in _wake_ups(paths, stop):
        now = _state(_folders(paths), paths)
        if now != before and not stop.is_set():
            before = now
            on_change()
