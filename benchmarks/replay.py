"""`armor replay` on a Codex log in which one call in five is new, under 100 rules."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import ARMOR, Ratio, shell_lines, write_policy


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
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert json.load(process.stdout)["calls"] == calls
        usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def measure() -> Iterator[Ratio]:
    large, small = _seconds_and_megabytes(1_000_000), _seconds_and_megabytes(100_000)
    yield Ratio("Replay time: 1,000,000 calls / 100,000", large[0], small[0], 11, "s")
    yield Ratio("Replay memory: 1,000,000 calls / 100,000", large[1], small[1], 1.5, "MiB")
