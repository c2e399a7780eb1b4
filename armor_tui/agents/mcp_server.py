"""The MCP server. Through it an agent can read and stage, and nothing more."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from armor_tui.agents.context import full_context
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import visible
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.policy.language.parser import FORMS, parse
from armor_tui.policy.tools import SHELL
from armor_tui.storage.calls.calls_file import read_call
from armor_tui.storage.machine import this_moment
from armor_tui.storage.paths import Paths
from armor_tui.typed_commands.runner import run
from armor_tui.version import __version__
from armor_tui.views.table import plain
from armor_tui.workflow.actor import MCP
from armor_tui.workflow.api import judgement

_READ_ONLY = ToolAnnotations(read_only_hint=True)
_COMMAND_HELP = (
    "Stage a change to the policy, for a person to review. You cannot apply it. "
    'Example: policy add deny writing in migrations, hold command "git push". The commands are:\n'
    + "\n".join(form.usage for form in FORMS if form.keywords not in ("yes", "policy confirm", "ticket"))
)


@contextmanager
def _as_tool_error() -> Iterator[None]:
    try:
        yield
    except ArmorError as error:
        raise ToolError(visible(str(error))) from error


def build_server(paths: Paths) -> MCPServer:
    context = full_context(paths, MCP)
    server = MCPServer("armor", version=__version__, log_level="WARNING")

    def answer(*commands: str) -> str:
        with _as_tool_error():
            return plain(
                table for command in commands for table in run(context, parse(command, this_moment())).tables
            )

    @server.tool(annotations=_READ_ONLY)
    def policy_read() -> str:
        """Show the active policy, and any proposal that is waiting for a person."""
        return answer("policy list", "command-policy list", "policy pending")

    @server.tool(description=_COMMAND_HELP)
    def policy_command(command: str) -> str:
        return answer(command)

    @server.tool(annotations=_READ_ONLY)
    def policy_test(
        command: str | None = None,
        tool: str = SHELL,
        input: dict[str, Any] | None = None,
        pending: bool = False,
        cwd: str | None = None,
        workspace: str | None = None,
        project: str | None = None,
        ticket: str | None = None,
        root: str | None = None,
    ) -> dict[str, Any]:
        """Judge a call without running it: a shell `command`, or a `tool` with its `input`.

        With `pending`, it is judged under the waiting proposal. `root` is the project's folder.
        """
        with _as_tool_error():
            if (command is None) == (input is None) and (command is not None or tool == SHELL):
                raise ArmorError("Give either a shell `command`, or a `tool` with its `input`.")
            scope = {"cwd": cwd, "root": root, "workspace": workspace, "project": project, "ticket": ticket}
            test = read_call(
                {"tool": tool, "input": input or {} if command is None else {"command": command}, **scope}
            )
            policies = context.policies()
            policies = context.proposed(policies) if pending else policies
            return asdict(judgement(policies, test.call, ARMOR, for_agent=True))

    return server
