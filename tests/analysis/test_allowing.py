import json

import pytest

from armor_tui.acts.machine import Machine
from armor_tui.agents.logs import read_logs
from armor_tui.analysis.allowing.blockers import add_allows
from armor_tui.analysis.allowing.choices import choices_for, spared_by
from armor_tui.analysis.suggestions import PastCall, add_suggestions, suggest
from armor_tui.base.errors import Refusal
from armor_tui.policy.call import Call, Scope, shell_call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.rules.wording import in_words
from tests.support import CASES, command_rule, policies, rule

HOLD = rule("z", "hold", "*")
HERE = Scope(cwd="/home/dev/app", root="/home/dev/app")


def under(*rules):
    return policies(*rules)._replace(machine=Machine(home="/home/dev"))


def call(line):
    return shell_call(line, HERE) if isinstance(line, str) else line._replace(scope=HERE)


def past(line, **outcomes):
    return PastCall(call(line), 2, **outcomes)


def words(found):
    return [in_words(each.rule).removeprefix("allow ") for each in found]


def verdicts(before, rules, *lines, enforcer="armor"):
    return [decide(before._replace(rules=rules), call(line), enforcer).decision for line in lines]


def test_suggestions_are_act_rules_ranked_by_prompts():
    lines = "git status", "cat a", "ls", "cd a && npm run lint", "cd b", Call("mcp__db__list_tables", {})
    found = suggest(map(past, lines), under(HOLD))
    assert dict(zip(words(found), (each.times for each in found), strict=True)) == {
        "reading in the project": 6,
        "harmless calls": 4,
        'running in the project by command "npm run lint"': 2,
        "mcp__db__list_tables": 2,
    }
    assert [each.times for each in found] == [6, 4, 2, 2]


@pytest.mark.parametrize(
    "line",
    [
        *("python -c 1", "bash -c $X", "npx build", "sudo ls", "rm build", "git push", "git reset --hard"),
        *(
            "cat .env",
            "cat ~/notes",
            "gh auth token",
            "printenv",
            "frob status",
            "npm run deploy",
            "go run .",
        ),
        *("echo x > .git/config", "echo x >> ~/.bashrc", "pip install x", "node", "make", "ls && rm a"),
        Call("mcp__db__get_and_delete", {}),
        Call("apply_patch", {}),
        Call("Edit", {"file_path": "/home/dev/app/.claude/settings.json"}),
    ],
)
def test_nothing_dangerous_is_suggested_even_if_approved(line):
    assert suggest([past(line, approved=2)], under(HOLD)) == []


@pytest.mark.parametrize(
    "line",
    ["touch a", "./x.sh", "make docs", Call("Edit", {"file_path": "src/a.py"})],
)
def test_more_than_looking_needs_an_approval(line):
    assert suggest([past(line)], under(HOLD)) == []
    assert [each.approved for each in suggest([past(line, approved=1)], under(HOLD))] == [1]


@pytest.mark.parametrize("default", ["hold", "deny", "allow"])
def test_suggestions_do_not_add_up_to_a_rejected_line(default):
    calls = [past("ls"), past("ls -l"), past("git commit -m a"), past("ls && git commit -m b", rejected=1)]
    assert words(suggest(calls, under(rule("z", default, "*")))) == ["reading in the project"]


def test_a_call_that_nobody_was_asked_about_is_no_prompt():
    assert suggest([past("ls", unasked=2)], under()) == []
    assert len(suggest([past("ls", unasked=2)], under(HOLD))) == 1


def test_a_suggestion_never_goes_over_a_deny_or_a_hold_that_names_it():
    secret = command_rule("a", "deny", "contains", ".env")
    before = under(secret, command_rule("b", "hold", "startsWith", "git log"), rule("c", "hold"))
    after = add_suggestions(before.rules, suggest(map(past, ("cat a", "git log")), before))
    assert verdicts(before, after, "cat a", "cat .env", "git log") == ["allow", "deny", "hold"]
    assert suggest([past("cat a")], under(rule("c", "hold"), secret)) == []


def test_for_the_plugin_allows_are_text_and_take_no_chain():
    before, lines = under(HOLD), ("git status -s", "git status && rm a", "git status\nrm a")
    suggested = add_suggestions(before.rules, suggest([past("git status")], before, "armorcodex"))
    drafted = add_allows(before.rules, choices_for(before, call("git status"), "armorcodex")[-1].allows)
    for rules in (suggested, drafted):
        assert verdicts(before, rules, *lines, enforcer="armorcodex") == ["allow", "hold", "hold"]


def test_a_transcript_tells_what_the_person_answered():
    store = read_logs([CASES / "claude-logs" / "claude-transcript.jsonl"])
    found = [PastCall(*each) for each in store.with_outcomes()]
    assert {each.call.line for each in found if each.rejected} == {"touch holdme2", "mkdir never"}
    assert (sum(each.approved for each in found), sum(each.times for each in found)) == (2, store.calls)


def test_a_hold_that_nobody_answered_is_not_rejected(tmp_path):
    reasons = {"ls": "rejected by a person, after it was held", "pwd": "held"}
    entries = (
        {"tool": "Bash", "input": {"command": line}, "outcome": "hold", "decision": "deny", "reason": reason}
        for line, reason in reasons.items()
    )
    (log := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, entries)))
    assert [(each[0].line, *each[1:]) for each in read_logs([log]).with_outcomes()] == [("ls", 0, 0, 1, 0)]


@pytest.mark.parametrize(
    ("line", "near"),
    [
        ("cd api && uv run pytest > /tmp/t.log && git push origin main", "git push origin other"),
        ("rm build", "rm src/build"),
        ("rm 'a*'", "rm ab"),
        ("python -c 'print(1)'", "python -c 'print(2)'"),
        ("cat .env", "cat api/.env"),
        ("FOO=1 make docs", "FOO=2 make docs"),
        ("npm install left-pad", "npm install other"),
        ("sudo ls", "sudo rm a"),
        (Call("Edit", {"file_path": "src/a.py"}), Call("Edit", {"file_path": "src/b.py"})),
        (Call("mcp__my-db__drop", {}), Call("mcp__my-db__other", {})),
    ],
)
def test_every_choice_lets_the_line_through_and_the_first_little_else(line, near):
    before = under(HOLD)
    drafts = [add_allows(before.rules, choice.allows) for choice in choices_for(before, call(line))]
    assert verdicts(before, drafts[0], near) == ["hold"]
    for rules in drafts:
        assert verdicts(before, rules, line, "cat ~/.ssh/id_rsa") == ["allow", "hold"]


def test_no_choice_opens_a_folder_above_the_project():
    before, scope = under(HOLD), Scope(cwd="/srv/app", root="/srv/app")
    for choice in choices_for(before, shell_call("echo > /srv/log", scope)):
        after = before._replace(rules=add_allows(before.rules, choice.allows))
        assert decide(after, shell_call("echo > a", scope)).decision == "hold"


def test_wider_choices_spare_more_and_own_up_to_what_was_rejected():
    before = under(HOLD)
    calls = [past("rm a"), past("rm b"), past("rmdir c", rejected=1), past("ls")]
    spared = spared_by(choices_for(before, call("rm a")), calls, before)
    assert [(each.times, each.rejected) for each in spared] == [(2, []), (4, []), (6, ["rmdir c"])]


@pytest.mark.parametrize(
    ("rules", "line", "why"),
    [
        ([command_rule("a", "deny", "startsWith", "rm"), HOLD], "ls && rm a", "never lifts a deny"),
        ([rule("a", "hold"), command_rule("b", "deny", "contains", "-rf")], "rm a", "could lift the deny"),
        ([HOLD], "echo 'a", "cannot be read"),
        ([], "ls", "already"),
    ],
)
def test_it_says_why_no_rule_can(rules, line, why):
    with pytest.raises(Refusal, match=why):
        choices_for(under(*rules), call(line))


def test_no_rule_is_drafted_against_self_protection(context):
    with pytest.raises(Refusal, match="No rule outranks that"):
        choices_for(context.policies(), shell_call("armor yes"))
