"""The lock on a data folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from armor_tui.base.errors import Refusal
from armor_tui.storage.files import private_folder, writing
from armor_tui.storage.paths import Paths

LOCK_WAIT_SECONDS = 30
# The editor lowers this, since it takes the lock between one key and the next.
lock_wait: ContextVar[float] = ContextVar("lock_wait", default=LOCK_WAIT_SECONDS)


class Busy(Refusal):
    """Another process holds the lock."""


@contextmanager
def locked(paths: Paths) -> Iterator[None]:
    """Keep out our other writers of this data folder. The plugin takes no lock."""
    from filelock import FileLock, Timeout

    lock = FileLock(private_folder(paths) / "lock", timeout=lock_wait.get())
    with writing(paths.folder):
        try:
            lock.acquire(poll_interval=0.01)
        except Timeout as error:
            raise Busy(
                f"Another armor is writing in {paths.folder}, so nothing was written. Try again."
            ) from error
    try:
        yield
    finally:
        lock.release()
