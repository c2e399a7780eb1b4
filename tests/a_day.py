"""A day of calls from three agents, made through the real hook."""

import io
import json
import sys
from contextlib import redirect_stdout
from itertools import count
from unittest.mock import patch

from armor_tui.agents.dialects import DIALECTS
from armor_tui.hook.main import main

_IDS = count()
_ACCEPTED = {"decision": "accept", "source": "user_temporary"}
_REJECTED = {"decision": "reject", "source": "user_reject"}


def call(home, what, agent="claude", session="s-app", project="app", approves=None):
    """`what` is a line, or a tool and its input. `approves` is the person's answer at Claude Code's prompt."""
    tool, fields = ("Bash", {"command": what}) if isinstance(what, str) else what
    transcript, call_id = home / f".claude/projects/{project}/{session}.jsonl", f"toolu_{next(_IDS)}"
    payload = {"hook_event_name": "PreToolUse", "session_id": session, "cwd": str(home / project)}
    payload |= {"tool_name": tool, "tool_input": fields, "tool_use_id": call_id}
    payload |= {"transcript_path": str(transcript), "permission_mode": "default"}
    with (
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(payload).encode()))),
        redirect_stdout(io.StringIO()) as said,
    ):
        main(DIALECTS[agent], ["--wait=0"])
    if agent == "claude":
        transcript.parent.mkdir(parents=True, exist_ok=True)
        result = {"message": {"content": [{"type": "tool_result", "tool_use_id": call_id}]}}
        with transcript.open("a") as file:
            if approves is not None:
                print(
                    json.dumps(result | {"permissionDecision": _ACCEPTED if approves else _REJECTED}),
                    file=file,
                )
    return said.getvalue()


def a_day(home):
    for line in ("git status", "cat README.md"):
        call(home, line, session="s-blog", project="leaky")
    for line in ("git log -3", "kubectl get pods", "kubectl --context prod-eu delete pod web"):
        call(home, line, "codex", "s-infra", "plain")
    call(home, "cat .env")
    call(home, ("Write", {"file_path": str(home / "app/dump.py"), "content": "print(1)"}))
    call(home, "python dump.py")
    call(home, "sed -i s/a/b/ src/app.py src/util.py docs/a.md")
    call(home, "npm install left-pad", approves=True)
    call(home, "npm test")
    call(home, "git add -A && git commit -m wip")
    call(home, "git push origin HEAD:feat/cart", approves=True)
    call(home, "git push", approves=False)
