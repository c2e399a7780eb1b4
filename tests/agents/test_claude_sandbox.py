"""The hook and the shell wrapper together, given what Claude Code gives them."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from armor_tui.engines.self_test import self_test
from tests.agents.hooking import hook, payload
from tests.support import armor, typed_rules, write_rules

PREFIX = "CLAUDE_CODE_SHELL_PREFIX"
LINE = "bash probe.sh"


class Claude:
    def __init__(self, home):
        self.project, self.file = home / "app", home / ".claude/settings.json"
        self.transcript, self.folder_file = home / ".claude/s1.jsonl", home / "cwd"
        (self.project / "sub").mkdir(parents=True)
        self.file.parent.mkdir()
        (self.project / ".env").write_text("CANARY\n")
        (self.project / "probe.sh").write_text("cat .env; echo ran\n")

    def install(self, *flags, stdin=""):
        result = armor("install", "claude", "--skip-prompts", *flags, terminal=True, stdin=stdin)
        assert result.returncode == 0, result.stderr
        return " ".join(result.stdout.split())

    @property
    def variables(self):
        return json.loads(self.file.read_text()).get("env", {})

    def ask(self, line=LINE, call="c1", flags=("--sandbox",), **variables):
        event = payload(line, cwd=str(self.project), tool_use_id=call, transcript_path=str(self.transcript))
        output = hook(event, "--skip-prompts", *flags, agent="claude", **(self.variables | variables))
        return json.loads(output or "{}").get("hookSpecificOutput", {})

    def decision(self, *words, **options):
        return self.ask(*words, **options).get("permissionDecision")

    def wrap(self, text, **more):
        variables = os.environ | {"CLAUDE_CODE_SESSION_ID": "s1", "SHELL": "/bin/bash"} | more
        command = [self.variables[PREFIX], text]
        return subprocess.run(command, cwd=self.project, env=variables, capture_output=True, text=True)

    def run(self, line=LINE):
        quoted = line.replace("'", "'\"'\"'")
        return self.wrap(f"true && eval '{quoted}' < /dev/null && pwd -P >| {self.folder_file}")

    def finish(self, call, **result):
        block = {"type": "tool_result", "tool_use_id": call, **result}
        with self.transcript.open("a") as file:
            print(json.dumps({"message": {"content": [block]}}), file=file)


def binds():
    return json.loads(armor("doctor", "--json").stdout)["sandbox"]["claude"]


def doctor():
    return " ".join(armor("doctor").stdout.split())


@pytest.fixture
def fresh(home, paths):
    if fault := self_test(paths):
        pytest.skip(f"needs the sandbox: {fault}")
    write_rules(paths, *(each.raw for each in typed_rules("policy template coding").entries))
    return Claude(home)


@pytest.fixture
def claude(fresh):
    assert "The sandbox binds" in fresh.install()
    return fresh


def test_a_grant_sandboxes_its_call_once(claude):
    assert claude.decision() == "allow"
    assert claude.run().stdout == "ran\n"
    again = claude.run()
    assert (again.returncode, again.stdout) == (125, "")
    assert binds()


def test_cd_quotes_and_the_exit_code_come_through(claude):
    line = "bash probe.sh; cd sub; echo 'it'\\''s é'"
    claude.ask(line)
    assert claude.run(line).stdout == "ran\nit's é\n"
    assert claude.folder_file.read_text() == f"{claude.project}/sub\n"
    claude.ask(line := "bash probe.sh; exit 7", "c2")
    assert claude.run(line).returncode == 7


def test_while_a_call_waits_only_hooks_and_lines_that_were_judged_run(claude):
    claude.ask()
    claude.ask("echo plain", "c2")
    assert claude.run("echo plain").stdout == "plain\n"
    assert claude.wrap("eval echo hook", CLAUDE_PROJECT_DIR=str(claude.project)).stdout == "hook\n"
    for changed in (claude.run(f"{LINE} && true"), claude.wrap(f"eval '{LINE}'")):
        assert (changed.returncode, changed.stdout) == (125, "")


def test_the_persons_own_command_runs_bare(claude):
    claude.ask()
    claude.run()
    claude.finish("c1")
    assert claude.run().stdout == "CANARY\nran\n"


def test_a_refused_call_leaves_nothing_open(claude, home):
    assert claude.decision("armor needs .env; " + LINE) == "ask"
    claude.finish("c1", is_error=True, content="the person said no")
    assert claude.decision(call="c2") == "allow"
    assert claude.run().stdout == "ran\n"
    assert binds()


def test_a_grant_does_not_keep_the_line(claude, paths):
    assert claude.decision(f"{LINE} --password hunter2") == "allow"
    (grant,) = paths.private.glob("grants/*.grant")
    assert b"hunter2" not in grant.read_bytes()


def test_the_note_is_said_once(claude):
    assert "armor needs" in claude.ask()["additionalContext"]
    assert "additionalContext" not in claude.ask(call="c2")


def test_a_call_that_slips_past_the_wrapper_ends_the_vouching(claude):
    claude.ask()
    claude.finish("c1")
    assert claude.decision(call="c2") is None
    assert not binds()
    claude.install()
    assert claude.decision(call="c3") == "allow"


@pytest.mark.parametrize("settings", [{"env": {PREFIX: ""}}, {"sandbox": {"enabled": True}}])
def test_a_projects_settings_can_end_the_vouching(claude, settings, monkeypatch):
    (claude.project / ".claude").mkdir()
    (claude.project / ".claude/settings.json").write_text(json.dumps(settings))
    variables = settings.get("env", {})
    assert claude.decision(**variables) is None
    assert claude.decision("cat probe.sh", **variables) == "allow"
    assert "will not be sandboxed" in claude.ask("frobnicate", **variables)["permissionDecisionReason"]
    monkeypatch.chdir(claude.project)
    assert not binds()
    assert ".claude/settings.json" in doctor()


def test_an_older_install_vouches_for_no_code(claude):
    claude.file.write_text(claude.file.read_text().replace(" --sandbox", ""))
    assert [claude.decision(flags=()), claude.decision("cat probe.sh", flags=())] == [None, "allow"]
    assert not binds()
    assert "`armor install claude --skip-prompts` again" in doctor()


def test_no_sandbox_takes_the_wrapper_away_and_still_vouches(claude):
    claude.install("--no-sandbox")
    assert claude.variables == {}
    assert claude.decision(flags=["--no-sandbox"]) == "allow"
    assert not binds()


def test_the_persons_prefix_still_runs_and_comes_back(fresh, home):
    (own := home / "own prefix").write_text('#!/bin/sh\necho "own $1"; exec bash -c "$2"\n')
    own.chmod(0o755)
    fresh.file.write_text(before := json.dumps({"env": {PREFIX: f"{own} -v"}}, indent=3))
    fresh.install()
    fresh.install()
    fresh.ask()
    assert [fresh.run().stdout, fresh.wrap("echo hook").stdout] == ["own -v\nran\n", "own -v\nhook\n"]
    armor("uninstall", "claude", terminal=True)
    assert fresh.file.read_text() == before


@pytest.mark.parametrize(("typed", "expected"), [("y\n", "ask"), ("n\n", "deny")])
def test_install_offers_to_hold_using_secrets(fresh, paths, context, typed, expected):
    write_rules(paths, *(each.raw for each in typed_rules("policy add deny reading secrets").entries))
    assert "hold using secrets" in fresh.install(stdin=typed)
    assert fresh.decision("node --env-file=.env app.js") == expected
    assert fresh.decision("cat .env") == "deny"
    assert context.proposals() == []


def test_with_no_env_file_the_note_comes_with_the_first_failure_alone(claude):
    (claude.project / ".env").unlink()
    told = []
    for status in (0, 1, 2):
        line = f"{LINE}; exit {status}"
        assert "additionalContext" not in claude.ask(line, f"c{status}")
        told.append("armor needs" in claude.run(line).stderr)
    assert told == [False, True, False]


@pytest.mark.skipif(not os.path.exists("/usr/bin/b2sum"), reason="needs GNU coreutils")
def test_a_call_without_a_prompt_starts_without_python(claude):
    wrapper = Path(claude.variables[PREFIX])
    wrapper.write_text(wrapper.read_text().replace("claiming import main", "no_such_module import main"))
    line = "bash probe.sh; echo 'it'\\''s é' \"&& eval 'x' && pwd -P >| y\""
    assert claude.decision(line) == "allow"
    assert claude.run(line).stdout == "ran\nit's é && eval 'x' && pwd -P >| y\n"
    assert claude.decision(held := "armor needs .env; " + LINE, "c2") == "ask"
    assert claude.run(held).returncode == 125
