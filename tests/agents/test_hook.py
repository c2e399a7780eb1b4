import json
import time

import pytest

from armor_tui.policy.call import shell_call
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls import activity
from tests.agents.hooking import held_ids, hook, outcome, payload, said, start_hook
from tests.support import CASES, armor, command_rule, ids_on_disk, on_disk, rule, write_rules

RULES = (
    command_rule("no-rm", "deny", "startsWith", "rm"),
    command_rule("pushes", "hold", "startsWith", "git push"),
)


def write_layer(paths, allow, block=(), level="System", targets=()):
    definition = {"id": "d", "allowList": allow, "blockList": block}
    mapping = {"id": "m", "policyId": "d", "level": level, "targetIds": targets}
    (paths.folder / "command-policies.json").write_text(
        json.dumps({"definitions": [definition], "mappings": [mapping]})
    )


@pytest.mark.parametrize(("agent", "held"), [("codex", "deny"), ("claude", "ask")])
def test_each_verdict(paths, agent, held):
    write_rules(paths, *RULES)
    answers = [said(hook(payload(line), agent=agent)) for line in ("ls", "ls && rm \ud800", "git push")]
    assert [decision for decision, _ in answers] == ["pass", "deny", held]
    assert "no-rm" in answers[1][1]


@pytest.mark.parametrize("event", ["preToolUse", "pre_tool_use"])
def test_an_event_in_another_spelling_is_still_judged(paths, event):
    write_rules(paths, *RULES)
    assert said(hook(payload("rm a", event=event)))[0] == "deny"


def test_recorded_payloads_pass_an_empty_policy(paths):
    lines = (CASES / "logs" / "hook-payloads.jsonl").read_text().splitlines()
    assert [hook(line) for line in lines[:8] + lines[-4:]] == [""] * 12


@pytest.mark.parametrize(
    ("text", "flags", "cause"),
    [
        ("", [], "not JSON"),
        ("[]", [], "hook_event_name"),
        ('{"hook_event_name": "PreToolUse"}', [], "tool_name"),
        (payload({"cmd": "rm x"}, cwd="/"), [], "no command"),
        (payload(cwd="/"), ["--wiat"], "none of its flags"),
        (payload(cwd="/"), ["--policy", "gone/policy.json"], "is gone"),
        pytest.param(payload("x" * 9_000_000, cwd="/"), [], "limit", id="huge"),
    ],
)
def test_any_slip_is_a_denial_with_its_cause(text, flags, cause):
    decision, reason = said(hook(text, *flags))
    assert (decision, cause in reason) == ("deny", True)


def test_the_checked_copy_follows_the_file(paths):
    write_rules(paths, rule("a", "Deny", "bash"))
    time.sleep(0.1)
    assert [said(hook(payload()))[0] for _ in range(2)] == ["deny", "deny"]
    assert (paths.private / "checked" / "policy.json").exists()
    write_rules(paths, rule("a", "Deny", "nash"))
    assert said(hook(payload()))[0] == "pass"
    (paths.private / "checked" / "policy.json").write_text("[")
    paths.policy.write_text("{,}")
    assert "line 1" in said(hook(payload()))[1]


def test_an_unwritable_log_and_cache_change_no_verdict(paths):
    write_rules(paths, *RULES)
    paths.private.write_text("not a folder")
    assert [said(hook(payload(line)))[0] for line in ("ls", "rm x", "git push")] == ["pass", "deny", "deny"]


def test_auto_approve_answers_only_for_what_command_policies_allow(paths):
    request = payload(event="PermissionRequest")
    assert hook(request, "--auto-approve") == ""
    write_layer(paths, ["^ls$"])
    assert json.loads(hook(request, "--auto-approve"))["hookSpecificOutput"]["decision"] == {
        "behavior": "allow"
    }
    assert [
        hook(request),
        hook(payload("make", event="PermissionRequest"), "--auto-approve"),
        hook(payload(), "--auto-approve"),
    ] == [""] * 3
    assert said(hook(payload(), "--auto-approve", agent="claude"))[0] == "allow"


def test_the_folder_a_session_began_in_still_counts(paths):
    write_layer(paths, ["."], ["^git push"], "Project", ["/srv/shop"])
    hook(payload(event="UserPromptSubmit", cwd="/srv/shop", prompt="hello"))
    assert said(hook(payload("git push", cwd="/tmp")))[0] == "deny"
    assert said(hook(payload("git push", cwd="/tmp", session_id="s2")))[0] == "pass"


def test_a_hyphenated_mcp_name_meets_either_spelling(paths):
    write_rules(paths, rule("a", "deny", "mcp__my_db__*"))
    assert said(hook(payload({}, "mcp__my-db__drop"), agent="claude"))[0] == "deny"


def test_an_approved_retry_passes_once(paths):
    write_rules(paths, *RULES)
    reason = said(hook(payload("git push")))[1]
    held = held_ids()["git push"]
    assert f"armor approve {held}" in reason
    assert armor("approve", held, terminal=True, CODEX_THREAD_ID="t").returncode == 1
    armor("approve", held, terminal=True)
    assert [said(hook(payload(line)))[0] for line in ("git push -f", "git push", "git push")] == [
        "deny",
        "pass",
        "deny",
    ]


def test_a_review_counts_an_answered_call_once(paths):
    write_rules(paths, *RULES)
    waiting = start_hook(payload("git push"), "--wait", "60")
    armor("approve", held_ids()["git push"], terminal=True)
    assert outcome(waiting)[0] == "pass"
    review = armor("policy", "add", "deny", "command", "git push", terminal=True).stdout
    assert "1 that was held would now be denied" in " ".join(review.split())


def test_an_approval_for_the_ticket_never_lifts_a_deny(paths):
    write_rules(paths, *RULES)
    hook(payload("git push"))
    armor("approve", held_ids()["git push"], "--for-ticket", terminal=True)
    assert [said(hook(payload("git push", session_id=session)))[0] for session in ("s1", "s1", "s2")] == [
        "pass",
        "pass",
        "deny",
    ]
    write_rules(paths, rule("a", "deny"))
    assert said(hook(payload("git push")))[0] == "deny"


def test_several_agents_wait_at_once(paths):
    write_rules(paths, *RULES)
    first, second = (
        start_hook(payload(f"git push {name}", session_id=name), "--wait", "60") for name in "ab"
    )
    held = held_ids(2)
    armor("reject", held["git push b"], terminal=True)
    armor("approve", held["git push a"], terminal=True)
    assert (outcome(first)[0], "rejected by a person" in outcome(second)[1]) == ("pass", True)


def test_the_log_is_private_masked_and_bounded(paths, monkeypatch):
    hook(payload("API_KEY=hunter2 pay 4111111111111111"))
    (log,) = activity.log_files(paths)
    assert (log.stat().st_mode & 0o777, "hunter2" in log.read_text(), "41111111" in log.read_text()) == (
        0o600,
        False,
        False,
    )
    monkeypatch.setattr(activity, "FILE_BYTES", 10_000)
    monkeypatch.setattr(activity, "KEPT_CALLS", 5)
    for _ in range(51):
        activity.log_decision(paths, shell_call("x" * 100_000), Effect.ALLOW)
    assert sum(file.stat().st_size for file in activity.log_files(paths) if file.exists()) < 35_000


def typed(text):
    output = hook(payload(event="UserPromptSubmit", prompt=text))
    return output and json.loads(output)["reason"]


def test_the_prompt_applies_only_what_is_proven_no_looser(paths):
    write_rules(paths, rule("a", "deny", "x"))
    assert "STRICTER" in typed("armor policy add deny bash")
    assert "Applied" in typed("armor yes")
    assert "Applied" in typed("Policy new: deny y")
    assert "own terminal" in typed("Policy delete a")
    assert "own terminal" in typed("armor yes")
    assert ids_on_disk(paths) == ["policy2", "policy1", "a"]
    assert on_disk(paths, "policy-pending.json")["stagedBy"] == "s1"
    assert "Did you mean" in typed("armor policy add dney bash")


@pytest.mark.parametrize(
    "text",
    [
        "yes",
        "Policy question: how do I reset one rule?",
        "Policy reset is confusing",
        "armor policy is great",
        "policy update needed: please fix the docs",
    ],
)
def test_prose_passes(paths, text):
    assert typed(text) == ""


def test_the_prompt_is_left_to_the_plugin(paths, home):
    (home / ".codex" / "config.toml").write_text('[plugins."armorcodex@market"]\nenabled = true\n')
    assert typed("armor policy list") == ""


def test_a_held_write_of_megabytes_is_kept_by_its_size_alone(paths):
    write_rules(paths, rule("rest", "hold", "*"))
    answer = hook(payload({"file_path": "big.txt", "content": "4111 a@b.example key=x\n" * 300_000}, "Write"))
    assert "armor approve" in answer
    assert (
        sum(file.stat().st_size for file in paths.private.rglob("*") if file.parent.name != "checked")
        < 100_000
    )
