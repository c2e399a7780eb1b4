"""Adding our hook and MCP server to an agent's settings, and taking them out. All else there stays."""

import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from armor_tui.agents.dialect import MODEL, PERMISSION
from armor_tui.agents.enforcement import can_decode, engine_fault, stops_anything
from armor_tui.agents.file_changes import carry_out, restoring
from armor_tui.agents.hook_flags import ALLOW_ACP, AUTO_APPROVE, NO_SANDBOX, SANDBOX, SKIP_PROMPTS
from armor_tui.agents.settings import FileChange, Line
from armor_tui.agents.setup import Agent
from armor_tui.base.errors import Refusal
from armor_tui.base.js import Json
from armor_tui.storage.decoding import decode
from armor_tui.storage.paths import Paths, short_path
from armor_tui.storage.policies.formats import RULES
from armor_tui.views.table import Cell, Table
from armor_tui.workflow.confirm import create_if_missing
from armor_tui.workflow.context import Context

SKIPPING_MEANS = (
    "A call that your act rules, or a rule for one MCP server, allow runs unasked, so a rule that is too wide "
    "has no prompt behind it."
)


def is_on_this_machine(agent: Agent) -> bool:
    # Its folder proves nothing: armor keeps its own files inside Codex's.
    traces = agent.hooks_file, agent.servers_file, *(agent.home / name for name in agent.log_folders)
    return any(map(os.path.exists, traces)) or shutil.which(agent.name) is not None


def _command(paths: Paths, *words: str) -> list[str]:
    script = Path(sys.executable).with_name("armor")
    # Without -P, Python would import an `armor_tui` that the agent had put in its working folder.
    program = [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "armor_tui"]
    elsewhere = ["--data", str(paths.folder)] if paths.folder != paths.policy.parent else []
    return [*program, *words, "--policy", str(paths.policy), *elsewhere]


def _readable(agent: Agent, change: FileChange) -> FileChange:
    """A file keeps its encoding, unless the agent would then skip it, and our hook with it."""
    if change.after is None or can_decode(agent, change.path, change.after):
        return change
    line = Line("-", "byte order mark", f"{agent.title} needs plain UTF-8")
    return change._replace(after=decode(change.after).encode(), lines=(*change.lines, line))


def _changes(
    agent: Agent,
    hooks: dict[str, Json],
    server: list[str] | None,
    close_routes: bool = False,
    sandbox_of: Paths | None = None,
) -> list[FileChange]:
    changes = [*agent.hook_changes(hooks, sandbox_of), agent.server_change(server, close_routes)]
    if hooks:
        changes = [_readable(agent, change) for change in changes]
    return [change for change in changes if _is_due(change)]


def _is_due(change: FileChange) -> bool:
    return change.before != change.after or (change.is_program and not os.access(change.path, os.X_OK))


def plan(
    agent: Agent,
    paths: Paths,
    *,
    install: bool,
    auto_approve: bool = False,
    skip_prompts: bool = False,
    allow_acp: bool = False,
    no_sandbox: bool = False,
) -> list[FileChange]:
    removals = _changes(agent, {}, None)
    if not install:
        return [restoring(removal, paths) for removal in removals]
    # Where the flag does nothing it is left out, since a changed hook may have to be trusted again.
    switches = [AUTO_APPROVE] if auto_approve else []
    if skip_prompts and agent.can_skip_prompt:
        switches.append(SKIP_PROMPTS)
    if allow_acp and MODEL in agent.events:
        switches.append(ALLOW_ACP)
    if no_sandbox:
        switches.append(NO_SANDBOX)
    elif agent.can_sandbox and not engine_fault(paths):
        switches.append(SANDBOX)
    command = shlex.join(_command(paths, "hook", agent.name, *switches))
    kinds = [kind for kind in agent.events if auto_approve or kind != PERMISSION]
    hooks = {agent.events[kind]: agent.hook_entry(kind, command) for kind in kinds}
    close_routes = agent.has_closable_route and stops_anything(paths)
    changes = _changes(
        agent, hooks, _command(paths, "mcp", "serve"), close_routes, paths if SANDBOX in switches else None
    )
    with_ours = {removal.path for removal in removals}
    return [change._replace(is_first_install=change.path not in with_ours) for change in changes]


def require_installable(context: Context) -> None:
    context.actor.require_person("install the hook")
    if context.load(RULES).data is None and context.proposals():
        # Installing would create an empty policy, and so make the proposal stale.
        raise Refusal("Your first rules are still a proposal. Run `armor yes` or `armor no`, then install.")
    context.policies()  # With a broken policy, the hook would deny every call.


def install(context: Context, changes: Sequence[FileChange]) -> bool:
    """Make exactly the changes that a person was shown, or none. True if an empty policy had to be created."""
    require_installable(context)
    is_missing = context.load(RULES).data is None
    carry_out(changes, context.paths, prepare=lambda: create_if_missing(context, RULES))
    return is_missing


def change_table(change: FileChange) -> Table:
    rows = []
    for line in change.lines:
        style = "accent" if line.sign == "+" else "deny"
        rows.append([Cell(f"{line.sign} {line.place}", style), Cell(line.content)])
    return Table(short_path(change.path), rows)
