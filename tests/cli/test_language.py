import asyncio
import json
import os

import pytest
from mcp import Client, StdioServerParameters

from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import judge
from tests.support import ARMOR, armor, cases, ids_on_disk, on_disk, rule, write_rules

AS_AGENT = {"CODEX_THREAD_ID": "t1"}


@pytest.mark.parametrize("case", cases("language"), ids=lambda case: case["typed"])
def test_the_manuals_examples(context, paths, case):
    write_rules(paths, *case["start"])
    older = case["typed"].startswith("Policy ")
    result = armor(*["say"] * older, case["typed"], terminal=True)
    if case.get("refused"):
        assert (result.returncode, context.proposals(), on_disk(paths)) == (2, [], {"rules": case["start"]})
        return
    assert result.returncode == 0, result.stderr
    assert older or armor("yes", terminal=True).returncode == 0
    for call in case["calls"]:
        for enforcer in ("armor", "armorcodex") if case.get("both") else ("armor",):
            assert (
                judge(context.policies(), Call(call["tool"], call["input"]), enforcer).decision
                == call["expect"]
            )


@pytest.mark.parametrize("how", [{}, {"terminal": True, **AS_AGENT}, {"terminal": True, "CLAUDECODE": "1"}])
def test_only_a_person_confirms(paths, how):
    armor("policy add deny bash", **how)
    result = armor("yes", stdin="y\n", **how)
    assert (result.returncode, "Only a person" in result.stderr, paths.policy.exists()) == (1, True, False)


def test_a_proposal_swapped_after_it_was_read_is_shown_first(paths):
    armor("policy add deny bash", **AS_AGENT)
    assert "deny" in armor("policy", "pending", terminal=True).stdout.lower()
    armor("policy add allow bash", **AS_AGENT)
    result = armor("yes", terminal=True)
    assert (result.returncode, "[y/N]" in result.stdout, paths.policy.exists()) == (1, True, False)
    assert "staged by the agent" in armor("yes", terminal=True, stdin="y\n").stdout
    assert ids_on_disk(paths) == ["policy2", "policy1"]


def test_a_review_that_was_read_is_cut_to_its_verdict_on_confirming(paths):
    assert "STRICTER" in armor("policy add deny bash", terminal=True).stdout
    lines = armor("yes", terminal=True).stdout.splitlines()
    assert [line.split()[0] for line in lines if line] == ["STRICTER", "Applied"]
    assert ids_on_disk(paths) == ["policy1"]


def test_an_older_sentence_from_an_agent_is_staged(paths):
    result = armor("say", "Policy new: deny bash", terminal=True, **AS_AGENT)
    assert (result.returncode, paths.policy.exists()) == (1, False)
    assert on_disk(paths, "policy-pending.json")["stagedBy"] == "agent:t1"


def test_an_older_sentence_leaves_the_waiting_proposal_out(paths):
    armor("policy add allow x", **AS_AGENT)
    armor("say", "Policy new: deny bash", terminal=True)
    assert on_disk(paths)["policy"]["rules"] == [rule("policy1", "deny")]
    assert "stale" in armor("yes", terminal=True, stdin="y\n").stderr


def test_what_the_shell_expanded(paths, home):
    for name in ("a.txt", "b.txt"):
        (home / name).touch()
    result = armor("policy", "add", "deny", "a.txt", "b.txt")
    assert (result.returncode, "quote it" in result.stderr) == (2, True)
    armor("policy", "add", "deny", "access", "to", home / ".ssh")
    assert on_disk(paths, "policy-pending.json")["proposedPolicy"]["rules"][0]["anyParam"] == {
        "$pathContains": "~/.ssh"
    }


def test_profiles_and_restore(paths):
    write_rules(paths, rule("a", "deny", "mcp__db__*"))
    armor("profile", "save", "strict")
    assert armor("profile", "delete", "strict", **AS_AGENT).returncode == 1
    assert json.loads(armor("mcp", "list", "--json").stdout)["servers"] == [
        {"server": "db", "decision": "deny", "rule": "a"}
    ]
    for command, ids in (("policy reset", []), ("profile switch strict", ["a"]), ("policy restore 1", [])):
        armor(*command.split(), terminal=True)
        armor("yes", terminal=True)
        assert ids_on_disk(paths) == ids
    assert [
        past["version"] for past in json.loads(armor("policy", "history", "--json").stdout)["history"]
    ] == [0, 1, 2, 3]


def test_mcp_reads_and_stages_but_never_applies(paths):
    write_rules(paths, rule("a", "hold"))

    async def converse():
        server = StdioServerParameters(
            command=ARMOR[0], args=[*ARMOR[1:], "mcp", "serve"], env=dict(os.environ)
        )
        async with Client(server) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == {
                "policy_read",
                "policy_command",
                "policy_test",
            }
            assert not (
                await client.call_tool("policy_command", {"command": "Policy new: deny bash"})
            ).is_error
            for command in ("yes", "policy confirm", "policy add dney bash"):
                assert (await client.call_tool("policy_command", {"command": command})).is_error
            assert "staged by the agent" in (await client.call_tool("policy_read", {})).content[0].text
            for pending, decision in ((False, "hold"), (True, "deny")):
                result = await client.call_tool("policy_test", {"command": "ls", "pending": pending})
                assert result.structured_content["decision"] == decision

    asyncio.run(converse())
    assert (ids_on_disk(paths), on_disk(paths, "policy-pending.json")["stagedBy"]) == (["a"], "mcp")


def test_a_change_applied_at_once_says_how_to_keep_a_deny(paths):
    armor("say", "Policy new: deny bash containing curl", terminal=True)
    shown = armor("say", "Policy new: allow bash containing git", terminal=True).stdout
    assert "To keep the deny: armor policy move" in shown and "policy pending" not in shown
