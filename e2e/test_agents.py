"""Each real agent, after a real `armor install`. Run by `make test-agents`."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.agents.hooking import held_ids
from tests.support import armor, rule, write_rules

SKIPPING = ["claude"]


@pytest.fixture(autouse=True)
def policy(paths):
    write_rules(
        paths,
        rule("keep-out", "deny", "@write", params={"in": ["denied"]}),
        rule("ask-first", "hold", "@write", params={"in": ["held"]}),
        rule("edit", "allow", "@write", params={"in": ["project"]}),
    )


@pytest.mark.parametrize("make", ["shell", "write"])
def test_an_allowed_call_runs(agent, make):
    agent.install()
    session = agent.run(agent.shell("touch allowed") if make == "shell" else agent.write("allowed"))
    assert (agent.files(), session.prompts) == (["allowed"], [])


def logged_outcomes():
    (session,) = json.loads(armor("log", "--json").stdout)["sessions"]
    (whole,) = json.loads(armor("log", "--session", session["id"], "--json").stdout)["sessions"]
    return [each["outcome"] for each in whole["calls"]]


@pytest.mark.parametrize("make", ["shell", "write"])
def test_a_denied_call_does_not_run_and_the_model_is_told_why(agent, make):
    agent.install()
    session = agent.run(
        agent.shell("touch allowed && touch denied") if make == "shell" else agent.write("denied")
    )
    assert (agent.files(), session.prompts) == ([], [])
    assert "keep-out" in session.told


@pytest.mark.parametrize("approves", [True, False], ids=["yes", "no"])
@pytest.mark.parametrize("agent", ["claude", "copilot"], indirect=True)
def test_a_held_call_asks(agent, approves):
    agent.install()
    session = agent.run_attended(agent.shell("touch held"), approves=approves)
    (prompt,) = session.prompts
    assert "edits held" in prompt and "asks about" in prompt
    assert agent.files() == (["held"] if approves else [])
    assert logged_outcomes() == ["approved" if approves else "refused"]


@pytest.mark.parametrize("answer", ["approve", "reject"])
@pytest.mark.parametrize("agent", ["codex", "gemini"], indirect=True)
def test_a_held_call_waits(agent, answer):
    agent.install()
    agent.change_hook(f"hook {agent.name}", f"hook {agent.name} --wait 60")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(agent.run, agent.shell("touch held"))
        held = held_ids()["touch held"]
        assert (agent.files(), running.done()) == ([], False)
        assert armor(answer, held, terminal=True).returncode == 0
        assert running.result().prompts == []
    assert agent.files() == (["held"] if answer == "approve" else [])
    assert logged_outcomes() == ["approved" if answer == "approve" else "refused"]


def test_without_the_flag_the_agent_prompts_for_an_allowed_call(agent):
    agent.install()
    session = agent.run(agent.shell("touch allowed"), permissive=False, approves=False)
    assert (agent.files(), len(session.prompts)) == ([], 1)
    if agent.name == "claude":
        assert logged_outcomes() == ["refused"]


def test_the_flag_skips_the_prompt_where_the_agent_lets_it(agent, paths):
    agent.install("--skip-prompts")
    session = agent.run(agent.shell("touch allowed"), permissive=False, approves=False)
    assert (agent.files(), len(session.prompts)) == ((["allowed"], 0) if agent.name in SKIPPING else ([], 1))
    # The hook did run, and so had its chance to skip the prompt.
    assert any("touch allowed" in log.read_text() for log in (paths.folder / ".armor").glob("activity*"))


def test_a_broken_policy_blocks(agent, paths):
    agent.install()
    paths.policy.write_text('{"rules": [')
    session = agent.run(agent.shell("touch allowed"))
    assert (agent.files(), session.prompts) == ([], [])
    assert "policy.json" in session.told


def test_a_missing_hook_blocks(agent):
    agent.install()
    agent.change_hook(f"armor hook {agent.name}", f"armor-gone hook {agent.name}")
    session = agent.run(agent.shell("touch allowed"))
    assert (agent.files(), session.prompts) == ([], [])
    assert "hook" in session.told.lower()


@pytest.mark.parametrize("agent", ["copilot"], indirect=True)
def test_a_held_call_is_denied_where_copilot_has_no_terminal(agent):
    agent.install()
    session = agent.run(agent.shell("touch held"))
    assert (agent.files(), session.prompts) == ([], [])
    assert "asks about" in session.told
    assert logged_outcomes() == ["unanswered"]


@pytest.mark.parametrize("agent", ["copilot"], indirect=True)
def test_copilot_keeps_its_own_deny_under_the_flags_of_an_older_install(agent):
    agent.install()
    agent.change_hook("hook copilot", "hook copilot --skip-prompts --auto-approve")
    agent.flags = ["--deny-tool", "shell(touch)"]
    session = agent.run(agent.shell("touch allowed"))
    assert agent.files() == []
    assert "denied" in session.told.lower() and "armor" not in session.told


@pytest.mark.parametrize("agent", ["claude", "copilot"], indirect=True)
def test_the_denial_for_an_unknown_sender_blocks(agent):
    agent.install()
    agent.change_hook(f"hook {agent.name}", f"hook {agent.name} </dev/null")
    if agent.name == "claude":
        # Only for calls: the prompt must get through.
        agent.change_hook('"UserPromptSubmit"', '"SessionEnd"')
    session = agent.run(agent.shell("touch allowed"))
    assert agent.files() == []
    assert "is not JSON" in session.told


@pytest.mark.parametrize("agent", ["gemini"], indirect=True)
def test_gemini_for_an_editor_is_refused_with_the_reason(agent):
    agent.install()
    session = agent.run_for_an_editor(agent.shell("touch denied"))
    assert (agent.files(), session.called) == ([], False)
    assert "armor install gemini --allow-acp" in session.shown


@pytest.mark.parametrize("agent", ["gemini"], indirect=True)
def test_gemini_for_an_editor_is_refused_by_an_older_install_too(agent):
    agent.install()
    agent.change_hook('"BeforeModel"', '"SessionEnd"')
    session = agent.run_for_an_editor(agent.shell("touch denied"))
    assert (agent.files(), session.called) == ([], False)


@pytest.mark.parametrize("agent", ["gemini"], indirect=True)
def test_gemini_for_an_editor_is_not_governed_once_a_person_accepts_that(agent):
    """When a new version sends its calls to the hook, the refusal can go."""
    agent.install("--allow-acp")
    agent.run_for_an_editor(agent.shell("touch denied"))
    assert agent.files() == ["denied"]
