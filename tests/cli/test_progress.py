"""Progress and ctrl+c, in a terminal of the test's own."""

import os
import pty
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from armor_tui.cli.interrupting import finish_first, saying_what_stands

ERASE = b"\x1b[2K"
# The review stands still until the test lets it go on, so that nothing depends on the machine's speed.
SCRIPT = """
import fcntl, os, select, signal, sys, termios
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
signal.signal(signal.SIGINT, signal.default_int_handler)
from armor_tui.analysis.review import change as review
real, gate = review.review, int(sys.argv[1])
def gated(*given, **named):
    open("reviewing", "w").close()
    # In short waits, since Python would miss a signal that came just before one long one.
    while not select.select([gate], [], [], 0.05)[0]:
        pass
    return real(*given, **named)
review.review = gated
from armor_tui.cli import main
sys.exit(main(sys.argv[2:]))
"""


class Terminal:
    def __init__(self, home, *words):
        self.keyboard, screen = pty.openpty()
        gate, self.gate = os.pipe()
        self.process = subprocess.Popen(
            [sys.executable, "-c", SCRIPT, str(gate), "--policy", str(home / "policy.json"), *words],
            env={"HOME": str(home), "LANG": "C.UTF-8", "PYTHONPATH": os.pathsep.join(sys.path)},
            cwd=home,
            stdin=screen,
            stdout=screen,
            stderr=screen,
            pass_fds=[gate],
            start_new_session=True,
        )
        os.close(screen)
        os.close(gate)
        self.seen = b""

    def wait_for(self, text):
        while text not in self.seen:
            assert select.select([self.keyboard], [], [], 60)[0], self.seen
            self.seen += os.read(self.keyboard, 65536)

    def finish(self):
        with suppress(OSError):
            while select.select([self.keyboard], [], [], 60)[0] and (data := os.read(self.keyboard, 65536)):
                self.seen += data
        os.close(self.keyboard)
        return self.process.wait(60)


@pytest.fixture
def staging(tmp_path):
    terminal = Terminal(tmp_path, "policy", "add", "deny", "bash")
    terminal.wait_for(b"ctrl+c stops")
    return terminal


def test_progress_is_erased_before_the_output(staging):
    os.close(staging.gate)
    assert staging.finish() == 0
    progress, _, output = staging.seen.rpartition(ERASE)
    # Each line that it moved down, it moved up again.
    assert progress.count(b"\n") == progress.count(b"\x1b[1A")
    assert b"STRICTER" in output and b"ctrl+c" not in output


def test_progress_leaves_a_question_alone(tmp_path):
    team = tmp_path / "team.armor-policy.json"
    team.write_text('{"rules": [{"id": "a", "action": "allow", "tool": "bash"}]}')
    asking = Terminal(tmp_path, "shared", "add", str(team))
    asking.wait_for(b"ctrl+c stops")
    os.close(asking.gate)
    asking.wait_for(b"[y/N] ")
    # Python misses a signal that comes just as it starts to read, and a person would press again.
    while not select.select([asking.keyboard], [], [], 0.5)[0]:
        os.write(asking.keyboard, b"\x03")
    assert asking.finish() == 130
    output = asking.seen.rpartition(ERASE)[2]
    assert b"ctrl+c" not in output and output.endswith(b"\n")
    assert not list(tmp_path.rglob("*trust*"))


def test_ctrl_c_says_that_the_proposal_is_staged(staging, tmp_path):
    while not (tmp_path / "reviewing").exists():
        staging.seen = b""
        staging.wait_for(b"ctrl+c stops")
    os.write(staging.keyboard, b"\x03")
    assert staging.finish() == 130
    os.close(staging.gate)
    # The terminal echoes the key whenever it gets to it.
    assert (
        staging.seen.replace(b"^C", b"")
        .rpartition(ERASE)[2]
        .startswith(b"armor: Stopped. The proposal is staged")
    )
    assert b"Traceback" not in staging.seen and not list(tmp_path.rglob("*.tmp"))


@pytest.fixture
def usual_ctrl_c():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_in_a_finaliser_is_not_lost(paths, usual_ctrl_c, capsys):
    class Lock:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt), saying_what_stands(paths):
        (paths.folder / "policy-pending.json").write_text("{}")
        Lock()
        for _ in range(6000):
            time.sleep(0.01)
    assert capsys.readouterr().err.startswith("armor: Stopped. The proposal is staged")


def test_a_discarded_proposal_is_not_called_staged(paths, usual_ctrl_c, capsys):
    (slot := paths.folder / "policy-pending.json").write_text("{}")
    with pytest.raises(KeyboardInterrupt), saying_what_stands(paths):
        slot.write_text("null")
        signal.raise_signal(signal.SIGINT)
    assert "the proposal is discarded" in capsys.readouterr().err


def test_files_that_belong_together_take_a_second_ctrl_c(usual_ctrl_c):
    finish_first()
    signal.raise_signal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
