"""Answering a command that was typed at the agent's prompt. Ordinary prose passes untouched."""

import re
from contextlib import suppress

from armor_tui.agents.context import full_context
from armor_tui.agents.registry import AGENTS
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import nearest, visible
from armor_tui.hook.request import Request
from armor_tui.policy.language.parser import completions, parse
from armor_tui.storage.machine import this_moment
from armor_tui.storage.policies.own_place import has_moved
from armor_tui.typed_commands.runner import run
from armor_tui.views.table import plain, say
from armor_tui.workflow.actor import at_prompt

# What can only be meant as a command, so that a slip in the rest gets an error and does not reach the agent.
_SURELY_A_COMMAND = (
    r"(?i)policy\s+(new\s*:|update\s+\S*[\d_-]\S*\s*:)|armor\s+(policy|profile|mcp|command-policy)\s+(\S+)"
)


def reply_to(request: Request, text: str) -> str | None:
    # An installed plugin answers the commands that it knows, which are all but these two. It never sees rules
    # that have moved.
    if not (has_moved(request.paths) or re.match(r"(?i)armor\s+(command-policy|ticket)\b", text)):
        agent = AGENTS.get(request.agent.name)
        with suppress(ArmorError):
            if agent and (plugin := agent.plugin_status(request.paths)) and plugin.is_installed:
                return None
    command = None
    try:
        command = parse(
            text, this_moment(request.scope().session_folder), older=not text.lower().startswith("armor")
        )
        context = full_context(request.paths, at_prompt(request.event.session or "prompt"))
        if request.skip_prompts and request.agent.can_skip_prompt:
            # This very hook has the flag, though it may be set where `install` does not look.
            context = context._replace(has_skip_prompts=lambda _: True)
        reply = run(context, command)
    except ArmorError as error:
        return f"armor: {visible(str(error))}" if command or _is_surely_a_command(text) else None
    return plain([*reply.tables, *([say(reply.refusal)] if reply.refusal else [])])


def _is_surely_a_command(text: str) -> bool:
    found = re.match(_SURELY_A_COMMAND, text)
    return bool(found and (found[1] or nearest(found[3], completions(f"{found[2]} ".lower()), cutoff=0.75)))
