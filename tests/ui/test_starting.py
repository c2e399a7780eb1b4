import json

import pytest

from armor_tui.policy.call import shell_call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.storage.policies.formats import RULES
from armor_tui.ui.app import ArmorApp
from armor_tui.workflow.session import Session
from tests.agents.test_logs import HOLD, write_transcript
from tests.support import write_rules
from tests.ui.driver import Editor, flow, opened

SMALL, SKIP = (80, 24), "right_square_bracket"
OWN = {
    "permissions": {
        "allow": [
            "Bash(git:*)",
            "Bash(cat:*)",
            "Bash(docker ps:*)",
            "Bash(docker images:*)",
            "Bash(docker logs:*)",
            "Bash(git push:*)",
            "Bash(docker push:*)",
        ],
        "ask": ["Bash(pytest:*)"],
        "deny": ["Bash(ls:*)", "Bash(x)*"],
    }
}


@pytest.fixture
def settings(home, monkeypatch):
    monkeypatch.setenv("PATH", "")
    write_transcript(home, ["make test", "ls", "git status"])
    (file := home / ".claude" / "settings.json").write_text(json.dumps(OWN))
    return file


def is_tidied(rules):
    return not any(not rule.act and "docker push" in str(rule.raw) for rule in rules.entries)


def verdicts(context, *lines):
    return [decide(context.policies(), shell_call(line)).decision.value for line in lines]


@pytest.mark.parametrize("ticks", ["", "j space"], ids=["tidied", "untidied"])
@flow
async def test_the_first_run_ends_in_an_enforced_policy_in_which_no_allow_lifts_a_deny(
    context, paths, settings, ticks
):
    async with opened(context, (140, 40)) as editor:
        await editor.press("enter")
        await editor.sees("Where the sandbox binds")
        await editor.press(f"enter {ticks} enter")
        await editor.sees("What may run without asking you?")
        await editor.press("space enter")
        await editor.sees("Not imported: deny")
        await editor.sees("Of your last 3 calls")
        await editor.sees("3 Review")
        assert not paths.policy.exists()
        await editor.press("A A")
        assert json.loads(settings.read_text()) == OWN
        await editor.press("enter A enter")
        assert "NOT ENFORCED" not in editor.text
    installed = json.loads(settings.read_text())
    assert (installed["permissions"], "hook claude" in str(installed["hooks"])) == (OWN["permissions"], True)
    assert verdicts(context, "ls", "git push --force", "cat ~/.ssh/id_rsa") == ["deny"] * 3
    assert verdicts(context, "pytest", "frobnicate", "docker ps") == ["hold", "hold", "allow"]
    assert is_tidied(context.load(RULES).policy) == (not ticks)


@flow
async def test_going_back_from_the_review_drafts_afresh(context, settings):
    async with opened(context, SMALL) as editor:
        await editor.press("enter enter enter enter")
        await editor.sees("staged by you")
        await editor.press(f"escape escape {SKIP} enter enter")
        await editor.sees("staged by you")
        await editor.press(f"A enter {SKIP}")
        await editor.sees("NOT ENFORCED")
    assert verdicts(context, "ls", "touch a", "docker ps") == ["deny", "hold", "allow"]
    assert json.loads(settings.read_text()) == OWN


@flow
async def test_the_import_can_be_skipped(context, settings):
    async with opened(context, SMALL) as editor:
        await editor.press(f"enter enter {SKIP}")
        await editor.sees("staged by you")
        await editor.press("A escape")
    assert verdicts(context, "echo hi", "git push --force", "git push") == ["allow", "deny", "hold"]


@flow
async def test_skipping_every_step_writes_nothing(context, paths, settings):
    async with opened(context, SMALL) as editor:
        await editor.press(f"enter {SKIP} {SKIP}")
        await editor.sees("no rules yet")
        await editor.press(SKIP)
    assert (paths.policy.exists(), json.loads(settings.read_text())) == (False, OWN)


@flow
async def test_a_file_that_cannot_be_imported_is_named_and_can_be_left_out(context, settings):
    settings.write_text('{"permissions": ')
    async with opened(context, (140, 40)) as editor:
        await editor.press("enter enter enter")
        await editor.sees("line 1")
        await editor.press("escape space enter")
        await editor.sees("staged by you")
        await editor.press("A")
    assert verdicts(context, "git push --force") == ["deny"]


@flow
async def test_the_demo_has_only_a_template_and_its_review(context, settings):
    async with ArmorApp(Session(context), "everyday").run_test() as pilot:
        await (editor := Editor(pilot)).press("enter enter")
        await editor.sees("2 Review")
        await editor.press("A")
        assert len(editor.app.screen_stack) == 1
    assert (verdicts(context, "git push --force"), json.loads(settings.read_text())) == (["deny"], OWN)


@flow
async def test_an_import_offers_tidying_as_a_step_of_its_own(context, paths, settings):
    write_rules(paths, HOLD)
    async with opened(context, SMALL) as editor:
        await editor.press("i enter")
        await editor.sees("The draft has 12 rules.")
        await editor.press("enter escape u")
        assert not is_tidied(editor.app.session.rules.draft.policy)
        await editor.press("ctrl+r")
        await editor.apply()
    assert is_tidied(context.load(RULES).policy)
    assert verdicts(context, "ls", "docker ps") == ["deny", "allow"]


@flow
async def test_a_replay_shows_hits_and_what_a_change_would_have_done(context, paths, home):
    write_rules(paths, HOLD)
    write_transcript(home, ["ls"] * 3)
    async with opened(context) as editor:
        await editor.press("R")
        await editor.sees(" 3 │")
        await editor.press("space c")
        await editor.sees("Of your last 3 calls, 3 that were held would now be denied.")
