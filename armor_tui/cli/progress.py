"""One line on standard error that says what a slow command is doing. It is erased before any output."""

import os
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_PATIENCE_SECONDS, _FRAME_SECONDS = 0.7, 0.1
_BAR = 16
# The cursor is never hidden, so there is nothing to restore however the command ends.
_ERASE = "\r\x1b[K"


class _Line:
    def __init__(self) -> None:
        self.title = ""
        self.share: float | None = None
        self._stopped = threading.Event()
        self._painter: threading.Thread | None = None
        self._is_drawn = False

    def start(self) -> None:
        if not self._painter and sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            self._stopped.clear()
            self._painter = threading.Thread(target=self._paint, daemon=True)
            self._painter.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._painter and self._painter.is_alive():
            self._painter.join()
        self._painter = None
        if self._is_drawn:
            self._is_drawn = False
            with suppress(OSError):
                os.write(sys.stderr.fileno(), _ERASE.encode())

    def _paint(self) -> None:
        started, pause = time.monotonic(), _PATIENCE_SECONDS
        while not self._stopped.wait(pause):
            pause = _FRAME_SECONDS
            with suppress(OSError):
                terminal = sys.stderr.fileno()
                # A job in the background must not write over the shell's prompt.
                if os.tcgetpgrp(terminal) == os.getpgrp():
                    # A line that wrapped could not be erased. The margin is for the echo of ctrl+c.
                    width = (os.get_terminal_size(terminal).columns or 80) - 3
                    text = self._text(time.monotonic() - started)[:width]
                    self._is_drawn = True
                    os.write(terminal, f"\r{text}\x1b[K".encode())

    def _text(self, seconds: float) -> str:
        is_unicode = sys.stderr.encoding == "utf-8"
        frames, (full, empty) = ("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏", "━─") if is_unicode else ("|/-\\", "#-")
        words = [frames[int(seconds / _FRAME_SECONDS) % len(frames)], self.title]
        if (share := self.share) is not None:
            words.append(f"{(full * round(share * _BAR)).ljust(_BAR, empty)} {share:.0%}")
        return " ".join([*words, f"({seconds:.0f} s, ctrl+c stops)"])


_line = _Line()


@contextmanager
def showing(title: str) -> Iterator[None]:
    """Around a whole command."""
    _line.title, _line.share = title, None
    try:
        _line.start()
        yield
    finally:
        _line.stop()


@contextmanager
def step(title: str) -> Iterator[Callable[[float], None]]:
    """Around a part of a command that can report the share of it that is done."""
    outer, _line.title = _line.title, title
    try:
        yield lambda share: setattr(_line, "share", share)
    finally:
        _line.title, _line.share = outer, None


def stop() -> None:
    _line.stop()


def rename(title: str) -> None:
    _line.title = title


def resume(title: str) -> None:
    rename(title)
    _line.start()


def make_way() -> None:
    """Call before printing. Unless the output goes to a file the line ends, since a pipe may lead to the terminal."""
    with suppress(OSError):
        if stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            return
    _line.stop()
