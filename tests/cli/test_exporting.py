import json

import pytest

from armor_tui.workflow.importing import add_in_order
from tests.support import armor, on_disk, rule, rule_set, write_rules

RULES = [
    rule("a", "allow", anyParam="git status é\u202e " + "long " * 60, comment="why"),
    rule("b", "deny", anyParam="git"),
    rule("b", "hold", "x"),
    rule("rest", "hold", "*"),
]


def test_an_export_imports_as_it_was_and_only_once(paths, home):
    write_rules(paths, *RULES, version=3)
    exported = armor("policy", "export").stdout
    assert json.loads(exported) == {"rules": RULES}
    paths.policy.rename(home / "enveloped.json")
    assert armor("policy", "import", "/dev/stdin", stdin=exported).returncode == 0
    assert on_disk(paths, "policy-pending.json")["proposedPolicy"] == {"rules": RULES}
    armor("yes", terminal=True, stdin="y\n")
    assert "like that already" in armor("policy", "import", "enveloped.json").stdout


def test_an_agents_file_still_imports_from_a_pipe(paths):
    armor("policy", "import", "/dev/stdin", stdin='{"permissions": {"deny": ["WebSearch"]}}')
    assert on_disk(paths, "policy-pending.json")["proposedPolicy"]["rules"][0]["tool"] == "websearch"


def test_a_rule_that_cannot_be_understood_stops_the_import(context, home):
    (home / "a.json").write_text(json.dumps({"rules": [rule("a", "nope")]}))
    result = armor("policy", "import", "a.json")
    assert (result.returncode, "a.json: rule #1 (a)" in result.stderr, context.proposals()) == (2, True, [])


@pytest.mark.parametrize(
    ("mine", "ids"),
    [
        ([rule("guard", "deny", "g"), rule("m", "allow", "m")], ["guard", "a", "b", "policy1", "m", "rest"]),
        ([rule("twin", "deny", anyParam="git"), rule("z", "allow", "*")], ["a", "twin", "b", "z"]),
    ],
)
def test_an_import_keeps_its_order_among_other_rules(mine, ids):
    merged = add_in_order(rule_set(*RULES), rule_set(*mine))
    assert ([entry.id for entry in merged.entries], merged.default) == (ids, "hold")
    assert add_in_order(rule_set(*RULES), merged) is merged
