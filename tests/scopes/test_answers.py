"""From answers to rules, and being away."""

import json

import pytest

from armor_tui.analysis.allowing.choices import choices_for
from armor_tui.analysis.suggestions import add_suggestions, suggest
from armor_tui.policy.call import Scope, shell_call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.policies import Policies
from armor_tui.storage.machine import this_machine
from tests.agents.hooking import held_ids, hook, payload, said
from tests.support import armor, rule, typed_rules, write_rules


@pytest.fixture
def coding(made_up):
    return Policies(typed_rules("policy template coding"), machine=this_machine())


def call(line, project="app"):
    return shell_call(line, Scope(cwd=f"~/{project}"))


def test_a_held_push_is_offered_by_its_branch(coding):
    choices = choices_for(coding, call("git push origin feat/wt"))
    assert [choice.aim for choice in choices] == ["pushes to feat/wt", "pushes to feat/*"]


@pytest.mark.parametrize(
    ("approved", "passes", "still_held"),
    [
        (
            ["git push origin fix-a", "git push origin feat/wt", "git push -u origin b"],
            "git push origin c",
            "git push",
        ),
        (["npm ci"] * 3, "npm ci", "npm install left-pad"),
        (
            ["curl https://docs.example.test/a"] * 3,
            "curl https://docs.example.test/b",
            "curl https://example.test/",
        ),
        (["cat ../plain/README.md"] * 3, "cat ../plain/src/app.py", "cat ~/notes/diary.txt"),
    ],
)
def test_three_approvals_are_suggested_for_their_project(coding, approved, passes, still_held):
    past = [(call(line), 1, 1, 0, 0) for line in approved]
    assert suggest(past[:2], coding) == []
    assert suggest([*past, (call(passes), 1, 0, 1, 0)], coding) == []
    after = coding._replace(rules=add_suggestions(coding.rules, suggest(past, coding)))
    verdicts = [
        decide(after, each).decision for each in (call(passes), call(still_held), call(passes, "leaky"))
    ]
    assert verdicts == ["allow", "hold", "hold"]


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_while_away_a_hold_is_queued_at_once_and_its_answer_counts(paths, agent):
    write_rules(paths, rule("h", "hold", "@send"))
    assert armor("away").returncode != 0
    assert "away until" in armor("away", "for", "8", "hours", terminal=True).stdout
    decision, reason = said(hook(payload("git push"), "--wait", "60", agent=agent))
    assert (decision, "Go on with other work" in reason) == ("deny", True)
    assert said(hook(payload("ls"), agent=agent))[0] == "pass"
    assert "1 call" in armor("back", terminal=True).stdout
    armor("approve", held_ids()["git push"], terminal=True)
    assert said(hook(payload("git push"), agent=agent))[0] == {"claude": "allow", "codex": "pass"}[agent]
    assert said(hook(payload("git push"), agent=agent))[0] == {"claude": "ask", "codex": "deny"}[agent]


def test_a_mode_that_cannot_ask_queues_and_the_agent_cannot_come_back(paths):
    write_rules(paths, rule("h", "hold", "@send"))
    assert "queued" in said(hook(payload("git push", permission_mode="dontAsk"), agent="claude"))[1]
    assert list(held_ids()) == ["git push"]
    assert {said(hook(payload(f"armor {word}")))[0] for word in ("away", "back")} == {"deny"}


def test_an_approval_for_the_session_is_listed_and_taken_back(paths):
    write_rules(paths, rule("h", "hold", "@send"))
    hook(payload("git push"))
    armor("approve", held := held_ids()["git push"], "--for-ticket", terminal=True)
    assert said(hook(payload("git push")))[0] == "pass"
    assert [each["id"] for each in json.loads(armor("approvals", "--given", "--json").stdout)] == [held]
    assert "git push" in armor("approvals").stdout
    assert "Taken back" in armor("reject", held, terminal=True).stdout
    assert said(hook(payload("git push")))[0] == "deny"


def test_an_approval_is_for_the_branch_that_was_shown(paths, own_copy):
    write_rules(paths, rule("h", "hold", "@send"))
    push = payload("git push", cwd=str(own_copy / "plain"))
    hook(push)
    armor("approve", held_ids()["git push"], "--for-ticket", terminal=True)
    assert said(hook(push))[0] == "pass"
    (own_copy / "plain/.git/HEAD").write_text("ref: refs/heads/main\n")
    assert said(hook(push))[0] == "deny"
