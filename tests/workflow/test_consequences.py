import json

import pytest

from armor_tui.analysis.checks import run_checks
from armor_tui.analysis.checks.acceptance import set_accepted
from armor_tui.analysis.checks.grouping import grouped
from armor_tui.analysis.review.change import review
from armor_tui.analysis.review.diff import diff
from armor_tui.base.errors import ArmorError
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.language.parser import parse
from armor_tui.policy.policies import Policies
from armor_tui.typed_commands.runner import run
from armor_tui.views.review import review_tables
from armor_tui.views.table import plain
from armor_tui.workflow.confirm import NotProvenSafe
from armor_tui.workflow.merge import combined
from tests.support import AGENT, armor, rule, typed_rules, write_rules

HOLD, SECRETS = "policy default hold", "policy guard secrets"
CAT = 'policy add allow bash starting with "cat "'
FORCE = 'policy add deny command "git push" with --force'


def change(old, *commands):
    before, after = typed_rules(HOLD, *old), typed_rules(HOLD, *old, *commands)
    return review(diff(before, after), Policies(before), Policies(after), [])


@pytest.mark.parametrize(
    ("old", "command"),
    [
        ([SECRETS], CAT),
        (["policy add deny reading secrets"], CAT),
        (["policy add deny reading secrets"], "policy add allow reading secrets"),
        ([FORCE], "policy add allow command git at the top"),
        ([FORCE], 'policy add hold command "git push" at the top'),
        (['policy add deny bash starting with "git push"'], "policy add allow command git at the top"),
        (["policy add deny mcp__db__drop"], "policy add allow mcp__db__*"),
        (["policy add allow command git", FORCE], "policy move policy2 1"),
        (["policy add allow command git", FORCE], "policy move policy3 2"),
        ([FORCE, "policy add allow command ls"], "policy update policy3: allow command ls or git"),
    ],
)
def test_lifting_a_deny_is_a_risk_that_its_fix_ends(old, command):
    result = change(old, command)
    (lift,) = result.lifts
    assert decide(result.before, lift.call).decision == "deny" != decide(result.after, lift.call).decision
    mended = Policies(lift.fix.build())
    assert decide(mended, lift.call).decision == "deny"
    assert review(diff(result.before.rules, mended.rules), result.before, mended, []).lifts == []


@pytest.mark.parametrize(
    ("old", "command"),
    [
        (['policy add deny bash starting with "rm "'], CAT),
        ([FORCE], "policy add allow command ls"),
        (["policy add deny reading secrets"], "policy add allow reading in the project"),
        ([SECRETS], "policy add allow fetching from example.com, allow mcp__x__y, deny *"),
        (["policy default deny"], CAT),
        ([SECRETS, CAT], "policy add deny mcp__x__y"),
    ],
)
def test_rules_that_cannot_meet_raise_no_alarm(old, command):
    assert change(old, command).lifts == []


def test_one_loosening_among_many_changes_leads():
    denies = [f"policy add deny command tool{number}" for number in range(30)]
    result = change([], *denies[:15], 'policy add allow command "docker compose"', *denies[15:])
    top = plain(review_tables(result)).split("\n")[:10]
    assert any("ALLOW  by #16" in line and "docker compose" in line for line in top)
    assert any(line.startswith("+") and "docker compose" in line for line in top)


def test_alike_findings_are_fixed_together():
    rules = typed_rules(HOLD, *(f"policy add allow bash containing {word}" for word in ("ls", "pwd", "date")))
    (group,) = grouped(run_checks(Policies(rules)))
    mended = combined(rules, [finding.fix.build() for finding in group])
    assert (len(group), len(mended.entries), run_checks(Policies(mended))) == (3, 4, [])


def test_an_acceptance_lasts_until_the_rule_changes():
    rules = typed_rules(HOLD, "policy add allow bash")
    accepted = set_accepted(rules, run_checks(Policies(rules)), accepted=True)
    assert [finding.is_accepted for finding in run_checks(Policies(accepted))] == [True, True]
    widened = parse("policy update policy2: allow ba*").action.apply(accepted)
    assert [finding.is_accepted for finding in run_checks(Policies(widened))] == [False, False]
    result = review(diff(accepted, widened), Policies(accepted), Policies(widened), [])
    assert [finding.check for finding in result.new] == ["broad-allow", "destructive-call"]


def test_a_proposal_cannot_hide_its_risk_by_accepting_it(context, paths):
    write_rules(paths, rule("rest", "hold", "*"))
    agent = context._replace(actor=AGENT)
    run(agent, parse("policy add allow bash"))
    reply = run(agent, parse("policy accept policy1 broad-allow"))
    assert [finding["check"] for finding in reply.data["findings"]] == ["broad-allow", "destructive-call"]
    assert "1 new risk, 1 accepted risk" in plain(reply.tables)
    assert armor("check", "--pending", "--policy", paths.policy).returncode == 1


def test_only_a_person_accepts_a_risk(context, paths):
    write_rules(paths, rule("all", "allow"), rule("rest", "hold", "*"))
    with pytest.raises(ArmorError, match="It has: broad-allow"):
        run(context, parse("policy accept all wide-allow"))
    run(context, parse("policy accept all broad-allow"))
    script = context._replace(actor=context.actor._replace(doubt="no terminal", may_tighten=True))
    with pytest.raises(NotProvenSafe, match="accept a risk"):
        run(script, parse("yes"))
    run(context, parse("yes"))
    checked = armor("check", "--policy", paths.policy)
    assert (checked.returncode, "1 accepted" in checked.stdout, "RISK" in checked.stdout) == (0, True, False)
    run(context, parse("policy unaccept all broad-allow"))
    run(context, parse("yes"))
    assert armor("check", "--policy", paths.policy).returncode == 1


def test_an_act_deny_is_a_risk_under_the_plugin_alone(paths):
    paths.policy.write_text(json.dumps(typed_rules(HOLD, FORCE).to_json()))
    codes = [
        armor("check", "--policy", paths.policy, "--enforcer", name).returncode
        for name in ("armor", "armorcodex")
    ]
    assert codes == [0, 1]


def test_the_calls_shown_are_ones_that_someone_would_run():
    denies = [f'policy add deny bash matching "^{program}( |$)"' for program in ("curl", "sudo")]
    result = change(denies, 'policy add allow bash starting with "curl "')
    lines = [each.call.line for each in result.calls if each.before == "deny"]
    assert lines and all("://" in line or " -" in line or "localhost" in line for line in lines)
