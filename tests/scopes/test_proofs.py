"""A proof covers every target, project and time."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from armor_tui.acts.act import Act, Aim, CommandActs, Invocation, Kind, Place, Sort
from armor_tui.acts.machine import Machine
from armor_tui.analysis.proof.change import compare
from armor_tui.policy.call import Scope, shell_call
from armor_tui.policy.judging.evaluator import decide, judge_reading
from armor_tui.policy.judging.reading import Reading
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.from_json import read_rule
from armor_tui.policy.rules.moment import Moment
from tests.support import rule, rule_set, typed_rules

_TIMES = ["2030-01-01T00:00:00Z", "2031-01-01T00:00:00Z"]
_ON = "branch:main branch:Main branch:* branch:feat/* branch:*/a branch:@default cluster:*prod* cluster:prod".split()
_rules = st.builds(
    lambda action, kind, params: rule("r", action, f"@{kind}", params=params),
    st.sampled_from(["allow", "allow", "deny", "hold"]),
    st.sampled_from(["*", "*", "send", "send", "write", "admin"]),
    st.fixed_dictionaries(
        {},
        optional={
            "on": st.lists(st.sampled_from(_ON), min_size=1, max_size=2),
            "projects": st.lists(st.sampled_from(["~/a", "~/*", "~/A/b"]), min_size=1, max_size=1),
            "until": st.sampled_from(_TIMES),
        },
    )
    | st.sampled_from(
        [{"with": ["--force"], "on": ["branch:*"]}, {"in": ["service"]}, {"command": ["git push"]}]
    ),
).filter(lambda raw: not read_rule(raw).error)


@st.composite
def _edits(draw):
    old = draw(st.lists(_rules, min_size=1, max_size=4))
    new = list(old)
    taken = new.pop(draw(st.integers(0, len(new) - 1)))
    for added in draw(st.sampled_from([[], [taken], [taken], [taken | {"action": "deny"}], [draw(_rules)]])):
        new.insert(draw(st.integers(0, len(new))), added)
    last = draw(st.sampled_from([[], [rule("d", "hold", "*")], [rule("d", "deny", "*")]]))
    return Policies(rule_set(*old, *last)), Policies(rule_set(*new, *last))


def _readings():
    branches = [
        Aim(Sort.BRANCH, name, name in ("main", "feat/a"))
        for name in ("main", "Main", "feat/a", "feat/b", "")
    ]
    clusters = [Aim(Sort.CLUSTER, name) for name in ("prod", "x-prod", "")]
    plain = Invocation("git", words=("push",), operands=("push",))
    acts = [
        *(Act(Kind.SEND, Place.SERVICE, "", plain, on=on) for on in (None, *branches, *clusters)),
        *(
            Act(Kind.SEND, Place.SERVICE, "", plain._replace(flags=frozenset({"--force"})), on=on)
            for on in branches[2:]
        ),
        Act(Kind.SEND, Place.WEB, "a.org", plain, on=branches[0]),
        *(
            Act(Kind.WRITE, place, on=on)
            for place in (Place.PROJECT, Place.HOME)
            for on in (None, branches[0])
        ),
        *(Act(Kind.ADMIN, on=on) for on in (None, *clusters)),
    ]
    for folder, at in product(["~/a", "~/a/b", "/srv/c"], ["", *_TIMES]):
        reading = Reading(shell_call("git push", Scope(cwd=folder))._replace(at=at), Machine())
        yield from (reading.doing_instead([CommandActs((act,))]) for act in acts)


_READINGS = list(_readings())


@settings(max_examples=max(settings().max_examples, 400))
@given(_edits())
def test_no_act_is_looser_where_the_proof_says_so(edit):
    proof = compare(*edit)
    for example in proof.examples:
        verdicts = [decide(side, example.call, example.enforcer).decision for side in edit]
        assert verdicts == [example.before, example.after]
    for reading in _READINGS if proof.is_no_looser else ():
        before, after = (judge_reading(side, reading).decision.strictness for side in edit)
        assert after == before if proof.direction == "equal" else after >= before, reading.acts


@pytest.mark.parametrize(
    ("direction", "before", "after"),
    [
        ("looser", "deny sending, allow sending for 1 hour", "allow sending for 1 hour"),
        ("looser", "deny sending, allow sending in this project", "allow sending in this project"),
        ("looser", "deny installing for project ~/other", "allow harmless calls"),
        ("looser", "deny sending, allow sending for 1 hour", "deny sending, allow sending for 2 hours"),
        ("stricter", "deny sending, allow sending for 2 hours", "deny sending, allow sending for 1 hour"),
        ("looser", "deny writing on the default branch", "allow harmless calls"),
        ("stricter", "hold any act on cluster prod", "hold any act on cluster *prod*"),
        (
            "equal",
            "allow sending to branch feat/*, deny sending to branch main",
            "deny sending to branch main",
        ),
    ],
)
def test_a_change_of_scope_gets_its_verdict(direction, before, after):
    moment = Moment("~/project", _TIMES[0])
    sides = (
        Policies(typed_rules(f"policy add {text} at the top", moment=moment)) for text in (before, after)
    )
    assert compare(*sides).direction == direction
