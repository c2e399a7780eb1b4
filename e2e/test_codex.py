"""The real Codex CLI, with our hook installed, against a scripted model on loopback. Run by `make test-codex`."""

import json
import os
import shlex
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from armor_tui.agents.codex import importer as codex_rules
from tests.agents.hooking import held_ids
from tests.agents.test_importers import RULES, rule_that_decides
from tests.agents.test_install import enforcing, trust_every_hook
from tests.conftest import home, paths  # noqa: F401 - fixtures
from tests.support import armor, command_rule, write_rules

CODEX = os.environ["ARMOR_TEST_CODEX"]
COMMANDS = ("touch allowed", "echo hello && touch denied", "touch held")
CONFIG = """\
model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
[analytics]
enabled = false
[features]
plugins = false
[model_providers.mock]
name = "mock"
wire_api = "responses"
base_url = "http://127.0.0.1:{port}/v1"
"""


class ScriptedModel(BaseHTTPRequestHandler):
    def do_POST(self):
        requests = self.server.requests
        requests.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}
        if len(requests) <= len(COMMANDS):
            arguments = json.dumps({"cmd": COMMANDS[len(requests) - 1]})
            item = {
                "type": "function_call",
                "name": "exec_command",
                "call_id": f"call_{len(requests)}",
                "arguments": arguments,
            }
        response = {"response": {"id": f"response_{len(requests)}"}}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, data in (
            ("created", response),
            ("output_item.done", {"item": item}),
            ("completed", response),
        ):
            self.wfile.write(
                f"event: response.{name}\ndata: {json.dumps({'type': f'response.{name}', **data})}\n\n".encode()
            )


@pytest.fixture
def model():
    with HTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_codex_runs_is_blocked_and_waits(home, paths, model):  # noqa: F811
    write_rules(
        paths,
        command_rule("no-denied", "deny", "equals", "touch denied"),
        command_rule("ask", "hold", "equals", "touch held"),
    )
    (home / ".codex" / "config.toml").write_text(CONFIG.format(port=model.server_port))
    assert armor("install", "codex", terminal=True).returncode == 0
    hooks = home / ".codex" / "hooks.json"
    hooks.write_text(hooks.read_text().replace("hook codex", "hook codex --wait 90"))
    assert enforcing() == "nothing"
    trust_every_hook(home)
    assert enforcing() == "hook"
    (app := home / "app").mkdir()

    # Codex's own sandbox is off, so that only the hook can be what stops a command.
    command = [CODEX, "exec", "--skip-git-repo-check", "-s", "danger-full-access", "run the scripted calls"]
    environment = {"HOME": str(home), "CODEX_HOME": str(home / ".codex"), "PATH": os.environ["PATH"]}
    with subprocess.Popen(command, cwd=app, env=environment, stdin=subprocess.DEVNULL) as codex:
        try:
            held = held_ids()["touch held"]
            assert [file.name for file in app.iterdir()] == ["allowed"]
            assert armor("approve", held, terminal=True).returncode == 0
            assert codex.wait(60) == 0
        finally:
            codex.terminate()

    assert sorted(file.name for file in app.iterdir()) == ["allowed", "held"]
    assert "no-denied" in model.requests[-1]


@pytest.mark.parametrize(
    "line",
    [
        "git status",
        "git statuses",
        "git log -1",
        "git push",
        "git push -f x",
        "git push x -f",
        "a.b 'two words'",
        "a.b two words",
        "ls",
    ],
)
def test_an_import_agrees_with_execpolicy(home, line):  # noqa: F811
    (home / "a.rules").write_text(RULES)
    checked = subprocess.run(
        [CODEX, "execpolicy", "check", "--rules", "a.rules", "--", *shlex.split(line)],
        capture_output=True,
        check=True,
    )
    theirs = {"allow": "allow", "prompt": "hold", "forbidden": "deny", None: None}[
        json.loads(checked.stdout).get("decision")
    ]
    assert rule_that_decides(codex_rules.read(RULES), line) == theirs
