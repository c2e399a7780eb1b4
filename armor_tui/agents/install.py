"""Adding our hook and MCP server to an agent's settings, and taking them out. All else there stays."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable
from difflib import unified_diff
from pathlib import Path

from armor_tui.agents.agent import PERMISSION, Agent
from armor_tui.agents.hook.request import AUTO_APPROVE, SKIP_PROMPTS
from armor_tui.agents.settings import FileChange
from armor_tui.base.errors import Refusal
from armor_tui.storage.decoding import decode
from armor_tui.storage.files import private_folder, read_bytes, write_atomically, writing
from armor_tui.storage.paths import Paths, short_path
from armor_tui.storage.policies.formats import RULES
from armor_tui.workflow.confirm import create_if_missing
from armor_tui.workflow.context import Context
from armor_tui.workflow.views.table import Cell, Table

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


def plan(
    agent: Agent, paths: Paths, *, install: bool, auto_approve: bool = False, skip_prompts: bool = False
) -> list[FileChange]:
    # Where the flag does nothing it is left out, since a changed hook may have to be trusted again.
    switches = [AUTO_APPROVE] * auto_approve + [SKIP_PROMPTS] * (skip_prompts and agent.can_skip_prompt)
    command = shlex.join(_command(paths, "hook", agent.name, *switches))
    kinds = [kind for kind in agent.events if install and (auto_approve or kind != PERMISSION)]
    changes = (
        agent.hooks_change({agent.events[kind]: agent.hook_entry(kind, command) for kind in kinds}),
        agent.server_change(_command(paths, "mcp", "serve") if install else None),
    )
    return [change for change in changes if change.before != change.after]


def carry_out(change: FileChange, paths: Paths) -> None:
    def unchanged() -> None:
        if read_bytes(change.path) != change.before:
            raise Refusal(f"{change.path} changed just now, and was left alone. Run this again.")

    if change.before is not None:
        name = f"{change.path.parent.name}-{change.path.name}.bak".lstrip(".")
        write_atomically(private_folder(paths, "backups") / name, change.before)
    if change.after is None and not change.path.is_symlink():
        unchanged()
        with writing(change.path):
            change.path.unlink()
    else:
        empty = b"{}\n" if change.path.suffix == ".json" else b""
        write_atomically(change.path, change.after or empty, last_check=unchanged)


def require_installable(context: Context) -> None:
    context.actor.require_person("install the hook")
    context.policies()  # With a broken policy, the hook would deny every call.


def install(context: Context, changes: Iterable[FileChange]) -> bool:
    """Make exactly the changes that a person was shown. True if an empty policy had to be created."""
    require_installable(context)
    created = create_if_missing(context, RULES)
    for change in changes:
        carry_out(change, context.paths)
    return created


def change_table(change: FileChange) -> Table:
    before, after = (decode(data or b"").splitlines() for data in (change.before, change.after))
    # No lines of context: the settings around ours may hold secrets.
    lines = [
        line for line in list(unified_diff(before, after, n=0, lineterm=""))[2:] if not line.startswith("@@")
    ]
    return Table(
        short_path(change.path), [[Cell(line, "accent" if line[0] == "+" else "deny")] for line in lines]
    )
