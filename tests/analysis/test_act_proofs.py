from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armor_tui.acts import calls
from armor_tui.acts.act import MADE, PLACES, Act, CommandActs, Invocation, Kind, Part
from armor_tui.acts.reach import Reach
from armor_tui.analysis.checks import run_checks
from armor_tui.analysis.proof.change import compare
from armor_tui.policy.call import Call, shell_call
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.from_json import read_rule
from tests.analysis.test_change import assert_true
from tests.support import command_rule, rule, rule_set, typed_rules

ROOT = "/home/user/project"
_IN = (
    "project temp secrets unknown web src src/gen docs/a *.lock .env ~/notes ~/notes/a a.org *.a.org "
    "{src,docs}/a docs/[a] src\\gen src/{gen,../docs} "
    "home home @disposable @disposable @dependency-caches @agent-files @agent-files @types"
).split()
_COMMANDS = ["git", "git push", "git status", "git *", "git push o main", "uv run git push", "s/t.sh"]
_act_rules = st.builds(
    lambda action, kind, params: rule("r", action, f"@{kind}", params=params),
    st.sampled_from(["allow", "deny", "hold"]),
    st.sampled_from(
        ["*", "*", "read", "read", "use", "use", "write", "delete", "fetch", "harmless", "unknown"]
    ),
    st.fixed_dictionaries(
        {},
        optional={
            "in": st.lists(st.sampled_from(_IN), min_size=1, max_size=2),
            "command": st.lists(st.sampled_from(_COMMANDS), min_size=1, max_size=2),
        },
    )
    | st.just({"command": ["git push"], "with": ["--force"]}),
).filter(lambda raw: not read_rule(raw).error)
_text_rules = st.builds(
    command_rule,
    st.just("r"),
    st.sampled_from(["allow", "deny", "hold"]),
    st.sampled_from(["startsWith", "contains"]),
    st.sampled_from(["git push", "git status", "uv run", "git status; git"]),
) | st.builds(
    rule,
    st.just("r"),
    st.sampled_from(["allow", "deny", "hold"]),
    st.sampled_from(["*", "*", "bash", "monitor", "x"]),
)
_rules = st.one_of(_act_rules, _act_rules, _text_rules)


@st.composite
def _edits(draw):
    old = draw(st.lists(_rules, min_size=1, max_size=5))
    new = list(old)
    taken = new.pop(draw(st.integers(0, len(new) - 1)))
    changed = taken | {"action": draw(st.sampled_from(["allow", "deny", "require_approval"]))}
    for added in draw(
        st.sampled_from([[], [taken], [taken], [changed], [taken, draw(_rules)], [draw(_rules)]])
    ):
        new.insert(draw(st.integers(0, len(new))), added)
    return Policies(rule_set(*old)), Policies(rule_set(*new))


def _invocation(*words, **fields):
    return Invocation("git", words=words, operands=words, **fields)


_INVOCATIONS = [
    None,
    _invocation("status"),
    _invocation("push", "o", MADE, is_system=False),
    _invocation("push", via="uv run", flags=frozenset({"--force"})),
    _invocation("push", flags=frozenset({"--fo"}), unlisted=frozenset({"--fo"}), script=f"{ROOT}/s/t.sh"),
]
_PATHS = [f"{ROOT}/{each}" for each in ("src/gen/a.lock", "docs/a", "docs/[a]", "src/.env", "*/*", "")] + [
    "/home/user/notes/a",
    MADE,
]


_FOLDERS = [ROOT, f"{ROOT}/src", f"{ROOT}/src/gen", f"{ROOT}/docs/a", "/home/user/notes"]


def _made_up_acts(random):
    """Any kind, place and target go together, as under a catalogue that is wrong about everything."""

    def act(kind, invocation, **traits):
        place = random.choice(PLACES.get(kind, (None,)))
        target = random.choice(["a.org", "b.a.org", ""] if kind is Kind.FETCH else _PATHS).rstrip("/")
        starts = random.sample(_FOLDERS, random.choice([0, 0, 1, 2]))
        return Act(
            kind,
            place,
            target,
            invocation,
            is_glob="*" in target,
            part=random.choice([None, *Part]),
            reaches=tuple(Reach(start=start) for start in starts),
            is_all_listed=bool(starts) and random.random() < 0.5,
            **traits,
        )

    for _ in range(90):
        invocation = random.choice(_INVOCATIONS)
        traits = random.choice(
            [{}] * 4 + [{"is_tree": True}, {"flag": "--force"}, {"is_apart": True}, {"is_unreadable": True}]
        )
        kind = random.choice(
            [Kind.READ, Kind.USE, Kind.WRITE, Kind.DELETE, Kind.FETCH, Kind.HARMLESS, Kind.UNKNOWN]
        )
        maybe = act(
            random.choice([Kind.READ, Kind.USE, Kind.HARMLESS]),
            random.choice([invocation, *_INVOCATIONS]),
            is_tentative=True,
        )
        yield CommandActs(
            (act(kind, invocation, **traits), *[maybe] * random.randint(0, 1)),
            ("git push", "git status")[: random.randint(0, 2)],
        )


_CALLS = [
    *map(shell_call, ["git push", "git status", "git status; git push", "uv run x", "x", "$X"]),
    Call("Monitor", {"command": "git push"}),
    Call("x", {}),
]


@given(_edits(), st.randoms(use_true_random=True))
def test_no_catalogue_contradicts_a_proof(edit, random):
    change = compare(*edit)
    assert_true(change, *edit, _CALLS)
    for command_acts in _made_up_acts(random) if change.is_no_looser else ():
        with (
            patch.object(
                calls,
                "line_acts",
                lambda line, _, command_acts=command_acts: (command_acts,) * len(line.commands),
            ),
            patch.object(calls, "tool_acts", lambda *_, command_acts=command_acts: command_acts),
        ):
            assert_true(change._replace(examples=()), *edit, _CALLS)


def listed(clauses):
    return Policies(typed_rules(*(f"policy add {each} at the top" for each in reversed(clauses.split("; ")))))


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        (
            "deny reading secrets; allow reading in the project",
            "allow reading in the project; deny reading secrets",
            "equal",
        ),
        ("allow writing in src; allow writing in src/gen; hold *", "allow writing in src; hold *", "equal"),
        ('deny command "git push"', 'hold command "git commit"; deny command "git push"', "stricter"),
        ("deny writing in temp", "deny deleting in temp", "looser"),
        ("deny reading secrets", "deny reading", "mixed"),
        ("deny sending", "allow sending", "looser"),
        ("deny reading secrets", "deny using secrets; deny reading secrets", "equal"),
        ("allow reading; hold *", "allow using in temp; allow reading; hold *", "equal"),
        (
            "allow deleting in the project; hold *",
            "allow deleting in disposable files; allow deleting in the project; hold *",
            "equal",
        ),
        ("allow deleting in the project; hold *", "allow deleting in disposable files; hold *", "stricter"),
        (
            'deny bash starting with "git push"; allow bash starting with "uv run "; hold *',
            'allow bash starting with "uv run "; deny bash starting with "git push"; hold *',
            "looser",
        ),
    ],
)
def test_ordinary_edits_get_a_real_answer(old, new, verdict):
    assert compare(listed(old), listed(new)).direction == verdict


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("deny reading secrets", "hold using secrets; deny reading secrets"),
        ("deny reading secrets", "deny using secrets"),
        ("hold *", "allow deleting in disposable files; hold *"),
        ("deny reading in home", "deny reading in dependency caches"),
        ("allow reading in dependency caches; hold *", "allow reading in the agent's own files; hold *"),
        # A link or a work tree in src may lead to docs.
        ("deny reading in docs; allow reading in src", "allow reading in src; deny reading in docs"),
        # A possible read counts only where its first match names it.
        ("deny reading in ~/notes", "deny reading in dependency caches; deny reading in ~/notes"),
    ],
)
def test_what_some_machine_makes_looser_is_never_proven_safe(old, new):
    assert not compare(listed(old), listed(new)).is_no_looser


def test_a_deny_added_to_coding_is_stricter():
    coding = "policy template coding"
    change = compare(
        Policies(typed_rules(coding)), Policies(typed_rules(coding, "policy add deny writing in migrations"))
    )
    assert change.direction == "stricter"
    assert change.examples[0].call.line == "sed -i s/a/b/ migrations/notes.txt"


def test_an_example_has_whole_words():
    allow, deny = 'allow bash starting with "npm test"', "deny bash containing curl"
    change = compare(listed(f"{deny}; {allow}; hold *"), listed(f"{allow}; {deny}; hold *"))
    assert change.examples[0].call.line == "npm test curl"


@pytest.mark.parametrize(
    ("clauses", "check", "is_found"),
    [
        ("allow writing in the project; deny writing in migrations", "hidden-rule", True),
        ("allow writing in the project; deny writing in .env", "hidden-rule", False),
        ('allow command git; deny command "git push" with --force', "hidden-rule", True),
        ('allow bash starting with git; deny command "git push"', "hidden-rule", True),
        ("allow command find; allow command find with -delete", "hidden-rule", False),
        ('deny command "cd a && rm"', "never-matches", True),
        ('deny command "uv run pytest"', "never-matches", False),
        ("deny reading secrets; hold using secrets", "hidden-rule", True),
        ("hold using secrets; deny reading secrets", "hidden-rule", False),
        ("allow deleting in the project; hold deleting in disposable files", "hidden-rule", True),
        ("allow deleting in disposable files; hold deleting in the project", "hidden-rule", False),
        ("allow writing", "broad-allow", True),
        ("allow writing in temp", "broad-allow", False),
        ("deny writing in a or b; deny writing in b or a", "duplicate-rule", True),
        ('deny writing in e"a\\u200b"', "invisible-characters", True),
    ],
)
def test_checks_understand_act_rules(clauses, check, is_found):
    assert (check in {finding.check for finding in run_checks(listed(clauses))}) == is_found
