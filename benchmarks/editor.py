"""The first frame, and key to paint, of the real editor in a pseudo-terminal."""

import os
import pty
import re
import select
import subprocess
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks import realistic
from benchmarks.common import ARMOR, Ratio, write_policy

_ONE_LABEL = """
from textual.app import App
from textual.widgets import Label
class One(App):
    def compose(self):
        yield Label("DENY")
One().run()
"""
_QUIET = 0.012
_BETWEEN_KEYS = 0.1
_VERDICT = re.compile(b"EQUAL|STRICTER|LOOSER|MIXED|UNPROVEN")
_KEYS = {
    "a cursor move": ("", "jjjjkkkk" * 4),
    "a reorder": ("", "JJJJKKKK" * 4),
    "typing a call": ("t", "prog1x build src/a.py && git push"),
}


@contextmanager
def _running(command: list[str]) -> Iterator[tuple[int, float]]:
    """The terminal, once a frame with the first rule is in it, and how long that took."""
    keyboard, screen = pty.openpty()
    termios.tcsetwinsize(screen, (36, 120))
    started, output = time.perf_counter(), b""
    with subprocess.Popen(command, stdin=screen, stdout=screen, stderr=screen) as process:
        try:
            while b"DENY" not in output:
                output += os.read(keyboard, 65536)
            yield keyboard, (time.perf_counter() - started) * 1000
        finally:
            process.kill()
            os.close(keyboard)
            os.close(screen)


def _drain(keyboard: int, quiet: float) -> float:
    """When the last output came, before this much silence."""
    last = time.perf_counter()
    while select.select([keyboard], [], [], quiet)[0]:
        os.read(keyboard, 65536)
        last = time.perf_counter()
    return last


def _afresh(policy: Path) -> list[str]:
    """The command that opens it. A draft that an earlier run left would bring up a question."""
    for draft in (policy.parent / ".armor" / "drafts").glob("*"):
        draft.unlink()
    return [ARMOR, "edit", str(policy)]


def _key_to_paint(policy: Path, setup: str, keys: str) -> float:
    times = []
    with _running(_afresh(policy)) as (keyboard, _):
        os.write(keyboard, setup.encode())
        _drain(keyboard, 1)
        for key in keys:
            pressed = time.perf_counter()
            os.write(keyboard, key.encode())
            select.select([keyboard], [], [], 5)
            times.append((_drain(keyboard, _QUIET) - pressed) * 1000)
            _drain(keyboard, _BETWEEN_KEYS)
    return median(times)


def _key_to_verdict() -> float:
    """From deleting a rule, a different one each time, until the status line has the proof's verdict."""
    times = []
    with _running(_afresh(realistic.write_rules("proved", realistic.imported()))) as (
        keyboard,
        _,
    ):
        _drain(keyboard, 5)
        for _ in range(12):
            os.write(keyboard, b"j" * 33)
            _drain(keyboard, 0.5)
            pressed, output = time.perf_counter(), b""
            os.write(keyboard, b"d")
            while not _VERDICT.search(output):
                assert select.select([keyboard], [], [], 60)[0], "no verdict came"
                output += os.read(keyboard, 65536)
            times.append((time.perf_counter() - pressed) * 1000)
            os.write(keyboard, b"u")
            _drain(keyboard, 1)
    return median(times)


def measure() -> Iterator[Ratio]:
    policies = realistic.write_rules("imported", realistic.imported()), write_policy(1000)
    commands = *([ARMOR, "edit", str(policy)] for policy in policies), [sys.executable, "-c", _ONE_LABEL]
    frames: list[list[float]] = [[], [], []]
    for _ in range(15):
        for command, times in zip(commands, frames, strict=True):
            with _running(command) as (_, taken):
                times.append(taken)
    imported, mixed, bare = map(min, frames)
    yield Ratio("First frame: the imported policy / a one-label Textual app", imported, bare, 1.7)
    yield Ratio("First frame: 1,000 mixed rules / a one-label Textual app", mixed, bare, 2)
    move = _key_to_paint(policies[0], *_KEYS["a cursor move"])
    yield Ratio("Key to verdict: the imported policy / a cursor move", _key_to_verdict(), move, 25)
    for name, setup in (("Rules", ""), ("Activity", "[[")):
        times = (_key_to_paint(realistic.with_a_log(calls), setup, "jjjjkkkk" * 4) for calls in (100_000, 0))
        yield Ratio(f"Key to paint, in {name}: 100,000 calls logged / none", *times, 2)
    for name, (setup, keys) in _KEYS.items():
        yield Ratio(
            f"Key to paint, {name}: 5,000 rules / 10",
            _key_to_paint(write_policy(5000), setup, keys),
            _key_to_paint(write_policy(10), setup, keys),
            2,
        )
