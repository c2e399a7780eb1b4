import json

import pytest

from armor_tui.analysis.checks import run_checks
from armor_tui.base.errors import ArmorError
from armor_tui.policy.phrases import phrase
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.moment import Moment
from armor_tui.policy.rules.wording import in_words
from tests.looking.judging import CODING, verdict_on
from tests.support import armor, on_disk, rule, rule_set, typed_rules, write_rules

MOMENT = Moment("~/app", "2030-01-01T00:00:00Z")
HOUR = "2030-01-01T01:00:00Z"


def added(words, *before):
    return typed_rules(*before, f"policy add {words}", moment=MOMENT)


@pytest.mark.parametrize(
    ("typed", "params", "row"),
    [
        (
            "deny sending to branch main or master",
            {"on": ["branch:main", "branch:master"]},
            "sending  to branch main, master",
        ),
        ("deny writing on the default branch", {"on": ["branch:@default"]}, "writing  on the default branch"),
        (
            'allow command "git push" to branch "feat/*"',
            {"command": ["git push"], "on": ["branch:feat/*"]},
            'git push  to branch "feat/*"',
        ),
        (
            'hold any act on cluster or account "*prod*"',
            {"on": ["cluster:*prod*", "account:*prod*"]},
            'any act  on cluster or account "*prod*"',
        ),
        (
            "allow installing here for an hour",
            {"projects": ["~/app"], "until": HOUR},
            "installing  in this project  60 min left",
        ),
        (
            "allow deleting in this project",
            {"in": ["project"], "projects": ["~/app"]},
            "deleting  in this project",
        ),
        (
            "allow reading in docs in this project",
            {"in": ["docs"], "projects": ["~/app"]},
            "reading in docs  for this project",
        ),
        (
            'hold running for project "~/downloads/*"',
            {"projects": ["~/downloads/*"]},
            "running  for project ~/downloads/*",
        ),
        ("allow sending for 60m", {"until": HOUR}, "sending  60 min left"),
        ("deny sending to host intranet", {"in": ["intranet"]}, "sending to intranet"),
        (
            "deny pushes to branch main",
            {"command": ["git push"], "on": ["branch:main"]},
            "git push  to branch main",
        ),
        ("deny anything on cluster prod", {"on": ["cluster:prod"]}, "any act  on cluster prod"),
        ("allow installs in this repo", {"projects": ["~/app"]}, "installing  in this project"),
        ("deny writing in account", {"in": ["account"]}, "writing in account"),
    ],
)
def test_the_words_are_stored_shown_and_read_back(typed, params, row):
    (made,) = added(typed).entries
    assert made.raw["params"] == params
    assert phrase(made, "", MOMENT).text() == row
    assert added(in_words(made)).entries[0].reach == made.reach


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ('deny command "git push" to main', "did you mean branch main?"),
        ('allow command "git push" to feat/*', "did you mean branch"),
        ("deny sending to main", "did you mean branch main?"),
        ("deny sending to branch origin/main", "did you mean branch main?"),
        ("deny git push to branch main", 'Did you mean: policy add deny command "git push" to branch main'),
        ('deny command "git push to main"', "to branch main"),
        ("deny sending for 1 hour", "only an allow can expire"),
        ("allow bash containing x for 1 hour", "the plugin would widen"),
        ("allow webfetch in this project", "the plugin would widen"),
        ("deny bash on branch main", "the plugin would widen"),
        ("deny installing on branch main", "never on a branch"),
        ("allow sending for 400 days", "limit of a year"),
    ],
)
def test_what_would_mislead_is_refused(typed, said):
    with pytest.raises(ArmorError, match=said):
        added(typed)


@pytest.mark.parametrize(
    ("typed", "under"),
    [
        ("allow sending for 1 hour", "hold any act on"),
        ("allow sending on cluster prod-ro", "deny reading secrets"),
        ("allow reading in .env.local", "hold using"),
        ('allow command "git push" with --force to branch feat/*', "deny bash"),
    ],
)
def test_a_new_allow_goes_below_the_stricter_rules_unless_it_is_an_exception(typed, under):
    known = {each.reach for each in typed_rules(CODING).entries}
    entries = added(typed, CODING).entries
    at = next(at for at, each in enumerate(entries) if each.reach not in known)
    assert in_words(entries[at - 1]).startswith(under)
    assert added(f"{typed} at the top", CODING).entries[0].reach == entries[at].reach


def test_a_command_allowed_here_touches_no_path_elsewhere_and_a_work_tree_counts(made_up):
    typed = CODING, "policy add allow command rm or 'npm ci' in this project"
    assert [
        verdict_on(line, *typed).decision for line in ("rm notes.md", "npm ci", "rm ~/notes/diary.txt")
    ] == ["allow", "allow", "hold"]
    assert verdict_on("npm ci", *typed, cwd="app-wt").decision == "allow"


def test_an_expired_rule_matches_nothing_and_the_next_change_drops_it(paths):
    write_rules(
        paths,
        rule("old", "allow", "@install", params={"until": "2020-01-01T00:00:00+02:00"}),
        rule("d", "hold", "*"),
    )
    assert json.loads(armor("test", "npm ci", "--json").stdout)["decision"] == "hold"
    assert "expired" in armor("policy", "list").stdout
    assert "goes below" not in armor("policy", "add", "deny", "sending", terminal=True).stdout
    armor("yes", terminal=True)
    assert [each["tool"] for each in on_disk(paths)["policy"]["rules"]] == ["@send", "*"]


def test_a_shared_file_cannot_name_projects(home):
    (home / "app/.git").mkdir(parents=True)
    words = "policy", "add", "allow installing for project ~/app", "--policy", home / "app/.armor-policy.json"
    assert "a shared file cannot" in armor(*words, terminal=True).stderr


def test_a_stored_host_with_no_dot_is_offered_the_branch():
    stored = rule_set(rule("a", "deny", "@*", params={"command": ["git push"], "in": ["main"]}))
    (finding,) = (each for each in run_checks(Policies(stored)) if each.check == "bare-host")
    assert in_words(finding.fix.build().entries[0]) == 'deny command "git push" to branch main'


@pytest.mark.parametrize(
    ("stop", "allow", "line"),
    [
        ("deny sending", 'command "git push"', "git push"),
        ("hold installing", 'command "npm install"', "npm install"),
        ("hold bash", "running in the project", "pytest"),
        ('deny bash starting with "git push"', 'command "git push origin"', "git push origin x"),
    ],
)
def test_an_allow_that_would_do_nothing_is_an_exception(made_up, stop, allow, line):
    assert verdict_on(line, CODING, f"policy add {stop}", f"policy add allow {allow}").decision == "allow"


@pytest.mark.parametrize(
    "line", ["npm install -g x", "pip install --user x", "cd ../plain && npm install", "brew install jq"]
)
def test_installing_here_stays_here(made_up, line):
    assert verdict_on(line, CODING, "policy add allow installing here").decision == "hold"
