"""Reading and writing whole files, with errors that a person can act on."""

import fcntl
import os
import re
import stat
import time
from binascii import crc32
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from armor_tui.base import js
from armor_tui.base.errors import MAX_FILE_BYTES, ArmorError
from armor_tui.storage.decoding import decode, parse_json
from armor_tui.storage.paths import POLICY, PRIVATE, SIDE_FILES, Paths

_ABANDONED_SECONDS = 60
_USUAL_BYTES = 2**20


def read_bytes(path: Path) -> bytes | None:
    """The file's content, or None if there is no such file."""
    try:
        with path.open("rb") as file:
            # Asking for the limit at once would set that much memory aside for the smallest file.
            data = file.read(_USUAL_BYTES)
            if len(data) == _USUAL_BYTES:
                data += file.read(MAX_FILE_BYTES + 1 - _USUAL_BYTES)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ArmorError(
            f"{path}: cannot be read: {error.strerror}. Check the path and its permissions."
        ) from error
    if len(data) > MAX_FILE_BYTES:
        raise ArmorError(
            f"{path}: is larger than the limit of {MAX_FILE_BYTES >> 20} MiB. Shorten or split it."
        )
    return data


def read_required(path: Path) -> bytes:
    data = read_bytes(path)
    if data is None:
        raise ArmorError(f"{path}: there is no such file. Check the path.")
    return data


def read_json(path: Path, missing: js.Json = None) -> js.Json:
    data = read_bytes(path)
    try:
        return missing if data is None else parse_json(decode(data))
    except ArmorError as error:
        raise ArmorError(f"{path}: {error}") from error


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ArmorError(
            f"{path}: cannot be written: {error.strerror}. It is unchanged. "
            "Free some space or make its folder writable, then try again."
        ) from error


def _remove_leftovers(target: Path) -> None:
    """Remove the temporary files of writes that were killed. A live write holds a lock on its own."""
    ours = "" if PRIVATE in target.parts[-3:] else (target.name, POLICY, *SIDE_FILES)
    with suppress(OSError):
        for name in os.listdir(target.parent):
            if (
                name.endswith(".tmp")
                and re.fullmatch(r"\..+\.[0-9a-f]{12}\.tmp", name)
                and name[1:].startswith(ours)
            ):
                _remove_if_abandoned(target.with_name(name))


def _remove_if_abandoned(path: Path) -> None:
    with suppress(OSError), open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        found = os.fstat(file.fileno())
        # An empty one may be so new that its writer has yet to lock it.
        if found.st_size or time.time() - found.st_mtime > _ABANDONED_SECONDS:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            path.unlink()


def write_atomically(path: Path, data: bytes, *, last_check: Callable[[], None] = lambda: None) -> None:
    """Replace the file in one step. Its mode, its owner and a symlink to it stay; a new file is private."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{target.name}.{os.urandom(6).hex()}.tmp")
    with writing(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_leftovers(target)
        try:
            with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                with suppress(OSError):
                    fcntl.flock(file, fcntl.LOCK_EX)
                with suppress(FileNotFoundError):
                    before = target.stat()
                    with suppress(PermissionError):
                        os.chown(temporary, before.st_uid, before.st_gid)
                    os.chmod(temporary, stat.S_IMODE(before.st_mode))
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                last_check()
                os.replace(temporary, target)
        finally:
            temporary.unlink(missing_ok=True)
    # The write has happened; a file system that cannot sync a folder must not report it as failed.
    with suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def json_bytes(value: js.Json) -> bytes:
    return (js.dumps(value, indent=2) + "\n").encode()


def write_json(path: Path, value: js.Json) -> None:
    write_atomically(path, json_bytes(value))


def private_folder(paths: Paths, name: str = "") -> Path:
    if paths.is_shared:
        private_folder(paths.personal)
    with writing(paths.private):
        paths.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        (paths.private / name).mkdir(exist_ok=True)
    return paths.private / name


def write_with_checksum(path: Path, body: bytes) -> None:
    """For a cache, whose content is taken unchecked."""
    write_atomically(path, b"%d\n%b" % (crc32(body), body))


def read_with_checksum(path: Path) -> bytes:
    """Raises ValueError if it is damaged."""
    checksum, _, body = path.read_bytes().partition(b"\n")
    if int(checksum) != crc32(body):
        raise ValueError(f"{path} is damaged")
    return body


def remove_unused(folder: Path) -> None:
    """Its files that have not been touched for three days. A held call may wait over a weekend for its answer."""
    for entry in os.scandir(folder):
        with suppress(OSError):
            if time.time() - entry.stat().st_mtime > 3 * 24 * 3600:
                os.unlink(entry)
