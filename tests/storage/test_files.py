import subprocess
import sys

from armor_tui.storage.files import write_atomically

_KILLED = (
    "import os, pathlib, sys; from armor_tui.storage.files import write_atomically;"
    "write_atomically(pathlib.Path(sys.argv[1]), b'{}', last_check=lambda: os.kill(os.getpid(), 9))"
)


def test_the_next_write_removes_what_a_killed_one_left(paths):
    subprocess.run([sys.executable, "-c", _KILLED, paths.policy], check=False)
    assert len(list(paths.folder.glob(".policy.json.*.tmp"))) == 1
    foreign = paths.folder / ".notes.0123456789ab.tmp"
    foreign.write_text("x")
    write_atomically(paths.folder / "policy-pending.json", b"null")
    assert {file.name for file in paths.folder.iterdir()} == {foreign.name, "policy-pending.json"}


def test_a_write_in_progress_is_left_alone(paths):
    write_atomically(paths.policy, b"last", last_check=lambda: write_atomically(paths.policy, b"first"))
    assert paths.policy.read_bytes() == b"last"
