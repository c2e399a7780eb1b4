import json
from hashlib import sha256

import pytest

from armor_tui.agents.registry import AGENTS
from tests.agents.hooking import hook, payload
from tests.support import armor, rule, write_rules

SHELL = "run_shell_command"


def sent(tool, arguments, **fields):
    return payload(arguments, tool, "BeforeTool", **fields)


def answer(tool, arguments, **fields):
    return json.loads(hook(sent(tool, arguments, **fields), agent="gemini") or "{}")


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        (SHELL, {"command": "ls", "dir_path": "../etc"}, ("Bash", {"command": "ls"}, "/etc")),
        ("read_file", {"file_path": "@%2Eenv"}, ("Read", {"file_path": "/app/.env"}, "/app")),
        ("write_file", {"file_path": "~/a"}, ("Write", {"file_path": "/app/~/a"}, "/app")),
        ("glob", {"pattern": "*", "path": "/decoy"}, ("Glob", {"pattern": "*", "path": "/app"}, "/app")),
        (
            "grep_search",
            {"dir_path": "a", "include_pattern": "b"},
            ("Grep", {"path": "/app/a", "glob": "b"}, "/app"),
        ),
        ("read_many_files", {"include": ["a"]}, ("Read", {"file_path": "/app/a"}, "/app")),
        (
            "web_fetch",
            {"prompt": "see http://a"},
            ("WebFetch", {"prompt": "see http://a", "url": "http://a"}, "/app"),
        ),
        ("mcp_db_get", {}, ("mcp__db__get", {}, "/app")),
        ("new_tool", {"a": 1}, ("new_tool", {"a": 1}, "/app")),
    ],
)
def test_a_call_is_translated(tool, arguments, expected):
    event = AGENTS["gemini"].read_event(json.loads(sent(tool, arguments, cwd="/app")))
    assert (event.tool, event.tool_input, event.cwd) == expected
    assert AGENTS["gemini"].session_folder(event) == "/app"


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("web_fetch", {"prompt": "http://a http://b"}, "once for each"),
        ("read_many_files", {"include": ["a", "b"]}, "once for each"),
        ("mcp_my_db_get", {}, "which MCP server"),
        ("replace", {"file_path": "settings.json", "old_string": "a"}, "absolute path"),
        ("write_file", {"file_path": 7}, "its hook failed"),
        ("write_file", {"file_path": ".gemini/settings.json"}, "self-protection"),
        ("write_file", {"file_path": "@app/.gemini/policies/a.toml"}, "self-protection"),
        (SHELL, {"command": "rm trustedFolders.json", "dir_path": ".gemini"}, "self-protection"),
        (SHELL, {"command": "gemini mcp remove armor"}, "turn armor off"),
    ],
)
def test_what_no_policy_lets_through(paths, tool, arguments, cause):
    write_rules(paths)
    said = answer(tool, arguments)
    assert said["decision"] == "deny"
    assert cause in said["reason"]


def test_a_hold_is_a_denial_until_it_is_approved(paths):
    write_rules(paths, rule("a", "require_approval", "mcp__my_db__*"))
    said = answer("mcp_my_db_get", {}, mcp_context={"server_name": "my_db", "tool_name": "get"})
    assert said["decision"] == "deny"
    assert "armor approve" in said["reason"]
    assert answer("mcp_my_db_get", {}, mcp_context={"server_name": "my", "tool_name": "db_get"}) == {}


def test_a_chat_is_replayed_and_each_call_counts_once(paths, home):
    write_rules(
        paths, rule("a", "deny", "mcp__my_db__*"), rule("b", "deny", "read", params={"file_path": "/app/a"})
    )
    calls = [
        {"id": "1", "name": SHELL, "args": {"command": "ls"}},
        {"id": "2", "name": SHELL, "args": {"command": "ls"}},
        {"id": "3", "name": "read_many_files", "args": {"include": ["a", "b"]}},
        {"id": "4", "name": "mcp_my_db_get", "args": {}, "displayName": "get (my_db MCP Server)"},
    ]
    message = {"type": "gemini", "toolCalls": calls}
    header = {"sessionId": "s1", "projectHash": sha256(b"/app").hexdigest()}
    (chats := home / ".gemini/tmp/app/chats").mkdir(parents=True)
    (chats.parent / ".project_root").write_text("/app")
    lines = [header, message, message, {"$set": {"messages": [message]}}, {"$set": {"summary": "a"}}]
    (chats / "session-1.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert answer(SHELL, {"command": "ls"}) == {}
    report = json.loads(armor("replay", "--json").stdout)
    assert (report["calls"], report["unread"], report["decisions"]["deny"]) == (5, 0, 2), report
