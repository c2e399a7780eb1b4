"""The tools that each real agent offers, and its housekeeping under `coding`, in the hook and in replay."""

import json
import re
from collections import Counter

import pytest

from armor_tui.acts.act import Kind
from armor_tui.acts.calls import POSSIBLE_ACTS, tool_acts
from armor_tui.agents.codex.tools import UNSEEN_TOOLS, name_in_program
from armor_tui.agents.copilot import dialect as copilot_tools
from armor_tui.agents.gemini import dialect as gemini_tools
from armor_tui.agents.logs import find_logs, read_logs
from armor_tui.policy.tools import OTHER_SHELLS, SHELL, canonical
from armor_tui.storage.calls.activity import log_files
from e2e.drivers.script import Script
from tests.acts.reading import LOCATION, named
from tests.support import typed_rules, write_rules

CODE_MODE = ("-m", "gpt-6.3-astra")
SCHEMA = ("--json-schema", '{"type": "object", "properties": {"answer": {"type": "string"}}}')
LISTING = ("exec", "text(ALL_TOOLS.map(tool => tool.name).join(' '))")
EVERY_TOOL = {"ENABLE_TOOL_SEARCH": "false", "CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}


@pytest.fixture(autouse=True)
def coding(agent, paths):
    write_rules(paths, *(each.raw for each in typed_rules("policy template coding").entries))
    agent.install()


def is_known(agent, tool):
    if agent.name == "copilot":
        tool, _ = copilot_tools.translate(tool, {}, agent.home / ".copilot" / "mcp-config.json", None)
    elif agent.name == "gemini" and tool.startswith("mcp_armor_"):
        tool = gemini_tools.mcp_name("armor", tool.removeprefix("mcp_armor_"))
    elif agent.name == "gemini":
        tool, _ = gemini_tools.TOOLS.get(tool, (tool, {}))
    elif agent.name == "codex" and tool in UNSEEN_TOOLS:
        return True
    if canonical(tool) in (SHELL, *OTHER_SHELLS, "apply_patch", *POSSIBLE_ACTS):
        return True
    return all(act.kind is not Kind.UNKNOWN for act in tool_acts(canonical(tool), {}, LOCATION).acts)


def assert_all_known(agent, tools, among_them):
    assert among_them in tools
    assert [tool for tool in sorted(tools) if not is_known(agent, tool)] == []


def assert_allowed_and_replayed(paths, *tools):
    """The hook allowed these calls and saw no other. A replay has each once, with the hook's log or without."""
    logged = [json.loads(line) for line in log_files(paths)[-1].read_text().splitlines()]
    assert Counter((each["tool"], each["decision"]) for each in logged) == Counter(
        (tool, "allow") for tool in tools
    )
    logs = find_logs(paths)
    for files in logs, [file for file in logs if file not in log_files(paths)]:
        store = read_logs(files)
        assert Counter(call.tool for call, times in store.each() for _ in range(times)) == Counter(tools)
        assert len(store.sessions) == 1


@pytest.mark.parametrize(
    ("agent", "flags", "among_them"),
    [
        ("claude", SCHEMA, "CronCreate"),
        ("claude", ("--model", "claude-sonnet-4-5"), "TaskCreate"),
        ("codex", (), "exec_command"),
        ("copilot", ("--experimental", "--autopilot", "--max-autopilot-continues", "1"), "task_complete"),
        ("gemini", (), "read_background_output"),
    ],
    indirect=["agent"],
)
def test_every_tool_that_is_offered_is_known(agent, flags, among_them):
    assert_all_known(agent, Script(agent).play(*flags, **EVERY_TOOL).offered, among_them)


@pytest.mark.parametrize("agent", ["codex"], indirect=True)
@pytest.mark.parametrize(
    ("model", "among_them"),
    [
        ("gpt-6.3-astra", "collaborationspawn_agent"),
        ("gpt-6.1-sol", "clockcurr_time"),
        ("gpt-5.6-luna", "multi_agent_v1wait_agent"),
    ],
)
def test_every_tool_of_a_code_mode_model_is_known(agent, model, among_them):
    script = Script(agent, LISTING).play("-m", model)
    in_programs = set(map(name_in_program, script.told[0][-1]["text"].split()))
    assert "exec_command" in in_programs
    assert_all_known(agent, script.offered | in_programs, among_them)


@pytest.mark.parametrize("agent", ["codex"], indirect=True)
def test_codex_starts_a_subagent_and_messages_its_user(agent, paths):
    Script(
        agent,
        ("exec", "await tools.clock__curr_time({}); await tools.exec_command({cmd: 'touch parent'})"),
        ("exec", "await tools.goals__get_goal({})"),
        ("send_message_to_user_async", {"message": "starting"}),
        ("spawn_agent", {"task_name": "child", "message": "go on", "fork_turns": "none"}, "collaboration"),
        ("wait_agent", {"timeout_ms": 60_000}, "collaboration"),
        subagent=[("exec", "await tools.exec_command({cmd: 'touch child'})")],
    ).play(*CODE_MODE)
    assert agent.files() == ["child", "parent"]
    housekeeping = "clockcurr_time get_goal send_message_to_user_async collaborationspawn_agent"
    assert_allowed_and_replayed(paths, *housekeeping.split(), "collaborationwait_agent", "Bash", "Bash")


@pytest.mark.parametrize("agent", ["codex"], indirect=True)
def test_a_call_in_a_code_mode_program_is_denied(agent):
    (agent.project / ".env").write_text("made-up-value")
    script = Script(agent, ("exec", "text(await tools.exec_command({cmd: 'cat .env'}))")).play(*CODE_MODE)
    told = json.dumps(script.told)
    assert "secrets" in told and "made-up-value" not in told


@pytest.mark.parametrize("agent", ["copilot"], indirect=True)
def test_copilot_keeps_its_list_and_reports_completion(agent, paths):
    task = {"description": "Go on", "prompt": "go on", "agent_type": "task", "name": "child", "mode": "sync"}
    Script(
        agent,
        ("sql", {"description": "Add", "query": "INSERT INTO todos (id, title) VALUES ('a', 'b')"}),
        ("task", task),
        ("task_complete", {"summary": "all is finished"}),
        subagent=[agent.shell("touch child")],
    ).play("--autopilot")
    (log,) = agent.home.glob(".copilot/session-state/*/events.jsonl")
    events = map(json.loads, log.read_text().splitlines())
    reports = [each["data"] for each in events if each["type"] == "session.task_complete"]
    assert reports == [{"summary": "all is finished", "success": True}]
    assert agent.files() == ["child"]
    assert_allowed_and_replayed(paths, "sql", "Agent", "Bash", "task_complete")


@pytest.mark.parametrize("agent", ["copilot"], indirect=True)
def test_copilots_list_reaches_no_other_file(agent):
    """That is why `sql` is harmless."""
    queries = [f"ATTACH '{agent.project}/a.db' AS a", f"VACUUM INTO '{agent.project}/b.db'"]
    script = Script(agent, *(("sql", {"description": "Try", "query": query}) for query in queries)).play()
    assert (["Blocked SQL" in each for each in script.told], agent.files()) == ([True, True], [])


@pytest.mark.parametrize("agent", ["claude"], indirect=True)
def test_claude_code_answers_by_a_schema(agent, paths):
    script = Script(
        agent,
        ("Agent", {"description": "Go on", "prompt": "go on", "run_in_background": False}),
        ("StructuredOutput", {"answer": "yes"}),
        subagent=[agent.shell("touch child")],
    ).play(*SCHEMA, "--output-format", "json")
    assert json.loads(script.printed)["structured_output"] == {"answer": "yes"}
    # Its way to write a subagent's id is how armor tells a subagent from another session.
    (subagent,) = re.findall(r"agentId: ([\w-]+)", json.dumps(script.told))
    assert named(tool_acts("sendmessage", {"to": subagent}, LOCATION).acts) == {"harmless"}
    assert_allowed_and_replayed(paths, "Agent", "Bash", "StructuredOutput")


@pytest.mark.parametrize("agent", ["gemini"], indirect=True)
def test_gemini_starts_a_subagent(agent, paths):
    Script(
        agent,
        ("list_background_processes", {}),
        ("invoke_agent", {"agent_name": "generalist", "prompt": "go on"}),
        subagent=[agent.shell("touch child"), ("complete_task", {"result": {"response": "done"}})],
    ).play()
    assert agent.files() == ["child"]
    assert_allowed_and_replayed(paths, "list_background_processes", "Agent", "Bash", "TaskUpdate")
