import json
from pathlib import Path

import pytest

from armor_tui.base import js
from armor_tui.policy.call import Call, shell_call
from armor_tui.policy.judging import plugin
from armor_tui.policy.judging.enforcers import disagreement
from armor_tui.policy.judging.evaluator import judge
from armor_tui.storage.policies.formats import RULES
from armor_tui.storage.policies.policy_file import from_bytes
from tests.support import cases, command_rule, decide, policies, rule


@pytest.mark.parametrize("case", cases("armorcodex-verdicts"))
def test_recorded_verdicts_and_hashes(case):
    rules = from_bytes(RULES, Path("policy.json"), json.dumps(case["file"]).encode()).policy
    assert plugin.policy_hash(rules) == case["hash"]
    for call in case["calls"]:
        verdict = plugin.judge(rules, Call(call["tool"], call["input"]))
        assert verdict.decision == call["expect"], call
        assert "rule" not in call or verdict.rule.id == call["rule"]


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (1.0, "1"),
        (-0.0, "0"),
        (100, "100"),
        (0.000001, "0.000001"),
        (1.5e-7, "1.5e-7"),
        (1e21, "1e+21"),
        (123456789012345678901, "123456789012345680000"),
        (-2.50, "-2.5"),
    ],
)
def test_numbers_print_as_in_javascript(number, text):
    assert js.stringify(number) == text


def test_lone_surrogates_are_escaped_in_the_hash():
    assert js.stringify({"b": "\ud83d é", "1": None}) == '{"1":null,"b":"\\ud83d é"}'


def test_text_is_clipped_by_utf16_units():
    under = policies(command_rule("a", "deny", "contains", "curl"))
    assert decide(under, "😀" * 998 + "curl", "armorcodex") == "deny"
    assert decide(under, "😀" * 999 + "curl", "armorcodex") == "allow"
    assert decide(under, "😀" * 999 + "curl") == "deny"


@pytest.mark.parametrize(
    ("spelled", "call", "why"),
    [
        (rule("a", "Deny"), shell_call("ls"), "drops rule #1"),
        (rule("a", "deny", "Read"), Call("Read", {}), "never checks read"),
        (rule("a", "deny", anyParam={"$startswith": "rm"}), shell_call("ls"), "misreads rule #1"),
        (rule("a", "deny", "*", anyParam="curl"), Call("x", {"a": "." * 3000 + "curl"}), "only the start"),
    ],
)
def test_a_disagreement_says_why(spelled, call, why):
    assert why in disagreement(policies(spelled), call)


def test_a_runaway_regex_fails_closed():
    line = "a" * 60 + "!"
    denied = judge(policies(command_rule("a", "deny", "matches", "^(a+)+$")), shell_call(line))
    assert denied.decision == "deny"
    assert "ran out of time" in denied.reason
    assert (
        decide(policies(command_rule("a", "allow", "matches", "^(a+)+$|!"), rule("b", "hold")), line)
        == "hold"
    )


@pytest.mark.parametrize(
    ("tool", "decision"),
    [
        ("policy_update", "allow"),
        ("mcp__armorcodex-policy__policy_read", "allow"),
        ("armorcodex_policy.register_intent_plan", "allow"),
        ("mcp__plugin_x_ArmorCodex_Policy__my_policy_update", "allow"),
        ("mcp__other__policy_read", "deny"),
        ("mcp__armorcodex_policy2__policy_read", "deny"),
        ("mcp__armorcodex_policy__policy_read_all", "deny"),
    ],
)
def test_the_tools_that_it_never_checks(tool, decision):
    assert judge(policies(rule("a", "deny", "*")), Call(tool, {}), "armorcodex").decision == decision


@pytest.mark.parametrize(
    ("beside", "seen"), [({}, 0), ([], 0), ("x", 0), (1, 0), (None, 1), (False, 1), (0, 1), ("", 1)]
)
def test_a_policy_key_beside_the_rules(beside, seen):
    data = json.dumps({"rules": [rule("a", "deny")], "policy": beside}).encode()
    assert len(plugin.view(from_bytes(RULES, Path("policy.json"), data).policy).entries) == seen


@pytest.mark.parametrize(
    ("name", "value", "call_input", "decision"),
    [
        ("CHARS", "5000", {"a": "." * 3000 + "curl"}, "deny"),
        ("CHARS", "3px", {"a": "curl"}, "allow"),
        ("CHARS", "many", {"a": "curl"}, "deny"),
        ("DEPTH", "1", {"a": "curl"}, "deny"),
        ("DEPTH", "1", {"a": ["curl"]}, "allow"),
        ("KEYS", "1", {"a": "", "b": "curl"}, "allow"),
        ("KEYS", "1", {"a": ["", "curl"]}, "deny"),
        ("ITEMS", "1", {"a": ["", "curl"]}, "allow"),
    ],
)
def test_variables_change_how_much_it_sees(monkeypatch, name, value, call_input, decision):
    monkeypatch.setenv(f"ARMORCODEX_MAX_PARAM_{name}", value)
    under = policies(rule("a", "deny", "*", anyParam="curl"))
    assert judge(under, Call("x", call_input), "armorcodex").decision == decision
