"""Agents save whole scripts that a person approved once."""

import json

import pytest

from armor_tui.agents.codex import importer as codex
from armor_tui.agents.gemini import importer as gemini
from armor_tui.policy.call import shell_call
from armor_tui.policy.judging.evaluator import matches_alone

SCRIPT = "print(1); " * 3700


def from_codex(words, allows):
    decision = "allow" if allows else "forbidden"
    return codex.read(f'prefix_rule(pattern={json.dumps(words)}, decision="{decision}")')


def from_gemini(words, allows):
    prefix, decision = json.dumps(" ".join(words)), "allow" if allows else "deny"
    return gemini.read(f'[[rule]]\ncommandPrefix = {prefix}\ndecision = "{decision}"\npriority = 1')


@pytest.mark.parametrize("read", [from_codex, from_gemini])
def test_a_very_long_allow_is_left_out_with_a_note(read):
    imported = read(["python", "-c", SCRIPT], True)
    assert not imported.rules
    assert ["limit of 2,000 characters" in str(each) for each in imported.caveats] == [True]


@pytest.mark.parametrize(
    ("read", "words", "line"),
    [
        (from_codex, ["python", "-c", SCRIPT], f'python -c "{SCRIPT}"'),
        (from_codex, ["python", "-c", *["word"] * 900], "python -c" + " word" * 900),
        (from_gemini, ["python", "-c", *["word"] * 900], "python -c" + " word" * 900),
    ],
    ids=["one word", "many words", "gemini"],
)
def test_a_very_long_deny_is_kept_by_its_start(read, words, line):
    imported = read(words, False)
    (rule,) = imported.rules
    assert len(rule.source) < 1000
    assert "very long" in str(imported.caveats)
    assert matches_alone(rule, shell_call(line))
    assert not matches_alone(rule, shell_call("python -c 'print(2)'"))


def test_many_alternatives_make_no_long_entry():
    assert len(from_codex(["make", [f"target{number}" for number in range(500)]], True).rules) == 1
