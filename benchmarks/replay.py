"""`armor replay` on a Codex log in which one call in five is new, under 100 rules."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import ARMOR, Ratio, shell_lines, write_policy

# A child's peak memory starts at its parent's, so the parent must be a small process and not this one.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def write_log(path: Path, calls: int) -> None:
    usual = shell_lines(1000, 100)
    with path.open("w") as file:
        print(json.dumps({"type": "session_meta", "payload": {"id": "bench", "cwd": "/srv/app"}}), file=file)
        for at in range(calls):
            arguments = json.dumps({"cmd": usual[at % 1000] + f" run{at}" * (at % 5 == 0)})
            call = {
                "type": "function_call",
                "name": "exec_command",
                "call_id": f"call_{at}",
                "arguments": arguments,
            }
            print(json.dumps({"type": "response_item", "payload": call}), file=file)


def _seconds_and_megabytes(calls: int) -> tuple[float, float]:
    write_log(log := Path.home() / "rollout.jsonl", calls)
    command = [ARMOR, "replay", str(log), "--json", "--policy", str(write_policy(100))]
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", _LAUNCHER, *command], capture_output=True, check=True)
    assert json.loads(done.stdout)["calls"] == calls
    return time.perf_counter() - started, int(done.stderr) / (2**20 if sys.platform == "darwin" else 2**10)


def measure() -> Iterator[Ratio]:
    large, small = _seconds_and_megabytes(1_000_000), _seconds_and_megabytes(100_000)
    yield Ratio("Replay time: 1,000,000 calls / 100,000", large[0], small[0], 11, "s")
    yield Ratio("Replay memory: 1,000,000 calls / 100,000", large[1], small[1], 1.5, "MiB")
