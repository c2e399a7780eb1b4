import json
from pathlib import Path

import pytest

from armor_tui.acts.machine import Machine
from armor_tui.agents.importers import read_import
from armor_tui.policy.call import Call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.language.parser import parse
from armor_tui.policy.phrases import phrase
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Effect
from armor_tui.typed_commands.sources import resolve
from tests.support import rule, rule_set

APP = "/home/dev/app"
RECORDED = (Path(__file__).parents[1] / "cases" / "claude-verdicts.jsonl").read_text().splitlines()
BOTH = pytest.mark.parametrize("flag", ["", "--tidy"])


@pytest.fixture
def imported(context, home, monkeypatch):
    monkeypatch.setenv("HOME", "/home/dev")

    def apply(permissions, flag="", onto=None, *, has_plugin=False):
        (file := home / "settings.json").write_text(json.dumps({"permissions": permissions}))
        rules = onto or rule_set(rule("rest", "hold", "*"))
        here = context._replace(has_plugin=lambda _: has_plugin)
        return resolve(here, parse(f"policy import {file} {flag}"), rules).apply(rules)

    return apply


def verdict(rules, tool, fields, enforcer="armor"):
    call = Call(tool, {"command": fields} if isinstance(fields, str) else fields)
    call = call._replace(scope=call.scope._replace(cwd=APP, root=APP))
    return decide(Policies(rules, machine=Machine(home="/home/dev")), call, enforcer).decision


@pytest.mark.parametrize(("flag", "stricter"), [("", 18), ("--tidy", 4)])
def test_no_recorded_verdict_is_loosened(imported, flag, stricter):
    gaps = {}
    for line in RECORDED:
        case = json.loads(line)
        ours = verdict(imported(case["permissions"], flag), case["tool"], case["input"])
        gaps[line] = ours.strictness - Effect(case["expect"]).strictness
    assert [line for line, gap in gaps.items() if gap < 0] == []
    assert sum(gap > 0 for gap in gaps.values()) == stricter


@BOTH
@pytest.mark.parametrize(
    ("allow", "tool", "fields", "expected"),
    [
        *(
            ("Bash(tool:*)", "Bash", line, "hold")
            for line in ("tool &", "bash -c tool", "env tool", "tool `tool`")
        ),
        *(("Bash(tool:*)", "Bash", line, "allow") for line in ("tool 2>&1 && tool", "tool '$(a)' \"(&)\"")),
        ("Bash(find:*)", "Bash", "find . -delete", "hold"),
        ("Bash(touch:*)", "Bash", "touch /tmp/a", "hold"),
        ("Bash", "Monitor", "tool", "hold"),
        ("*", "Bash", "tool", "hold"),
        ("mcp__*", "mcp__a__b", {}, "hold"),
        ("mcp__a__get*", "mcp__a__get_b", {}, "allow"),
        ("Task", "Agent", {}, "allow"),
        ("Write", "Write", {"file_path": f"{APP}/.git/config"}, "hold"),
        ("Edit(**)", "Bash", "git commit -m a", "hold"),
        ("Edit(**) Bash(git:*)", "Bash", "git commit -m a", "allow"),
        ("Edit(**) Edit(!*.lock)", "Write", {"file_path": f"{APP}/a.lock"}, "hold"),
        ("Read(~/other)", "Read", {"file_path": "/home/dev/other/a"}, "allow"),
        ("WebFetch(domain:a.*)", "WebFetch", {"url": "https://a.b.invalid/"}, "hold"),
    ],
)
def test_an_allow_is_as_wide_as_it_was(imported, flag, allow, tool, fields, expected):
    assert verdict(imported({"allow": allow.split()}, flag), tool, fields) == expected


@BOTH
def test_a_later_file_may_allow_a_command_in_an_allowed_path(imported, flag):
    rules = imported({"allow": ["Bash(touch:*)"]}, flag, imported({"allow": ["Edit(**)"]}, flag))
    assert [verdict(rules, "Bash", line) for line in ("touch a", "mkdir a")] == ["allow", "hold"]


@BOTH
def test_a_default_of_deny_is_not_lifted(imported, flag):
    rules = imported({"allow": ["Bash(tool:*)"]}, flag, rule_set(rule("rest", "deny", "*")))
    assert [verdict(rules, "Bash", line) for line in ("tool", "(other)", "ls")] == ["allow", "deny", "deny"]


def test_a_slash_in_the_users_file_is_its_folder(imported, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home))
    rules = imported({"allow": ["Read"], "deny": ["Read(/keys/**)"]})
    assert [verdict(rules, "Read", {"file_path": f"{at}/keys/a"}) for at in (home, APP)] == ["deny", "allow"]


@BOTH
def test_the_plugin_keeps_a_denied_path(imported, flag):
    rules = imported({"deny": ["Edit(/src/**)"]}, flag, rule_set(rule("rest", "allow", "*")), has_plugin=True)
    assert verdict(rules, "apply_patch", "*** Update File: src/a\n", "armorcodex") == "deny"


@BOTH
def test_a_tidied_file_is_not_added_again(imported, flag):
    permissions = {
        "allow": [
            "Bash(cat:*)",
            "Bash(git:*)",
            "Bash(git log)",
            "Bash(kill 12)",
            "Edit(~/a/**)",
            "Edit(./**)",
        ],
        "ask": ["Edit(**/dist/**)", "Edit(**/build/**)"],
        "deny": ["Bash(sudo:*)", "Bash(dd:*)", "Bash(halt)", "Read(.env)"],
    }
    tidied = imported(permissions, "--tidy")
    assert imported(permissions, flag, tidied).entries == tidied.entries
    assert not any("matching" in phrase(each).text() for each in tidied.entries)


def test_a_very_long_deny_is_kept_by_its_start(imported):
    line = "tool " + "a b " * 9250
    rules = imported({"allow": [f"Bash(x{line})"], "deny": [f"Bash({line})"]})
    assert verdict(rules, "Bash", line[:400]) == "deny"
    assert [len(json.dumps(each.raw)) < 1000 for each in rules.entries] == [True, True]


@pytest.mark.parametrize(
    ("template", "editing"), [("balanced", "hold"), ("strict-read-only", "deny"), ("read-only", "deny")]
)
def test_a_template_means_the_same_under_every_agent(template, editing):
    rules, file = parse(f"policy template {template}").action.apply(rule_set()), {"file_path": f"{APP}/a"}
    assert {verdict(rules, tool, file) for tool in ("Edit", "Write", "NotebookEdit", "apply_patch")} == {
        editing
    }
    assert {verdict(rules, tool, file) for tool in ("Read", "view_image", "ToolSearch", "update_plan")} == {
        "allow"
    }
    assert verdict(rules, "apply_patch", file, "armorcodex") != "allow"


def test_a_deny_that_only_looks_absolute_is_warned_of_once(home):
    settings = {
        "permissions": {"deny": ["Edit(/etc/**)", "Read(/usr/**)", "Edit(//var/**)", "Edit(/src/**)"]}
    }
    (home / "settings.json").write_text(json.dumps(settings))
    caveats = read_import(home / "settings.json").attached.caveats
    assert [each.severity for each in caveats if "does not guard /etc" in each.message] == ["warning"]
