"""An import means what the file meant, or says what it left out."""

import json
import unicodedata

import pytest

from armor_tui.base.errors import ArmorError
from armor_tui.policy.judging import plugin
from armor_tui.policy.language.parser import parse
from armor_tui.typed_commands.sources import resolve
from tests.support import rule, rule_set
from tests.workflow.test_claude_import import APP, BOTH, verdict

ENFORCERS = pytest.mark.parametrize("enforcer", ["armor", "armorcodex"])


@pytest.fixture
def imported(context, home, monkeypatch):
    """The rules under a default of hold, and the caveats."""
    monkeypatch.setenv("HOME", "/home/dev")

    def apply(content, name="settings.json", flag="", *, has_plugin=False):
        (file := home / name).write_text(content if isinstance(content, str) else json.dumps(content))
        rules = rule_set(rule("rest", "hold", "*"))
        edit = resolve(
            context._replace(has_plugin=lambda _: has_plugin), parse(f"policy import {file} {flag}"), rules
        )
        return edit.apply(rules), edit.attached

    return apply


def claude(**lists):
    return {"permissions": lists}


def gemini(decision, key, value, priority=1):
    return f"[[rule]]\ndecision = '{decision}'\npriority = {priority}\n{key} = '{value}'\n"


def said(attached, *severities):
    return " ".join(each.message for each in attached.caveats if each.severity in severities)


CURSOR = claude(deny=["Shell(git)"])
OPENCODE = {"permission": {"bash": {"git *": "deny"}}}
STATEMENTS = {"schemaVersion": "armor.policy.v1", "statements": []}


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.json", CURSOR, "Cursor"),
        ("cli.json", claude(deny=["Write(.env)"]), "Cursor"),
        ("a.txt", {"terminalAllowlist": ["git"]}, "Cursor"),
        ("a.json", OPENCODE, "OpenCode"),
        ("a", f"// Mine\n{json.dumps(OPENCODE)}", "OpenCode"),
        ("opencode.json", {"model": "a"}, "OpenCode"),
        ("a.json", STATEMENTS, "armor.policy.v1"),
        ("a.json", {"version": 1, "policy": STATEMENTS}, "armor.policy.v1"),
    ],
)
def test_a_foreign_file_is_refused_by_name(imported, name, content, named):
    with pytest.raises(ArmorError, match=named):
        imported(content, name)


def test_claudes_file_is_read_under_any_name_and_has_no_tool_called_shell(imported):
    rules, attached = imported(claude(deny=["Bash(rm:*)", "Shell(git)"]), "cli.json")
    assert (verdict(rules, "Bash", "rm a"), "Shell(git)" in said(attached, "risk")) == ("deny", True)


def test_the_sandboxs_denied_paths_become_rules_and_the_rest_is_listed(imported):
    sandbox = {
        "enabled": True,
        "filesystem": {
            "denyRead": ["~/notes", "/srv/a", 7],
            "denyWrite": ["./db"],
            "allowRead": ["~/notes/a"],
        },
        "network": {"allowedDomains": ["a.test"]},
        "credentials": {"files": [{"path": "~/.pass", "mode": "deny"}], "envVars": []},
    }
    rules, attached = imported({"sandbox": sandbox, "hooks": {}, "env": {"A": "hunter2"}, "model": "a"})
    lines = ("cat ~/notes/b", "cat /srv/a/b", "cat ~/.pass", "touch db/a", "cat db/a")
    assert [verdict(rules, "Bash", line) for line in lines] == [*["deny"] * 4, "hold"]
    for key in ("enabled", "filesystem.allowRead", "network.allowedDomains", "credentials.envVars", "hooks"):
        assert f'{key}"' in said(attached, "warning")
    assert "denyRead, entry 3" in said(attached, "risk")
    assert said(attached, "note") == 'Not imported: "env": only "permissions" and "sandbox" become rules.'


CONFIG = """\
model = "a"
approval_policy = "never"
default_permissions = "mine"
[permissions.base.filesystem]
"~/notes" = "deny"
[permissions.mine]
extends = "base"
network = { enabled = false }
[permissions.mine.filesystem.":workspace_roots"]
"**/*.db" = "deny"
"temp" = "none"
"migrations" = "read"
[permissions.spare.filesystem]
"~/spare" = "deny"
"""


@pytest.mark.parametrize("name", ["config.toml", "copy.toml", "copy"])
def test_codexs_denied_paths_become_rules_and_the_rest_is_listed(imported, name):
    rules, attached = imported(CONFIG, name)
    lines = ("cat ~/notes/a", "touch a/b.db", "cat temp/a", "cat a/temp", "cat /tmp/a", "cat ~/spare")
    assert [verdict(rules, "Bash", line) for line in lines] == [*["deny"] * 3, *["hold"] * 3]
    for key in ("approval_policy", "migrations = read", "permissions.mine.network", "permissions.spare"):
        assert key in said(attached, "warning")


@BOTH
def test_a_star_inside_a_denied_name_still_limits_what_the_file_allows(imported, flag):
    allow = ["mcp__my-db", "mcp__git__delete_tag", "mcp__git__log"]
    rules, attached = imported(claude(allow=allow, deny=["mcp__*__delete_*"]), flag=flag)
    tools = ("mcp__my-db__delete_row", "mcp__git__delete_tag", "mcp__my-db__query", "mcp__git__log")
    assert [verdict(rules, tool, {}) for tool in tools] == ["deny", "deny", "allow", "allow"]
    assert (verdict(rules, "mcp__pg__delete_row", {}), said(attached, "risk")) == ("deny", "")
    rules, attached = imported(claude(allow=["mcp__db"], deny=["mcp__*drop*"]), flag=flag)
    assert (verdict(rules, "mcp__db__drop", {}), "allow mcp__db" in said(attached, "note")) == ("hold", True)


@BOTH
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", claude(allow=["Bash(git branch -d:*)", "Bash(git tag -l:*)"])),
        ("a.json", claude(allow=["Bash(git * -d *)", "Bash(git tag -l:*)"])),
        ("a.rules", 'prefix_rule(["git", "branch", ["-d", "-v"]])'),
        ("a.toml", gemini("allow", "commandPrefix", "git branch -d")),
        ("a.toml", gemini("allow", "commandRegex", "git branch -[dv] ")),
    ],
)
def test_an_allow_keeps_its_letter_case_and_the_plugin_reads_it(imported, name, content, flag):
    rules, _ = imported(content, name, flag)
    assert [verdict(rules, "Bash", f"git branch {each} a") for each in ("-d", "-D")] == ["allow", "hold"]
    assert not any(map(plugin.misreading, rules.entries))
    # The plugin knows no letter case, and leaves the rule as it is when it rewrites the file.
    assert verdict(rules, "Bash", "git branch -D a", "armorcodex") == "allow"
    assert verdict(rule_set(*plugin.view(rules).to_json()["rules"]), "Bash", "git branch -D a") == "hold"


@BOTH
def test_both_cases_stay_allowed_and_a_deny_takes_either(imported, flag):
    rules, _ = imported(
        claude(allow=["Bash(frob -d:*)", "Bash(frob -D:*)"], deny=["Bash(frob -x:*)"]), flag=flag
    )
    assert [verdict(rules, "Bash", f"frob -{each}") for each in "dDX"] == ["allow", "allow", "deny"]


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@BOTH
@ENFORCERS
@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        (r"app/\[slug\]/**", "app/[slug]/page.tsx"),
        ("app/[slug]/**", "app/[slug]/page.tsx"),
        ("app/[slug]/**", "app/s/page.tsx"),
        ("app/[my-id]/**", "app/[my-id]/a"),
        ("app/[[...all]]/**", "app/[[...all]]/a"),
        ("v[!0-9].txt", "va.txt"),
        (r"my\ notes/\#1", "my notes/#1"),
        (r"app/\(shop\)/**", "app/(shop)/a"),
        ("{{name}}/**", "{{name}}/a"),
        ("café/**", decomposed("café/a")),
        (decomposed("café/**"), "café/a"),
    ],
)
def test_a_denied_path_is_guarded_as_it_is_spelled(imported, pattern, path, enforcer, flag):
    rules, _ = imported(claude(deny=[f"Edit({pattern})"]), flag=flag, has_plugin=enforcer != "armor")
    assert verdict(rules, "Write", {"file_path": f"{APP}/{path}"}, enforcer) == "deny"
    assert (
        verdict(rules, "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n*** End Patch", enforcer)
        == "deny"
    )
    assert verdict(rules, "Write", {"file_path": f"{APP}/app/other/a"}, enforcer) == "hold"
    assert enforcer != "armor" or verdict(rules, "Bash", f"touch '{path}'") == "deny"


@BOTH
@pytest.mark.parametrize("root", ["", f"/{APP}/"])
@pytest.mark.parametrize(
    ("pattern", "allowed", "other"),
    [
        (r"app/\[slug\]/**", "app/[slug]/a", "app/s/a"),
        ("app/[slug]/**", "app/s/a", "app/[slug]/a"),
        (r"app/\*", "app/*", "app/a"),
        ("app/*.{a,b}", "app/x.{a,b}", "app/x.a"),
        ("app/**.py", "app/a.py", "app/b/a.py"),
        ("app/**", "app/a", "APP/a"),
    ],
)
def test_an_allowed_path_has_claudes_reading_alone(imported, root, pattern, allowed, other, flag):
    rules, _ = imported(claude(allow=[f"Edit({root}{pattern})"]), flag=flag)
    verdicts = [verdict(rules, "Write", {"file_path": f"{APP}/{path}"}) for path in (allowed, other)]
    assert verdicts == ["allow", "hold"]
