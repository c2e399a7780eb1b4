import json

import pytest

from tests.support import armor, cases, on_disk

DEFINITION = {
    "Id": "d1",
    "Name": "base",
    "AllowList": ["^ls\\b", ""],
    "BlockList": None,
    "version": 3,
    "metaData": {"a": "b"},
}
MAPPING = {
    "id": "m1",
    "name": "all",
    "policyId": "d1",
    "level": "System",
    "targetIds": None,
    "isActive": True,
}


def applied(*words):
    result = armor("command-policy", *words, terminal=True)
    assert result.returncode == 0, result.stderr
    assert armor("yes", terminal=True).returncode == 0


def decision(*words):
    return json.loads(armor("test", *words, "--json").stdout)["decision"]


@pytest.mark.parametrize("case", cases("command-policies"), ids=lambda case: case["name"])
def test_cases(paths, case):
    for name, key in (
        ("policy", "file"),
        ("command-policies", "command_policies"),
        ("ticket-permissions", "tickets"),
    ):
        (paths.folder / f"{name}.json").write_text(json.dumps(case[key]))
    result = armor("test", "--calls", "-", stdin="\n".join(map(json.dumps, case["calls"])))
    assert result.returncode == 0, result.stdout


def test_a_layered_policy_from_the_shell(paths, home):
    armor("command-policy", "add", "base", "--allow", "^(ls|git)\\b", "--block=--force", terminal=True)
    applied("map", "shop", "--definition", "base", "--level", "project", "--target", "~/shop/")
    assert [decision("make", "--cwd", folder) for folder in ("shop/a", "x/../shop", "shopping")] == [
        "hold",
        "hold",
        "allow",
    ]
    assert decision("git push --force", "--cwd", "shop") == "deny"
    clash = armor(
        "command-policy", "map", "b", "--definition", "base", "--level", "Project", "--target", "~/shop"
    )
    assert (clash.returncode, '"shop" is already active' in clash.stderr) == (1, True)
    assert armor("command-policy", "remove", "base").returncode == 1
    assert armor("command-policy", "edit", "base", "--allow", "(").returncode == 2
    applied("edit", "base", "--drop", "--force")
    assert decision("git push --force", "--cwd", "shop") == "allow"
    applied("disable", "shop")
    assert decision("make", "--cwd", "shop") == "allow"
    assert [entry["version"] for entry in on_disk(paths, "command-policies.json")["history"]] == [0, 1, 2, 3]


def test_two_kinds_of_proposal_need_an_id(paths):
    armor("policy add deny x", terminal=True)
    armor("command-policy add base", terminal=True)
    proposal = on_disk(paths, "command-policies-pending.json")["proposalId"]
    refused = armor("yes", terminal=True)
    assert (refused.returncode, proposal in refused.stderr) == (1, True)
    assert armor("yes", proposal, terminal=True).returncode == 0
    assert not paths.policy.exists()


def test_an_import_keeps_every_field_and_adds_nothing_twice(paths, home):
    (home / "export.json").write_text(
        json.dumps({"data": {"items": [MAPPING, DEFINITION]}}), encoding="utf-8-sig"
    )
    applied("import", "export.json")
    assert on_disk(paths, "command-policies.json")["policy"] == {
        "definitions": [DEFINITION],
        "mappings": [MAPPING],
    }
    assert (decision("ls"), decision("make")) == ("allow", "hold")
    assert "nothing to confirm" in armor("command-policy", "import", "export.json").stdout


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ({"id": "d1", "denyList": ["rm"]}, "denyList"),
        ({"id": "d1", "blockList": ["("]}, "line 1"),
        ({"id": "other"}, "no definition"),
    ],
)
def test_a_broken_file_is_an_error(paths, definition, cause):
    (paths.folder / "command-policies.json").write_text(
        json.dumps({"definitions": [definition], "mappings": [MAPPING]})
    )
    result = armor("test", "ls")
    assert (result.returncode, cause in result.stderr) == (2, True)


def test_only_a_person_sets_a_ticket(paths):
    assert armor("ticket", "T-1", "--allow", ".", terminal=True, CODEX_THREAD_ID="t").returncode == 1
    armor("ticket", "T-1", "--block", "^rm", terminal=True)
    assert (decision("rm x", "--ticket", "T-1"), decision("rm x")) == ("deny", "allow")
    assert "^rm" in armor("ticket", "T-1").stdout
    armor("ticket", "T-1", "--clear", terminal=True)
    assert on_disk(paths, "ticket-permissions.json") == {}


def test_a_pattern_with_a_class_is_checked(paths):
    definition = {"id": "d", "allowList": ["^ls [a-z]+$"]}
    (paths.folder / "command-policies.json").write_text(json.dumps({"definitions": [definition]}))
    assert armor("check").returncode == 0
