import shlex

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from armor_tui.acts.act import Part, Place
from armor_tui.base.errors import ArmorError
from armor_tui.policy.language.parser import completions, parse, parse_arguments
from armor_tui.policy.rules.act_wording import KEYWORDS, KIND_WORDS
from armor_tui.policy.rules.from_json import read_rule
from armor_tui.policy.rules.wording import guard_of, in_words
from tests.policy.test_language import made
from tests.support import armor, on_disk, rule, rule_set

SHOWN_AS_TYPED = {
    "allow reading in the project or temp": ("@read", {"in": ["project", "temp"]}),
    "deny reading secrets": ("@read", {"in": ["secrets"]}),
    'hold writing in .github/workflows or "*.lock"': ("@write", {"in": [".github/workflows", "*.lock"]}),
    "deny writing outside the project": ("@write", {"in": ["temp", "home", "system", "unknown"]}),
    "hold deleting outside the project or temp": ("@delete", {"in": ["home", "system", "unknown"]}),
    "allow fetching from docs.python.org": ("@fetch", {"in": ["docs.python.org"]}),
    "deny sending to the web or unknown": ("@send", {"in": ["web", "unknown"]}),
    'allow command "git status" or "git log"': ("@*", {"command": ["git status", "git log"]}),
    'deny command "git push" with --force or -f': (
        "@*",
        {"command": ["git push"], "with": ["--force", "-f"]},
    ),
    "allow command rm in the project": ("@*", {"in": ["project"], "command": ["rm"]}),
    "allow command sort with -o in temp": ("@*", {"in": ["temp"], "command": ["sort"], "with": ["-o"]}),
    "deny writing in src by command sed with -i": (
        "@write",
        {"in": ["src"], "command": ["sed"], "with": ["-i"]},
    ),
    "deny any act in secrets or controls": ("@*", {"in": ["secrets", "controls"]}),
    "allow harmless calls": ("@harmless", None),
    "hold administering": ("@admin", None),
    "deny unknown calls": ("@unknown", None),
}


@pytest.mark.parametrize("words", SHOWN_AS_TYPED)
def test_a_form_is_stored_and_shown_as_typed(words):
    for command in (
        parse(f"policy add {words}"),
        parse_arguments(["policy", "add", words]),
        parse_arguments(["policy", "add", *shlex.split(words)]),
    ):
        (added,) = command.action.apply(rule_set()).entries
        assert (added.raw["tool"], added.raw.get("params")) == SHOWN_AS_TYPED[words]
        assert in_words(added) == words


@pytest.mark.parametrize(
    ("typed", "rules"),
    [
        ("hold installing and sending", ["hold sending", "hold installing"]),
        ("allow reading, writing in temp", ["allow writing in temp", "allow reading in temp"]),
        ("deny reading secrets and writing controls", ["deny writing controls", "deny reading secrets"]),
        ("Allow Reading In Project, temp, or system", ["allow reading in the project or temp or system"]),
        ("deny writing to a,b, hold bash", ["hold bash", "deny writing in a or b"]),
        ("deny fetching outside local", ["deny fetching from service or the web or unknown"]),
        ("deny installing command pip", ["deny installing by command pip"]),
        ("deny command rm in src with -r", ["deny command rm with -r in src"]),
        ("allow reading, hold everything else", ["allow reading", "hold *"]),
        ("allow read, deny write", ["deny write", "allow read"]),
        ("deny command, hold command containing x", ["hold command containing x", "deny command"]),
        ('deny "reading"', ['deny "reading"']),
    ],
)
def test_words_make_these_rules(typed, rules):
    assert made(f"policy add {typed}") == rules


def test_everything_else_is_the_default():
    start = rule("a", "allow"), rule("b", "hold", "*")
    assert made("policy add deny everything else", *start) == ["allow bash", "deny *"]


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("deny writting in src", "mean: policy add deny writing in src"),
        ("hold instaling", "mean: policy add hold installing"),
        ("deny write in src", "mean: policy add deny writing in src"),
        ("deny edit outside the project", "mean: policy add deny writing outside the project"),
        ("deny reading secret", "mean: policy add deny reading secrets"),
        ("deny reading in secret", "mean: policy add deny reading in secrets"),
        ("allow reading in projcet", "mean: policy add allow reading in project"),
        ("allow reading in the projcet", "mean: policy add allow reading in the project"),
        ("deny writing migrations", "mean: policy add deny writing in migrations"),
        ("deny writing in a and b", "mean: policy add deny writing in a or b"),
        ("allow command git status", 'mean: policy add allow command "git status"'),
        ("deny command git push -f", 'mean: policy add deny command "git push" with -f'),
        ("allow harmless", "calls"),
        ("hold installing in temp", "has no place"),
        ("deny sending and writing in src", "a clause for each"),
        ("deny writing outside src", "a rule for it above"),
        ("hold bash and sending", "Repeat the effect"),
        ("allow reading in the web", "no place"),
        ("allow fetching from https://a.org", "a host alone"),
        ("deny command rm with force", "a flag"),
        ("deny writing in", "a place or a path"),
    ],
)
def test_a_near_miss_gets_its_cure(typed, cure):
    with pytest.raises(ArmorError) as raised:
        parse(f"policy add {typed}")
    assert cure in str(raised.value)


def test_completion():
    assert completions("policy add deny writi") == ["writing"]
    assert completions("policy add deny fetching fr") == ["from"]
    assert completions("policy add deny fetching from ") == ["local", "service", "the web", "unknown"]
    assert completions("policy add deny writing in the p") == ["project"]
    assert completions("policy add deny writing in p") == ["project"]
    assert completions("policy add allow usi") == ["using"]
    assert completions("policy add allow deleting in d") == ["disposable files"]
    assert completions("policy add allow reading in d") == ["dependency caches"]
    assert completions("policy add deny command rm w") == ["with"]


_TEXTS = st.one_of(
    st.sampled_from(
        sorted(
            {
                *KEYWORDS,
                *map(str, Place),
                *map(str, Part),
                "disposable",
                "Or",
                "secret",
                "--a=b",
                "a,",
                "a,b",
                "*.x.org",
            }
        )
    ),
    st.text(min_size=1, max_size=6),
    st.text("\"'\\, e“-", min_size=1, max_size=5),
)
_PLACES = st.lists(st.sampled_from(list(map(str, Place))) | _TEXTS, max_size=4, unique=True)
_FLAGS = st.lists(_TEXTS.map("-{}".format), max_size=2, unique=True)


@given(st.sampled_from(list(KIND_WORDS)), _PLACES, st.lists(_TEXTS, max_size=2, unique=True), _FLAGS)
def test_an_act_rule_in_words_parses_back(kind, places, commands, flags):
    params = {
        key: texts for key, texts in {"in": places, "command": commands, "with": flags}.items() if texts
    }
    first = read_rule(rule("a", "hold", f"@{kind or '*'}", params=params))
    assume(not first.error and all(len(set(texts)) == len(texts) for texts in first.act[1:]))
    (second,) = parse(f"policy add {in_words(first)}").action.apply(rule_set()).entries
    assert (second.effect, second.reach) == (first.effect, first.reach)


def test_the_coding_template():
    rules = parse("policy template coding").action.apply(rule_set()).entries
    assert list(dict.fromkeys(guard_of(each) or in_words(each) for each in rules)) == [
        "wipe",
        "pipe-to-shell",
        'deny command "git push" with --force or -f or --mirror',
        "hold using secrets",
        "deny reading secrets",
        'hold any act on cluster or account "*prod*"',
        "allow harmless calls",
        "allow reading in the project or temp or system or dependency caches or the agent's own files",
        "allow writing in the project or temp or the agent's own files",
        "allow deleting in temp or disposable files",
        "allow running in the project or temp",
        "allow fetching from local or service",
        "hold *",
    ]


def test_the_coding_policy_is_honest_and_fits_a_screen(paths):
    assert (
        "can do anything that its process can" in armor("policy", "template", "coding", terminal=True).stdout
    )
    armor("yes", terminal=True)
    lines = armor("policy", "list").stdout.splitlines()
    assert len(lines) < 22
    # The rule about reading fits in the editor, but not beside this list's column of ids.
    assert [line.split()[3] for line in lines if len(line) > 80] == ["reading"]
    assert lines[-1].endswith("HOLD    everything else")


def test_shell_words_keep_a_tilde_and_armors_own_flags(paths, home):
    words = f"deny writing in {home}/a or {home}/b by command gh with -x or --json, deny x equal to {home}/c"
    armor("policy", "add", *words.split())
    text, act = on_disk(paths, "policy-pending.json")["proposedPolicy"]["rules"]
    assert act["params"] == {"in": ["~/a", "~/b"], "command": ["gh"], "with": ["-x", "--json"]}
    assert text["anyParam"] == {"$equals": f"{home}/c"}
