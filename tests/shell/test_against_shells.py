"""The reader, held to the real shells. ARMOR_LINES and ARMOR_SEED set a longer or another round."""

import os
import shutil
import subprocess

import pytest

from armor_tui.shell.builtins import BUILTINS
from armor_tui.shell.reader import read_line
from armor_tui.shell.syntax import RESERVED_WORDS
from armor_tui.shell.wrappers import PREFIXES, program_name
from tests.shell.lines import Lines, make_stubs, stubs_run

ROUND, SEED = int(os.environ.get("ARMOR_LINES", "1500")), os.environ.get("ARMOR_SEED", "1")


@pytest.fixture(params=["bash", "zsh"])
def shell(request):
    return shutil.which(request.param) or pytest.skip(f"{request.param} is not installed")


def test_every_program_that_runs_was_read(shell, tmp_path):
    (stubs := tmp_path / "stubs").mkdir()
    make_stubs(stubs)
    lines, missed, ran_something = Lines(SEED), [], 0
    for line in (lines.line() for _ in range(ROUND)):
        commands = read_line(line).commands
        if commands and not any(command.unreadable for command in commands):
            ran = stubs_run(shell, line, stubs)
            ran_something += bool(ran)
            if ran - {program_name(command.words[0]) for command in commands if command.words}:
                missed.append(line)
    assert missed == []
    assert ran_something > ROUND / 20


def test_no_builtin_passes_for_a_program(shell):
    listing = "compgen -b -k" if shell.endswith("bash") else "print -l ${(k)builtins} ${(k)reswords}"
    names = subprocess.run([shell, "-c", listing], capture_output=True, text=True, check=True).stdout.split()
    assert set(names) - BUILTINS - RESERVED_WORDS - set(PREFIXES) <= {"-"}
