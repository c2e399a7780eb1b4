import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armor_tui.acts.act import Kind, Place
from armor_tui.acts.machine import Machine
from armor_tui.analysis.access import ActCell, access_of, changed_cells
from armor_tui.analysis.access.grid import verdicts_of
from armor_tui.analysis.access.set_cell import with_verdict
from armor_tui.analysis.allowing.choices import choices_for
from armor_tui.analysis.checks import run_checks
from armor_tui.analysis.drafting import rule_for
from armor_tui.analysis.examples.at_cell import calls_at
from armor_tui.analysis.review.change import review
from armor_tui.analysis.suggestions import suggest
from armor_tui.analysis.tidy import tidy
from armor_tui.base.errors import Refusal
from armor_tui.policy.call import shell_call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect, RuleSet
from armor_tui.policy.shared.model import Shared, Sharing
from armor_tui.views.access_cell import cell_tables
from tests.analysis.test_shared_proofs import DENY, HERE, HOLD, NO_PUSH, PUSH, THERE, rules, team
from tests.support import rule_set

FILE = f"{HERE}/.armor-policy.json"
INSTALL = ActCell(Kind.INSTALL)
_WHAT = ["installing", "reading", "writing in home", "deleting", "sending", "reading secrets"]
_RULE = st.builds("{} {}".format, st.sampled_from(["allow", "hold", "deny"]), st.sampled_from(_WHAT))
_LISTS = st.lists(_RULE, max_size=3, unique=True)


@settings(deadline=None)
@given(_LISTS, st.sampled_from([[], [HOLD], [DENY]]), _LISTS, st.none() | _LISTS)
def test_a_cell_has_the_verdict_of_its_acts(own, default, now, trusted):
    policies = team(own + default, now, trusted)
    cells = access_of(policies).cells
    assert verdicts_of(policies) == {act_cell: cell.decision for act_cell, cell in cells.items()}
    for act_cell in (INSTALL, ActCell(Kind.READ, Place.PROJECT), ActCell(Kind.DELETE, Place.HOME)):
        assert cells[act_cell].decision is decide(policies, calls_at(act_cell)[0]).decision
        assert not cells[act_cell].exceptions


def test_only_the_current_projects_file_counts():
    found = [access_of(team([], ["deny installing"], root=root)).cells[INSTALL] for root in (HERE, THERE)]
    assert [cell.decision for cell in found] == ["deny", "allow"]


def test_a_shared_rule_is_not_taken_for_ones_own():
    policies = team(["allow command pip", HOLD], ["deny installing"])
    access = access_of(policies)
    assert access.cells[INSTALL].to_json(access.name)["rule"] == f"{FILE}#policy1"
    assert access.cells[INSTALL].exceptions == ()
    rule, example = cell_tables(policies, access, INSTALL)[0].rows
    assert (rule[1].text, FILE in rule[2].text, example[0].text.strip()) == ("shared #1", True, "DENY")


def test_a_cell_cannot_be_set_against_a_shared_rule():
    with pytest.raises(Refusal, match=f"#1 of {FILE} keeps installing denied"):
        with_verdict(team([HOLD], ["deny installing"]), INSTALL, Effect.ALLOW)


def test_holding_what_a_shared_rule_allows_takes_a_rule():
    policies = team([HOLD], ["allow installing"])
    held = policies._replace(rules=with_verdict(policies, INSTALL, Effect.HOLD))
    assert decide(held, calls_at(INSTALL)[0]).decision == "hold"


def test_the_cells_that_trust_or_a_shared_allow_moves():
    trusting = team([HOLD], ["allow installing"], None), team([HOLD], ["allow installing"])
    editing = (Policies(rules(each), rules_are_shared=True) for each in ([], ["allow installing"]))
    for cells in (review([], *trusting, []).cells, changed_cells(*editing)):
        assert [each[:4] for each in cells] == [(Kind.INSTALL, None, "hold", "allow")]


def test_the_review_of_trust_has_the_files_findings_and_no_fix():
    finding, destructive = review(
        [], team([HOLD], ["allow bash"], None), team([HOLD], ["allow bash"]), []
    ).new
    assert "armor-policy.json lets `terraform destroy" in destructive.message
    assert (finding.check, finding.fix) == ("broad-allow", None)


@pytest.mark.parametrize(
    ("added", "expected"), [([NO_PUSH], []), (["allow everything else"], ["broad-allow"])]
)
def test_a_shared_file_has_no_default_and_no_plugin(added, expected):
    assert [each.check for each in run_checks(Policies(rules(added), rules_are_shared=True))] == expected


def test_a_broken_shared_file_is_a_risk_and_closes_every_cell():
    policies = Policies(rules([HOLD]), sharing=Sharing(lambda _: [Shared(FILE, RuleSet(fault="No JSON."))]))
    assert [each.check for each in run_checks(policies, with_plugin=False)] == ["unreadable"]
    assert access_of(policies).fault == f"{FILE}: No JSON."


def test_a_way_round_a_deny_is_found_although_this_project_closes_it():
    policies = team(['deny bash starting with "git push"'], [NO_PUSH])
    (finding,) = (each for each in run_checks(policies) if each.check == "avoidable-deny")
    assert finding.message.endswith("is allowed without the shared files.")


@pytest.mark.parametrize("tool", ["bash", "*"])
def test_tidying_leaves_no_hold_to_the_default(tool):
    read = {"id": "a", "action": "allow", "tool": "read"}
    hold = {"id": "b", "action": "require_approval", "tool": tool}
    end = read | {"id": "c"} if tool == "*" else hold | {"id": "c", "tool": "*"}
    policies = team([], [PUSH])._replace(rules=tidy(rule_set(read, hold, end), Machine()).rules)
    assert decide(policies, shell_call("git push")).decision == "hold"


@pytest.mark.parametrize("trusted", [None, "same", []])
def test_no_allow_is_offered_for_what_a_shared_rule_stops(trusted):
    policies, call = team([HOLD], ["hold reading"], trusted), shell_call("cat a.txt")
    assert suggest([(call, 9)], team([HOLD], []))
    assert suggest([(call, 9)], policies) == []
    with pytest.raises(Refusal, match=f"held by {FILE}"):
        choices_for(policies, call)


def test_a_deny_is_drafted_for_a_call_that_a_shared_rule_allows():
    rule, place = rule_for(team(["allow command ls", HOLD], [PUSH]), shell_call("git push"))
    assert (rule.effect, place) == ("deny", 1)
