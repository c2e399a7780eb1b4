"""Both promises, on a home folder that release 0.1.0 wrote and on what that release printed for it."""

import json

import pytest

import armor_tui
from armor_tui.agents.context import full_context
from armor_tui.storage.paths import find_paths
from tests.stored_homes import filled, keeps, run_hook, unpack
from tests.support import PERSON, armor, cases, on_disk
from tests.ui.driver import flow, opened

ANSWERS = cases("release-0.1.0/answers")


@pytest.fixture
def paths(home):
    unpack("release-0.1.0", home)
    return find_paths()


@pytest.mark.parametrize("case", ANSWERS, ids=lambda case: " ".join(case["words"]))
def test_a_command_prints_what_it_did(paths, home, case):
    result, was = armor(*case["words"], "--json"), json.loads(filled(json.dumps(case["printed"]), home))
    # The changelog names this break: Codex does not trust the stored hook, and `doctor` fails on that.
    assert result.returncode == (1 if case["words"] == ["doctor"] else case["exit"])
    assert keeps(json.loads(result.stdout), was), f"{result.stdout}\nlacks part of\n{was}"


def test_the_waiting_proposal_applies_and_no_version_is_lost(paths):
    assert armor("yes", terminal=True, stdin="y\n").returncode == 0
    assert on_disk(paths)["policy"]["rules"][0]["tool"] == "websearch"
    history = json.loads(armor("policy", "history", "--json").stdout)["history"]
    assert [each["version"] for each in history] == list(range(55))


@pytest.mark.parametrize("settings", [".claude/settings.json", ".codex/hooks.json"])
def test_an_installed_hook_enforces(paths, home, settings):
    assert [run_hook(home / settings, line) for line in ("git status", "git push -f")] == ["", "deny"]


def test_an_approval_counts_and_a_held_call_can_be_answered(paths, home):
    hooks = home / ".codex" / "hooks.json"
    assert run_hook(hooks, "deploy staging") == ""
    (held,) = json.loads(armor("approvals", "--json").stdout)
    assert armor("approve", held["id"], terminal=True, stdin="y\n").returncode == 0
    assert [run_hook(hooks, "deploy web") for _ in range(2)] == ["", "deny"]


def test_uninstalling_removes_the_released_entries(paths, home):
    assert armor("uninstall", "claude", terminal=True).returncode == 0
    left = (
        file.read_text()
        for file in (home / ".claude" / "settings.json", home / ".claude.json")
        if file.exists()
    )
    assert "armor" not in "".join(left)


@flow
async def test_a_draft_is_resumed(paths):
    async with opened(full_context(paths, PERSON)) as editor:
        await editor.sees("A draft was left")
        await editor.press("enter")
        await editor.sees("containing sudo")


def test_the_python_names_work(paths):
    judgement = armor_tui.judge(
        armor_tui.load_policy(paths.policy), "Bash", {"command": "git push"}, workspace="prod"
    )
    assert isinstance(judgement, armor_tui.Judgement)
    assert (judgement.decision, judgement.rule, list(judgement.data_classes)) == ("hold", "policy2", [])
    paths.policy.write_text("{")
    with pytest.raises(armor_tui.ArmorError):
        armor_tui.load_policy(paths.policy)
