"""A call that runs code under Claude Code: the hook, and then the shell wrapper that starts it in its sandbox."""

import json
import os
import pty
import resource
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import realistic
from benchmarks.common import ARMOR, Ratio
from benchmarks.looking import large_project

_TRIES, _LINE = 41, "./nothing.sh"


def _cpu_milliseconds(command: list[str], payload: bytes = b"", **options) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, input=payload, capture_output=True, check=True, **options)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


def _installed() -> tuple[list[str], dict[str, str]]:
    """The hook's command and the settings' variables, as a person's install leaves them."""
    policy = realistic.write_rules("coding", realistic.coding())
    _, terminal = pty.openpty()
    install = [ARMOR, "install", "claude", "--skip-prompts", "--policy", str(policy)]
    subprocess.run(install, stdin=terminal, capture_output=True, check=True)
    settings = json.loads((Path.home() / ".claude/settings.json").read_text())
    return shlex.split(settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]), settings.get("env", {})


def _medians(project: Path, hook: list[str], variables: dict[str, str]) -> tuple[float, ...]:
    """The call with its sandbox, what that adds to the same call just after it, and a bare Python."""
    (script := project / "nothing.sh").write_text("#!/bin/sh\n")
    script.chmod(0o755)
    transcript, tries = Path.home() / f"{project.name}.jsonl", []
    options = {
        "cwd": project,
        "env": os.environ | variables | {"CLAUDE_CODE_SESSION_ID": project.name, "SHELL": "/bin/bash"},
    }
    shell_line = f"true && eval '{_LINE}' < /dev/null && pwd -P >| /dev/null"
    without = ["--no-sandbox" if word == "--sandbox" else word for word in hook]
    for at in range(_TRIES):
        event = {
            "hook_event_name": "PreToolUse",
            "session_id": project.name,
            "cwd": str(project),
            "permission_mode": "default",
        }
        event |= {
            "transcript_path": str(transcript),
            "tool_name": "Bash",
            "tool_use_id": f"{project.name}{at}",
        }
        payload = json.dumps(event | {"tool_input": {"command": _LINE}}).encode()
        bound = _cpu_milliseconds(hook, payload, **options)
        bound += _cpu_milliseconds([variables["CLAUDE_CODE_SHELL_PREFIX"], shell_line], **options)
        with transcript.open("a") as file:
            result = {"type": "tool_result", "tool_use_id": event["tool_use_id"]}
            print(json.dumps({"message": {"content": [result]}}), file=file)
        bare = _cpu_milliseconds(without, payload, **options) + _cpu_milliseconds(
            ["bash", "-c", shell_line], **options
        )
        tries.append((bound, bound - bare, _cpu_milliseconds([sys.executable, "-c", "pass"])))
    return tuple(map(median, zip(*tries, strict=True)))


def measure() -> Iterator[Ratio]:
    hook, variables = _installed()
    if "--sandbox" not in hook:
        print("The sandbox is not measured, since its self-test fails here. `armor doctor` says why.")
        return
    (small := Path.home() / "small").mkdir()
    (small / ".env").write_text("API_KEY=made-up\n")
    subprocess.run(["git", "init", "-q", small], check=True)
    _, added, python = _medians(small, hook, variables)
    yield Ratio("Sandbox: what it adds in a small project / python -c pass", added, python, 3)
    bound, _, python = _medians(large_project(), hook, variables)
    yield Ratio("Sandbox: judging and starting, large project / python -c pass", bound, python, 12)
