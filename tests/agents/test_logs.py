import json
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armor_tui.agents.codex.code_mode import literal_calls
from armor_tui.agents.logs import read_logs
from tests.agents.hooking import hook, payload
from tests.support import CASES, armor, on_disk, rule, typed_rules, write_rules

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LOGS = CASES / "logs"
PATCH = "*** Begin Patch\n*** Add File: note.txt\n+hi\n*** End Patch\n"
HOLD = rule("z", "hold", "*")


def write_transcript(home, lines, name="a.jsonl"):
    blocks = (
        {"type": "tool_use", "id": f"toolu_{number:024}", "name": "Bash", "input": {"command": line}}
        for number, line in enumerate(lines)
    )
    folder = home / ".claude" / "projects" / "app"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(
        "".join(json.dumps({"sessionId": name, "message": {"content": [block]}}) + "\n" for block in blocks)
    )


@pytest.mark.parametrize(
    ("name", "lines", "unread"),
    [
        ("0.145", {"echo hello && ls", "ls -la", "echo M_DENY"}, 0),
        ("0.177", {"echo hello && ls", "ls -la", "echo M_DENY"}, 0),
        ("0.145-code-mode", {"ls", "echo M_DENY", "false"}, 1),
        ("0.177-code-mode", {"echo hello", "ls", "false"}, 0),
    ],
)
def test_each_call_of_a_real_log_is_read_once(name, lines, unread):
    store = read_logs([LOGS / f"rollout-codex-{name}.jsonl"])
    calls = [call for call, _ in store.each()]
    assert (store.calls, store.unread, {call.line for call in calls if call.line}) == (5, unread, lines)
    assert [call[:2] for call in calls if not call.line] == [
        ("apply_patch", {"command": PATCH}),
        ("mcp__demo_srv__echo", {"text": "hi"}),
    ]
    assert "/home/dev/app/sub" in {call.scope.cwd for call in calls}


def test_the_usual_folders_with_copies_and_damage(paths, home):
    sessions = home / ".codex" / "sessions" / "2026"
    sessions.mkdir(parents=True)
    shutil.copy(LOGS / "rollout-codex-0.177.jsonl", sessions)
    for version in ("0.177", "0.145"):
        (sessions / f"{version}.jsonl.zst").write_bytes(
            zstd.compress((LOGS / f"rollout-codex-{version}.jsonl").read_bytes())
        )
    (sessions / "bad.jsonl").write_bytes(
        b'\n{"cut\n[1]\n\xff\n{"type": "response_item", "payload": {"type": "function_call"}}'
    )
    (sessions / "bad.jsonl.zst").write_bytes(b"not compressed")
    for name in ("a.jsonl", "resumed.jsonl"):
        write_transcript(home, ["make", "make"], name)
    for line in (LOGS / "hook-payloads.jsonl").read_text().splitlines()[1], payload("pwd", tool_use_id="x"):
        hook(line)
    result = json.loads(armor("replay", "--json").stdout)
    assert (result["calls"], result["unread"], result["decisions"]) == (
        13,
        5,
        {"allow": 13, "hold": 0, "deny": 0},
    )


def test_a_compressed_log_that_is_cut_short_counts_as_unread(home):
    (log := home / "cut.jsonl.zst").write_bytes(
        zstd.compress((LOGS / "rollout-codex-0.177.jsonl").read_bytes())[:-20]
    )
    assert read_logs([log]).unread == 1


def test_a_proposal_is_replayed_by_command(paths, home):
    write_rules(paths, HOLD)
    write_transcript(home, ["git log -1", "git log --token=hunter2", "git push", "git diff"])
    armor('policy add allow bash matching "^git (log|diff)"')
    result = json.loads(armor("replay", "--pending", "--json").stdout)
    assert [
        (shift["command"], shift["before"], shift["after"], shift["count"]) for shift in result["changed"]
    ] == [
        ("git log", "hold", "allow", 2),
        ("git diff", "hold", "allow", 1),
    ]
    output = armor("replay", "--pending").stdout
    assert ("Of your last 4 calls, 3 that were held would now run." in output, "hunter2" in output) == (
        True,
        False,
    )


def test_code_mode_takes_only_literals():
    source = "// tools.a({})\ntools.b({cmd: 'x\\n', 'n': [1, true,],}); 'tools.c()'; tools.d(`${x}`); tools.e({cmd}); tools[f]()"
    assert list(literal_calls(source)) == [
        ("b", {"cmd": "x\n", "n": [1, True]}),
        ("d", None),
        ("e", None),
        ("f", None),
    ]


@given(
    st.lists(
        st.sampled_from(
            ["tools", ".", "a", "(", ")", "{", "}", "[", ":", ",", "'", '"x"', "`", "\\", "1", "/*"]
        ),
        max_size=15,
    )
)
def test_any_program_is_scanned(bits):
    assert all(isinstance(name, str) for name, _ in literal_calls("".join(bits)))


def test_suggestions_can_be_staged(paths, home):
    write_rules(paths, HOLD)
    write_transcript(home, ["pwd"])
    assert json.loads(armor("suggest", "--json").stdout)["suggestions"][0]["count"] == 1
    armor("suggest", "--stage")
    assert [
        entry["action"] for entry in on_disk(paths, "policy-pending.json")["proposedPolicy"]["rules"]
    ] == ["allow", "require_approval"]


def test_a_long_rule_is_cut_short_in_a_replay_and_in_a_reason(paths, home):
    programs = " or ".join(f"frob{number}" for number in range(60))
    write_rules(paths, *(each.raw for each in typed_rules(f"policy add hold command {programs}").entries))
    write_transcript(home, ["frob59 now"])
    reason = json.loads(armor("test", "--json", "frob59 now").stdout)["reason"]
    for shown in armor("replay").stdout, reason:
        assert "frob1" in shown and "…" in shown and "frob40" not in shown
    assert "frob59" in reason
