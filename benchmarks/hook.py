"""The hook as an agent starts it, for a chained shell call that is allowed and logged."""

import json
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from statistics import median

from benchmarks.common import ARMOR, Ratio, write_policy

_PAYLOAD = {
    "hook_event_name": "PreToolUse",
    "session_id": "bench",
    "cwd": "/srv/app",
    "tool_name": "Bash",
    "tool_input": {"command": "prog90x deploy src && prog96x list | prog86x test"},
}


def _milliseconds(command: list[str]) -> float:
    started = time.perf_counter()
    answer = subprocess.run(command, input=json.dumps(_PAYLOAD).encode(), capture_output=True, check=True)
    assert not answer.stdout, answer.stdout
    return (time.perf_counter() - started) * 1000


def measure() -> Iterator[Ratio]:
    hooks = [[ARMOR, "hook", "codex", "--policy", str(write_policy(100, versions))] for versions in (0, 1000)]
    commands = [[sys.executable, "-c", "pass"], *hooks]
    times: list[list[float]] = [[], [], []]
    # In a shuffled order, so that none of them always runs in the wake of another.
    for at in random.Random(1).sample(range(3), 180, counts=[60] * 3):
        times[at].append(_milliseconds(commands[at]))
    python, plain, with_history = map(median, times)
    yield Ratio("The hook: 100 rules / python -c pass", plain, python, 8)
    yield Ratio("The hook: 1,000 versions of history / none", with_history, plain, 1.2)
