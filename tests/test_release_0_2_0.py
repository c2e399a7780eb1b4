"""Both promises, on a home folder that release 0.2.0 wrote and on what that release printed for it."""

import json

import pytest

from armor_tui.agents.context import full_context
from armor_tui.storage.paths import find_paths
from tests.stored_homes import filled, keeps, run_hook, unpack
from tests.support import PERSON, armor, cases, on_disk
from tests.ui.driver import flow, opened

AGENTS = ("claude", "codex", "copilot", "gemini")


@pytest.fixture(autouse=True)
def paths(home, monkeypatch):
    unpack("release-0.2.0", home)
    monkeypatch.chdir(home / "shop")
    return find_paths()


def printed(*words):
    return json.loads(armor(*words, "--json").stdout)


@pytest.mark.parametrize("case", cases("release-0.2.0/answers"), ids=lambda case: " ".join(case["words"]))
def test_a_command_prints_what_it_did(home, case):
    result, was = armor(*case["words"], "--json"), json.loads(filled(json.dumps(case["printed"]), home))
    assert result.returncode == case["exit"]
    assert keeps(json.loads(result.stdout), was), f"{result.stdout}\nlacks part of\n{was}"


def test_a_change_keeps_every_rule_with_its_note_and_acceptance(paths):
    before = on_disk(paths)["policy"]["rules"]
    assert any("note" in rule for rule in before) and any("accepted" in rule for rule in before)
    armor("policy", "add", "deny websearch")
    assert armor("yes", terminal=True, stdin="y\n").returncode == 0
    assert on_disk(paths)["policy"]["rules"][1:] == before
    assert [each["version"] for each in printed("policy", "history")["history"]] == list(range(7))


def test_the_log_opens_whole():
    (session,) = printed("log", "--session", "s1")["sessions"]
    outcomes = ["ran", "ran", "denied", "denied", "unanswered", "approved", "unanswered"]
    assert [each["outcome"] for each in session["calls"]] == outcomes


@pytest.mark.parametrize("settings", [".claude/settings.json", ".codex/hooks.json"])
def test_an_installed_hook_enforces_the_own_and_the_shared_rules(home, settings):
    lines = ("frob list", "touch migrations/2.sql", "npm test")
    assert [run_hook(home / settings, line, home / "shop") for line in lines] == ["", "deny", "deny"]


def test_its_hook_spares_no_prompt_for_code_until_it_is_installed_again(home):
    as_claude = {"permission_mode": "default", "transcript_path": "/s1.jsonl"}
    said = [
        run_hook(home / ".claude/settings.json", line, home / "shop", **as_claude)
        for line in ("ls", "pytest")
    ]
    assert said == ["allow", ""]


def test_uninstalling_removes_the_released_entries(home):
    assert [armor("uninstall", agent, terminal=True).returncode for agent in AGENTS] == [0] * 4
    left = [
        file
        for agent in AGENTS
        for file in home.glob(f".{agent}/**/*.json")
        if "armorcodex" not in file.parts
    ]
    assert not any("armor" in file.read_text() for file in left)


@flow
async def test_the_editor_opens_it_with_its_theme(paths):
    async with opened(full_context(paths, PERSON)) as editor:
        await editor.sees("ask the data team")
        assert "light" in editor.app.theme and "UNCONFIRMED" not in editor.text
