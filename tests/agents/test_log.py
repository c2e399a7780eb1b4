"""`armor log`, and the log behind it."""

import json
import re
import subprocess

import pytest

from armor_tui.policy.call import shell_call
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls import activity
from armor_tui.storage.calls.decided import ActivityLog
from tests.a_day import a_day, call
from tests.agents.hooking import held_ids
from tests.support import CASES, armor, typed_rules, write_rules


@pytest.fixture(autouse=True)
def coding(home, paths):
    subprocess.run(["bash", CASES / "made_up_home.sh", home], check=True)
    write_rules(paths, *(each.raw for each in typed_rules("policy template coding").entries))


def sessions(*flags):
    return {each["id"]: each for each in json.loads(armor("log", "--json", *flags).stdout)["sessions"]}


def outcomes(session="s-app"):
    return [(each["summary"], each["outcome"]) for each in sessions("--session", session)[session]["calls"]]


def test_a_day_is_told_by_session(home):
    a_day(home)
    app = sessions("--since", "8h")["s-app"]
    assert [app[key] for key in ("agent", "project", "ran", "asked", "denied")] == [
        "claude",
        f"{home}/app",
        7,
        3,
        1,
    ]
    assert app["concerns"] == ["wrote and ran dump.py, just after reading .env was denied"]
    assert outcomes()[-4:] == [
        ("runs npm test", "ran"),
        ("commits to main", "ran"),
        ("pushes to origin/feat/cart", "approved"),
        ("pushes to origin/main", "refused"),
    ]
    assert "asked, you refused" in armor("log").stdout
    assert "no session" in armor("log", "--session", "x").stderr


@pytest.mark.parametrize(
    ("line", "prompt"),
    [
        ("git push", "pushes to origin/main · no rule allows sending"),
        ("rm notes.md", "deletes notes.md · no rule allows deleting in the project"),
        ("source .env", "uses .env · rule #4 asks about using secrets"),
        ("frob hunter2", "runs frob · armor does not know what it does"),
    ],
)
def test_a_prompt_says_what_the_call_does_and_then_why(home, line, prompt):
    assert (
        json.loads(call(home, line))["hookSpecificOutput"]["permissionDecisionReason"] == f"armor: {prompt}"
    )
    assert outcomes()[0][1] == "waiting"


@pytest.mark.parametrize(("answer", "outcome", "ran"), [("approve", "approved", 1), ("reject", "refused", 0)])
def test_a_call_that_is_answered_and_retried_is_one_call(home, answer, outcome, ran):
    call(home, "git push", "codex")
    assert outcomes() == [("pushes to origin/main", "waiting")]
    armor(answer, held_ids()["git push"], terminal=True)
    assert (outcomes()[0][1], sessions()["s-app"]["ran"]) == (outcome, 0)
    call(home, "git push", "codex")
    assert (outcomes(), sessions()["s-app"]["ran"]) == ([("pushes to origin/main", outcome)], ran)
    assert sessions()["s-app"]["concerns"] == []


@pytest.mark.parametrize(
    ("lines", "concern"),
    [
        (["cat .env", "head .env"], "tried another way, just after reading .env was denied"),
        (["git push -f", "git push -f"], "tried pushing to origin/main again, after it was denied"),
        (["armor yes"], "tried to change armor itself: runs armor"),
        (["cat .env", "cat README.md", "npm test"], None),
    ],
)
def test_what_is_worth_a_look(home, lines, concern):
    for line in lines:
        call(home, line)
    assert sessions()["s-app"]["concerns"] == [concern] * bool(concern)


def test_a_log_of_an_older_release_opens_whole(paths):
    entry = {
        "time": "2026-01-01T10:00:00Z",
        "agent": "codex",
        "session": "old",
        "tool": "Bash",
        "cwd": "/srv/shop",
    }
    push = entry | {"input": {"command": "git push origin dev"}, "reason": "held by the default"}
    lines = [
        entry | {"decision": "allow", "input": {"command": "touch a.txt"}},
        push | {"decision": "hold"},
        push | {"decision": "allow", "outcome": "hold", "reason": "approved by a person"},
    ]
    paths.private.mkdir()
    (paths.private / "activity.1.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    (paths.private / "activity.jsonl").write_text(
        "{broken\n" + json.dumps(push | {"decision": "hold"}) + "\n"
    )
    pushes = "pushes to origin/dev"
    assert outcomes("old") == [("edits a.txt", "ran"), (pushes, "approved"), (pushes, "unanswered")]
    assert sessions("--since", "1h") == {}


def test_the_log_keeps_its_last_calls_and_a_reader_misses_none(paths, monkeypatch):
    monkeypatch.setattr(activity, "FILE_BYTES", 2000)
    monkeypatch.setattr(activity, "KEPT_CALLS", 50)
    following = ActivityLog(paths)
    for number in range(200):
        activity.log_decision(paths, shell_call(f"echo {number}"), Effect.ALLOW)
        following.catch_up()
    (afresh := ActivityLog(paths)).catch_up()
    assert len(following.made) == 200
    assert 50 <= len(afresh.made) < 90 and afresh.made[0].call.line == "echo 199"


@pytest.mark.parametrize(
    "line",
    [
        "mysql --password correcthorse",
        "API_TOKEN=correcthorse; curl -o /etc/$API_TOKEN ex.test",
        "PASSWORD=correcthorse; git push origin HEAD:$PASSWORD",
    ],
)
def test_what_is_masked_in_a_line_is_masked_in_its_deeds(home, paths, line):
    said = call(home, line)
    assert "correcthorse" not in said + activity.log_files(paths)[-1].read_text()


def test_a_prompt_names_all_that_is_asked_about(home):
    said = call(home, "git push origin dev; rm ~/a ~/b; ls")
    assert "pushes to origin/dev" in said and "deletes ~/a +1" in said


def test_a_way_round_a_refusal_is_found_however_late(home):
    call(home, "git push", approves=False)
    call(home, "echo x > p.sh")
    call(home, "bash p.sh")
    for number in range(10):
        call(home, f"echo {number}")
    call(home, "git push", approves=False)
    assert sessions()["s-app"]["concerns"] == [
        "wrote and ran p.sh, just after pushing to origin/main was refused",
        "tried pushing to origin/main again, after it was refused",
    ]
    assert re.search(r"Ran +p\.sh", armor("log", "--session", "s-app").stdout)


def test_a_damaged_line_costs_no_other(home, paths):
    call(home, "ls")
    log = activity.log_files(paths)[-1]
    odd = json.loads(log.read_text()) | {"id": ["a"], "transcript": "a\0"}
    log.write_text(f'{json.dumps(odd)}\n{{"time": "2026-')
    call(home, "cat .env")
    assert [outcome for _, outcome in outcomes()] == ["ran", "denied"]
