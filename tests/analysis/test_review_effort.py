"""What a review saves in effort must not hide what a change does."""

import pytest

from armor_tui.acts.act import Kind
from armor_tui.acts.machine import Machine
from armor_tui.analysis.access import changed_cells
from armor_tui.analysis.access.model import model_of
from armor_tui.analysis.access.sampling import trial_calls
from armor_tui.analysis.checks import lifts_deny
from armor_tui.analysis.proof.change import Direction, compare
from armor_tui.analysis.review.trials import Trials, shift_of
from armor_tui.policy.call import shell_call
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.language.parser import parse
from armor_tui.policy.policies import Policies
from armor_tui.policy.protection.model import Protected
from armor_tui.policy.rules.rule import Effect, RuleSet
from tests.support import command_rule, policies, rule

MANY = " or ".join(f"task{at}" for at in range(100))


def typed(*commands):
    rules = RuleSet()
    for command in commands:
        rules = parse(f"policy {command}").action.apply(rules)
    return Policies(rules)


def test_one_command_among_many_still_shows_its_cells():
    cells = changed_cells(typed("default hold"), typed("default hold", f"add allow command {MANY} or rm"))
    assert any(cell.kind is Kind.DELETE and cell.is_looser for cell in cells)


def test_commands_and_paths_are_not_tried_in_every_combination():
    paths = " or ".join(f"~/work{at}" for at in range(20))
    rules = typed(f"add allow command {MANY} in {paths}").rules
    lines = [call.line for call in trial_calls(rules.entries, model_of(Machine()))]
    assert len(lines) < 300
    assert {"task99", "~/work19"} <= {word for line in lines for word in line.split()}


def test_a_text_allow_is_seen_to_lift_a_text_deny_beside_act_rules():
    start = "default hold", "add deny writing in migrations", "guard secrets"
    found = lifts_deny.find(typed(*start), typed(*start, 'add allow bash starting with "make docs"'))
    assert ["guard secrets" in finding.message for finding in found] == [True]


def test_self_protection_hides_a_shift_only_where_both_sides_have_it():
    protected, call = Protected(files=frozenset({"/etc/ours"})), shell_call("rm /etc/ours")
    old, new = (side._replace(protected=protected) for side in (typed("default hold"), typed()))
    assert Trials(old, new).loosened(call, ARMOR) is None
    assert shift_of(old, new, call, ARMOR) is None
    assert Trials(old, new).loosened(shell_call("pwd"), ARMOR)
    was, now = Trials(new, typed()).loosened(call, ARMOR)
    assert (was.decision, now.decision) == (Effect.DENY, Effect.ALLOW)


@pytest.mark.parametrize(
    ("deny", "allow", "is_lifted"),
    [
        ("terraform destroy", "uv sync", False),
        ("terraform destroy", "terraform", True),
        ("uv sync --frozen", "uv sync", True),
        ("python3 setup.py", "python3", True),
    ],
)
def test_an_allow_by_command_lifts_only_a_text_deny_for_its_own_program(deny, allow, is_lifted):
    start = "default hold", f'add deny bash matching "^{deny}( |$)"'
    found = lifts_deny.find(typed(*start), typed(*start, f'add allow command "{allow}"'))
    assert bool(found) is is_lifted


@pytest.mark.parametrize(
    ("deny", "above"),
    [
        (rule("a", "deny", "bash", params={"workdir": {"$contains": "prod"}}), rule("b", "allow", "@read")),
        (command_rule("a", "deny", "equals", "git  push"), command_rule("b", "hold", "contains", "git push")),
        (
            command_rule("a", "deny", "startsWith", "rm "),
            command_rule("b", "allow", "equals", "rm -rf " + "a" * 2100),
        ),
        (rule("a", "deny", "@send"), command_rule("b", "allow", "equals", "git  push")),
    ],
    ids=["another field", "another spelling", "a long allow", "an act"],
)
def test_a_lift_is_found_that_only_an_odd_call_shows(deny, above):
    rest = rule("rest", "hold", "*")
    (finding,) = lifts_deny.find(policies(deny, rest), policies(above, deny, rest))
    assert finding.entry.id == "b"


def test_a_loosening_is_found_that_only_a_comment_shows():
    deny, allow = (
        command_rule("a", "deny", "contains", ".env"),
        rule("b", "allow", "@*", params={"command": ["rm"]}),
    )
    assert compare(policies(deny), policies(allow, deny)).direction is Direction.LOOSER
