"""Rules about using a secret and about the parts of places, on acts that are given as they are."""

from unittest.mock import patch

import pytest

from armor_tui.acts import calls
from armor_tui.acts.act import Act, CommandActs, Invocation, Kind, Part, Place
from armor_tui.analysis.access import ActCell, access_of
from armor_tui.analysis.allowing.blockers import add_allows
from armor_tui.analysis.allowing.choices import choices_for
from armor_tui.analysis.checks import lifts_deny, run_checks
from armor_tui.base.errors import ArmorError
from armor_tui.policy.call import shell_call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.phrases import phrase
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.from_json import read_rule
from armor_tui.policy.rules.wording import in_words
from armor_tui.workflow.api import judge
from tests.support import rule, typed_rules

ROOT = "/home/user/project"
CODING = "policy template coding"
OLDER_CODING = (
    "policy add hold everything else, allow running in the project, allow deleting in temp, "
    "allow writing in the project or temp, allow reading in the project or temp or system, deny reading secrets"
)
CALL = shell_call("node")
USE = [Act(Kind.USE, place, f"{ROOT}/.env", Invocation("node")) for place in (Place.PROJECT, Place.SECRETS)]
READ = [act._replace(kind=Kind.READ) for act in USE]
SOURCE = [Act(Kind.DELETE, Place.PROJECT, f"{ROOT}/dist", Invocation("rm"))]
OUTPUT = [SOURCE[0]._replace(part=Part.DISPOSABLE)]
CACHE = [Act(Kind.READ, Place.HOME, "/home/user/go/pkg/mod/a", part=Part.DEPENDENCY_CACHES)]


def doing(acts):
    return patch.object(calls, "line_acts", lambda *_: (CommandActs(tuple(acts)),))


def verdict(rules, acts):
    with doing(acts):
        return decide(Policies(rules), CALL).decision


@pytest.mark.parametrize(
    ("typed", "acts", "decision"),
    [
        ([CODING], USE, "hold"),
        ([CODING], READ, "deny"),
        ([CODING], OUTPUT, "allow"),
        ([CODING], SOURCE, "hold"),
        ([CODING], CACHE, "allow"),
        ([CODING], [CACHE[0]._replace(kind=Kind.WRITE)], "hold"),
        ([CODING, "policy add allow using .env"], USE, "allow"),
        ([CODING, "policy add allow using .env"], READ, "deny"),
        ([CODING, "policy add allow using .env.local"], USE, "hold"),
        ([CODING, "policy add deny writing in the project"], OUTPUT, "deny"),
        ([OLDER_CODING], USE, "deny"),
        ([OLDER_CODING], OUTPUT, "hold"),
        (["policy add hold everything else, allow reading"], USE, "allow"),
        (["policy add hold using secrets, deny reading secrets"], USE, "hold"),
        (["policy add deny deleting in @types"], [SOURCE[0]._replace(target=f"{ROOT}/@types/a")], "deny"),
        (["policy add deny deleting in disposable"], OUTPUT, "allow"),
    ],
)
def test_verdicts(typed, acts, decision):
    assert verdict(typed_rules(*typed), acts) == decision


@pytest.mark.parametrize(
    ("words", "places"),
    [
        ("allow using .env or config/app.env", [".env", "config/app.env"]),
        ("hold using secrets", ["secrets"]),
        ("allow using in the project by command node", ["project"]),
        ("allow deleting in temp or disposable files", ["temp", "@disposable"]),
        (
            "allow reading in dependency caches or the agent's own files",
            ["@dependency-caches", "@agent-files"],
        ),
        ("deny writing in @types", ["@types"]),
        ("deny reading in dependency or disposable", ["dependency", "disposable"]),
    ],
)
def test_words_are_stored_and_read_back(words, places):
    [added] = typed_rules(f"policy add {words}").entries
    assert added.raw["params"]["in"] == places
    assert in_words(added) == words


def test_a_part_is_refused_for_a_kind_that_never_has_it():
    with pytest.raises(ArmorError, match="is a place for deleting, not for writing"):
        typed_rules("policy add allow writing and deleting in disposable files")
    stored = read_rule(rule("r", "deny", "@write", params={"in": ["@disposable"]}))
    assert '"@disposable" is no place for @write' in stored.error


def test_an_act_has_its_part_in_json():
    with doing([*OUTPUT, *READ[:1]]):
        acts = judge(Policies(typed_rules(CODING)), "Bash", {"command": "node"}).acts
    assert [(act["in"], act["part"]) for act in acts] == [("project", "@disposable"), ("project", None)]


def test_a_held_use_can_be_allowed_while_reading_stays_denied():
    rules = typed_rules(CODING)
    with doing(USE):
        choices = choices_for(Policies(rules), CALL)
    assert [in_words(each.allows[0].rule) for each in choices] == [
        "allow using ./.env by command node",
        "allow using ./.env",
    ]
    for choice in choices:
        after = add_allows(rules, choice.allows)
        assert (verdict(after, USE), verdict(after, READ)) == ("allow", "deny")


def test_the_widest_allow_for_build_output_leaves_the_source_held():
    rules = typed_rules(OLDER_CODING)
    with doing(OUTPUT):
        after = add_allows(rules, choices_for(Policies(rules), CALL)[-1].allows)
    assert (verdict(after, OUTPUT), verdict(after, SOURCE)) == ("allow", "hold")


def test_access_shows_a_part_as_an_exception():
    cells = access_of(Policies(typed_rules(CODING))).cells
    deleting = cells[ActCell(Kind.DELETE, Place.PROJECT)]
    assert (deleting.decision, len(deleting.looser)) == ("hold", 1)
    assert not cells[ActCell(Kind.DELETE, Place.HOME)].looser
    assert cells[ActCell(Kind.USE, Place.SECRETS)].decision == "hold"


def test_the_older_template_gets_a_note_whose_fix_drafts_the_new_rules():
    def notes(rules):
        return [each for each in run_checks(Policies(rules)) if each.check == "older-template"]

    old, coding = typed_rules(OLDER_CODING), typed_rules(CODING)
    [note] = notes(old)
    assert note.fix.label == "update to today's coding template"
    new = note.fix.build()
    words = list(map(in_words, new.entries))
    assert words == [each for each in map(in_words, coding.entries) if each in words]
    assert len(new.entries) == len(old.entries) + 2
    assert {each.id for each in old.entries} < {each.id for each in new.entries}
    assert not notes(new)
    assert not notes(coding)
    assert not lifts_deny.find(Policies(old), Policies(new))


def test_a_row_has_short_words_for_the_parts():
    [reading] = typed_rules(
        "policy add allow reading in temp or dependency caches or the agent's own files"
    ).entries
    assert phrase(reading).text() == "reading in temp, dep. caches, agent files"
