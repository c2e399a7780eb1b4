import json

import pytest

import armor_tui
from armor_tui.workflow.demo import sample_names
from tests.support import ROOT, armor, command_rule, rule, write_rules


def test_a_line_is_judged_with_its_trace(paths):
    write_rules(paths, command_rule("a", "allow", "startsWith", "ls"), rule("b", "Deny"))
    result = armor("test", "--all", "rm [/tmp]")
    assert result.returncode == 0
    for part in ("DENY", "not starting with ls", "MATCH", "the plugin says ALLOW"):
        assert part in result.stdout


def test_calls_from_standard_input_give_a_json_line_each(paths):
    write_rules(paths, rule("a", "hold", "mcp__db__*"))
    calls = [{"tool": "mcp__db__drop", "input": {}, "expect": "deny"}, {"tool": "x", "input": {}, "other": 1}]
    result = armor("test", "--calls", "-", "--json", stdin="\n".join(map(json.dumps, calls)))
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["decision"], line["rule"], line["data_classes"]) for line in lines] == [
        ("hold", "a", []),
        ("allow", None, []),
    ]
    assert result.returncode == 1


def test_a_broken_policy_is_an_error_for_armor_and_open_for_the_plugin(paths):
    paths.policy.write_text('{"rules": [],}')
    result = armor("test", "ls")
    assert (result.returncode, "trailing comma" in result.stderr, "Traceback" in result.stderr) == (
        2,
        True,
        False,
    )
    assert json.loads(armor("test", "ls", "--enforcer", "armorcodex", "--json").stdout)["decision"] == "allow"


@pytest.mark.parametrize("name", sample_names())
def test_each_sample_passes_its_saved_tests(name):
    result = armor("test", "--policy", ROOT / "sample_policies" / name / "policy.json")
    assert (result.returncode, "none failing" in result.stdout) == (0, True), result.stdout


def test_the_public_python_calls(paths):
    write_rules(paths, rule("a", "deny"))
    judgement = armor_tui.judge(armor_tui.load_policy(), "Bash", {"command": "ls"})
    assert (judgement.decision, judgement.rule, judgement.data_classes) == ("deny", "a", [])
