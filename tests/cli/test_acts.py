import json

import pytest

import armor_tui
from armor_tui.agents.logs import read_logs
from armor_tui.base import js
from armor_tui.policy.call import Scope, shell_call
from armor_tui.policy.language.typed_call import call_text, read_call
from armor_tui.storage.calls import held_calls
from armor_tui.storage.calls.activity import log_decision, log_files
from armor_tui.storage.calls.decided import ActivityLog
from armor_tui.storage.paths import config_folder
from tests.support import CASES, armor, rule, write_rules

RULES = (
    rule("sql", "deny", "@write", params={"in": ["migrations"]}),
    rule("edit", "allow", "@write", params={"in": ["project"]}),
    rule("plain", "allow", "@harmless"),
    rule("rest", "hold", "*"),
)


def test_json_lists_each_act(paths):
    write_rules(paths, *RULES)
    result = json.loads(
        armor("test", "touch a ../migrations/b", "--cwd", "/srv/app/x", "--root", "/srv/app", "--json").stdout
    )
    assert {act.pop(key) for act in result["acts"] for key in ("source", "on")} == {None}
    assert result["acts"] == [
        {
            "does": "write",
            "in": "project",
            "part": None,
            "target": "/srv/app/x/a",
            "decision": "allow",
            "rule": "edit",
        },
        {
            "does": "write",
            "in": "project",
            "part": None,
            "target": "/srv/app/migrations/b",
            "decision": "deny",
            "rule": "sql",
        },
    ]


def test_the_trace_has_a_line_for_each_act_and_says_why_not(paths):
    write_rules(paths, *RULES)
    trace = armor("test", "touch a && git frobnicate", "--root", "/srv/app").stdout
    assert "ALLOW writing in the project: a · touch a #2 writing in project" in " ".join(trace.split())
    assert "frobnicate` is not in the catalogue" in trace
    assert (
        "another place (system) · deny writing in migrations"
        in armor("test", "--all", "touch /etc/a", "--root", "/srv/app").stdout
    )


@pytest.mark.parametrize(("root", "decision"), [("/srv", "allow"), ("/srv/app", "hold")])
def test_a_root_is_named_in_every_way(paths, root, decision):
    write_rules(paths, *RULES)
    call = {"tool": "Edit", "input": {"file_path": "/srv/a"}, "cwd": "/srv/app", "root": root}
    assert (
        json.loads(armor("test", "--calls", "-", "--json", stdin=json.dumps(call)).stdout)["decision"]
        == decision
    )
    assert armor_tui.judge(armor_tui.load_policy(), **call).decision == decision
    assert read_call(f"@cwd=/srv/app @root={root} Edit /srv/a").to_json() == call


def test_a_call_in_the_home_folder_is_told_that_it_has_no_project(paths):
    write_rules(paths, *RULES)
    assert "There is no project" in armor("test", "touch a").stdout
    assert "There is no project" not in armor("test", "touch a", "--cwd", "app").stdout


def test_a_judgement_is_made_as_before():
    assert armor_tui.Judgement("allow", None, [], "why").acts == []


@pytest.mark.parametrize(
    ("typed", "tool"),
    [("patch a/b.sql", "apply_patch"), ("edit a", "edit"), ("patch -p1", "Bash"), ("patch a b.diff", "Bash")],
)
def test_a_typed_call_reads_back(typed, tool):
    call = read_call(typed)
    assert (call.tool, call_text(call).removeprefix("bash ")) == (tool, typed)


def test_logged_and_held_calls_keep_their_project(paths):
    call = shell_call("ls", Scope(cwd="/etc", session_folder="/srv/app/api", root="/srv/app"))
    log_decision(paths, call, "hold")
    held_calls.ask(paths, held_calls.key_of(call), call, "why")
    log = ActivityLog(paths)
    log.catch_up()
    (replayed, _), *_ = read_logs([log_files(paths)[-1]]).each()
    assert [log.made[0].call, held_calls.waiting(paths)[0].call, replayed] == [call] * 3


def test_an_approval_from_the_first_release_still_fits():
    key = js.fingerprint(["bash", {"command": "ls"}, [None, None, "T", "/a", None]])
    assert held_calls.key_of(shell_call("ls", Scope(ticket="T", cwd="/a", session_folder="/b"))) == key


def test_replay_takes_the_project_from_where_a_session_began(home):
    use = {"type": "tool_use", "name": "Bash", "input": {"command": "ls"}}
    lines = {
        "main": [
            {"cwd": "/srv/app", "message": {"content": "hello"}},
            {"cwd": "/etc", "message": {"content": [use]}},
        ],
        "subagent": [{"cwd": "/opt", "message": {"content": [use]}}],
    }
    for name, each in lines.items():
        (home / name).write_text("".join(json.dumps(line | {"sessionId": "s"}) + "\n" for line in each))
    logs = [home / "main", home / "subagent", CASES / "logs" / "rollout-codex-0.177.jsonl"]
    assert {call.scope.cwd: call.scope.session_folder for call, _ in read_logs(logs).each()} == {
        "/etc": "/srv/app",
        "/opt": "/srv/app",
        "/home/dev/app": "/home/dev/app",
        "/home/dev/app/sub": "/home/dev/app",
    }


def test_the_catalogue_lists_families_and_entries():
    assert "git" in json.loads(armor("catalogue", "--json").stdout)["families"]["git"]
    shown = armor("catalogue", "git", "push").stdout
    assert ("sending to service" in shown, "git log" in shown) == (True, False)


@pytest.mark.parametrize(("words", "meant"), [("kubeclt", "kubectl"), ("git psuh", "push")])
def test_the_catalogue_corrects_a_near_miss(words, meant):
    result = armor("catalogue", *words.split())
    assert (result.returncode, f"Did you mean {meant}?" in result.stderr) == (2, True)


def test_the_catalogue_marks_a_users_entries():
    (folder := config_folder() / "catalogue").mkdir(parents=True)
    (folder / "mine.toml").write_text('["frob list"]\ndoes = "read here"\nwith."-o=" = "write"\n')
    shown = armor("catalogue", "frob").stdout
    for part in ("frob list (yours)", "reading in its folder", "-o=: a path that it writes"):
        assert part in shown
    assert json.loads(armor("catalogue", "--json").stdout)["own"] == ["frob"]
    (folder / "mine.toml").write_text('[frob]\ndoes = "raed here"\n')
    result = armor("catalogue")
    assert (result.returncode, "mine.toml" in result.stderr) == (2, True)


@pytest.mark.parametrize("words", [("test", "cat notes.md"), ("check",), ("access",), ("doctor",)])
def test_a_command_works_in_a_folder_that_was_deleted(home, paths, monkeypatch, words):
    write_rules(paths, rule("rest", "hold", "*"))
    (gone := home / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    result = armor(*words)
    assert (result.returncode, result.stderr) == (0, "")
