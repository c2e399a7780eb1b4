import json

import pytest

from tests.agents.hooking import hook, payload, said
from tests.agents.test_hook import write_layer
from tests.support import armor, command_rule, ids_on_disk, rule, write_rules

FLAG = "--skip-prompts"
RULES = (
    rule("no-delete", "deny", "@delete"),
    command_rule("no-chmod", "deny", "startsWith", "chmod"),
    command_rule("text", "allow", "startsWith", "wc"),
    rule("harmless", "allow", "@harmless"),
    rule("reads", "allow", "@read"),
    rule("unknown", "allow", "@unknown", params={"command": ["frob"]}),
    rule("server", "allow", "mcp__my-db__*"),
    rule("twin", "deny", "mcp__my_db__drop"),
    rule("servers", "allow", "mcp__git*"),
)


def answer(tool_input, tool="Bash", agent="claude", flags=(FLAG, "--no-sandbox")):
    return said(hook(payload(tool_input, tool), *flags, agent=agent))


@pytest.mark.parametrize(
    ("tool", "tool_input", "expected"),
    [
        ("Bash", "cat a | head -1 && pwd", "allow"),
        ("Bash", {"command": "frob", "timeout": 5, "dangerouslyDisableSandbox": False}, "allow"),
        ("Monitor", "cat a", "allow"),
        ("Read", {"file_path": "a"}, "allow"),
        ("mcp__my-db__query", {}, "allow"),
        ("Bash", "cat a | wc -l", "pass"),
        ("Bash", "cat a > b", "pass"),
        ("Bash", {"command": "pwd", "dangerouslyDisableSandbox": True}, "pass"),
        ("Bash", {"command": "pwd", "sandbox_permissions": "require_escalated"}, "pass"),
        ("Monitor", {"command": "pwd", "ws": {"url": "ws://a.example"}}, "pass"),
        ("AskUserQuestion", {}, "pass"),
        ("ExitPlanMode", {}, "pass"),
        ("Skill", {"skill": "a"}, "pass"),
        ("mcp__github__push", {}, "pass"),
        ("mcp__my-db__drop", {}, "deny"),
        ("Bash", "$CMD a", "ask"),
        ("PowerShell", "pwd", "ask"),
        ("Bash", "armor yes", "deny"),
    ],
)
def test_only_act_rules_and_named_servers_skip(paths, tool, tool_input, expected):
    write_rules(paths, *RULES)
    assert answer(tool_input, tool)[0] == expected


def test_it_takes_the_flag_an_able_agent_and_no_layer_that_holds(paths):
    write_rules(paths, *RULES)
    assert [answer("pwd", flags=())[0], answer("pwd", agent="codex")[0]] == ["pass", "pass"]
    assert hook(payload("pwd", event="PermissionRequest"), FLAG, agent="claude") == ""
    assert answer("pwd", flags=[f"{FLAG}=no"])[0] == "deny"
    write_layer(paths, ["^ls$"])
    assert answer("pwd")[0] == "ask"


@pytest.mark.parametrize(
    "mode", ["default", "acceptEdits", "auto", "plan", "dontAsk", "bypassPermissions", "new", None]
)
def test_claude_is_told_allow_only_in_a_mode_where_that_spares_a_prompt(paths, mode):
    write_rules(paths, *RULES)
    write_layer(paths, ["^pwd$"])
    is_safe = mode in ("default", "acceptEdits")
    for event, flag in (
        ("PreToolUse", FLAG),
        ("PreToolUse", "--auto-approve"),
        ("PermissionRequest", "--auto-approve"),
    ):
        output = hook(payload("pwd", event=event, permission_mode=mode), flag, agent="claude")
        assert '"allow"' in output if is_safe else output == ""
    held = said(hook(payload("ls", permission_mode=mode), FLAG, agent="claude"))[0]
    assert held == ("deny" if mode == "dontAsk" else "ask")


def test_an_act_rule_that_asks_nothing_does_not_skip(paths):
    write_rules(paths, rule("all", "allow", "@*"))
    assert answer("pwd")[0] == "pass"


def test_a_denial_names_each_refused_act_and_its_place(paths):
    write_rules(paths, *RULES)
    by_acts, by_text = answer("pwd; rm /etc/a /etc/b")[1], answer("chmod +x /etc/a")[1]
    assert "(delete in system: /etc/a). Also refused: delete in system: /etc/b. Do not retry" in by_acts
    assert "Refused: write in system: /etc/a." in by_text


def test_install_and_doctor_say_what_the_flags_do(paths):
    assert "does nothing for Codex" in armor("install", "codex", FLAG, terminal=True).stdout
    told = " ".join(armor("install", "claude", FLAG, "--auto-approve", terminal=True).stdout.split())
    assert "runs unasked" in told and "own `ask` and `prompt` entries" in told
    assert f"with --auto-approve and {FLAG}" in armor("doctor", "--json").stdout


@pytest.mark.parametrize("where", ["nowhere", "settings", "this hook"])
def test_only_a_person_makes_more_calls_skip(paths, where):
    write_rules(paths, rule("z", "allow", "*"))
    armor("install", "claude", *[FLAG] * (where == "settings"), terminal=True)
    for prompt in ("armor policy add allow mcp__db__query", "armor yes"):
        event = payload(event="UserPromptSubmit", prompt=prompt)
        reply = json.loads(hook(event, *[FLAG] * (where == "this hook"), agent="claude"))["reason"]
    assert (ids_on_disk(paths) == ["z"]) == ("skip the agent's prompt" in reply) == (where != "nowhere")


def test_replay_counts_prompts_per_session(paths, home):
    write_rules(paths, rule("reads", "allow", "@read"), rule("z", "hold", "*"))
    (project := home / "app").mkdir()
    for session, line in (("a", "cat a"), ("a", "cat /etc/hosts"), ("a", "touch a"), ("b", "touch a")):
        hook(payload(line, session_id=session, cwd=str(project)), agent="claude")
    assert "Prompts per session, estimated: 1.5, or 1 with --skip-prompts." in armor("replay").stdout
    armor("install", "claude", FLAG, terminal=True)
    armor("policy", "add", "allow", "writing", "in", "project")
    assert "estimated: 1 before, 0 after." in armor("replay", "--pending").stdout
    prompts = json.loads(armor("replay", "--pending", "--json").stdout)["prompts"]
    assert [prompts[key] for key in ("sessions", "skip_prompts", "before", "after")] == [2, True, 2, 0]


@pytest.mark.parametrize("flag", ["", FLAG])
def test_broken_settings_count_as_skipping_if_they_name_the_flag(context, home, flag):
    (home / ".claude").mkdir()
    (home / ".claude" / "settings.json").write_text(f'{{"hooks": "armor hook claude {flag}')
    assert context.is_skipping() == bool(flag)
