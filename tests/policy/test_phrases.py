import pytest

from armor_tui.base.text import is_visible, visible
from armor_tui.policy.phrases import Phrase, phrase
from armor_tui.policy.rules.patterns import Glob, Host, Prefix, merged
from tests.support import command_rule, rule, rule_set, typed_rules


def matching(pattern, action="deny", tool="bash", key="command"):
    return rule("a", action, tool, params={key: {"$matches": pattern}})


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        (matching(r"^rm -rf(\s|$)"), "rm -rf"),
        (matching(r"^git (push|pull)(\s|$)"), "git  push, pull"),
        (matching(merged(map(Prefix.of, ["sudo", "rm -rf"]))[0]), "sudo, rm -rf"),
        (matching(r"^curl [^]* \| sh$"), "curl * | sh"),
        (matching(r"^git branch -d(\s|$)", "allow"), "git branch -d  in either case"),
        (command_rule("a", "allow", "equals", "npm test"), "npm test  exactly"),
        (matching(Glob(".env", True).regex, tool="read", key="file_path"), "read (tool)  **/.env"),
        (matching(Glob("~/a", False, "/etc").regex, "allow", "read", "file_path"), "read (tool)  /etc/a"),
        (matching(Host("*.x.org", False).regex, tool="webfetch", key="url"), "webfetch (tool)  *.x.org"),
        (matching(Glob("/a", True, "/p").regex, tool="ls", key="path"), "ls (tool)  /a  also in the project"),
        (rule("a", "allow", "mcp__github__get_*"), "github (MCP)  get_*"),
        (matching("^ls|rm"), 'commands matching "^ls|rm"'),
        (matching(r"^ls(\s|$)", key="description"), r'commands where description matching "^ls(\s|$)"'),
    ],
)
def test_a_rule_in_words(raw, words):
    assert phrase(rule_set(raw).entries[0]).text() == words


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ('deny command "git push" with --force or -f', "git push  with --force, -f"),
        ("allow reading in project or temp or system", "reading in project, temp, system"),
        ("deny reading secrets", "reading secrets"),
    ],
)
def test_an_act_rule_in_words(typed, words):
    assert phrase(typed_rules(f"policy add {typed}").entries[0]).text() == words


def test_what_finds_no_room_is_counted():
    assert (
        Phrase("gh", items=("pr checkout", "pr ready", "issue develop")).within(30)
        == "gh  pr checkout, pr ready +1"
    )


def test_a_cut_keeps_what_tells_neighbours_apart():
    one, other = (
        Phrase("", items=(f"docker compose --file deploy/compose.yaml {verb}",)) for verb in ("up", "down")
    )
    assert one.within(30, [other])[:30].endswith(" up")
    assert other.within(30, [one])[:30].endswith(" down")


def test_a_selector_is_hidden_unless_it_follows_an_emoji():
    assert is_visible("echo \u26a0\ufe0f 1\ufe0f\u20e3")
    assert visible("rm\ufe0f \u26a0\ufe0f\ufe0f") == "rm\\ufe0f \u26a0\ufe0f\\ufe0f"
