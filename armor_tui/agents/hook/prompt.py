"""Answering a command that was typed at the agent's prompt. Ordinary prose passes untouched."""

import re

from armor_tui.agents.homes import CODEX
from armor_tui.agents.hook.request import Request
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.base.text import visible

# What can only be meant as a command, so that a slip in the rest gets an error and does not reach the agent.
_SURELY_A_COMMAND = (
    r"(?i)policy\s+(new\s*:|update\s+\S*[\d_-]\S*\s*:)|armor\s+(policy|profile|mcp|command-policy)\s+(\S+)"
)


def answer_prompt(request: Request) -> Json:
    request.scope()  # A session's first event tells where it began.
    text = (request.text("prompt") or "").strip()
    if not re.match(r"(?i)(armor|policy)\s", text) or "\n" in text:
        return None
    from armor_tui.agents.enforcement import is_plugin_installed

    if (
        request.agent == CODEX
        and not re.match(r"(?i)armor\s+(command-policy|ticket)\b", text)
        and is_plugin_installed()
    ):
        return None
    try:
        reply = _reply(request, text)
    except ArmorError as error:
        reply = f"armor: {visible(str(error))}"
    return reply and {"decision": "block", "reason": reply}


def _is_surely_a_command(text: str) -> bool:
    from armor_tui.base.text import nearest
    from armor_tui.policy.language.parser import completions

    found = re.match(_SURELY_A_COMMAND, text)
    return bool(found and (found[1] or nearest(found[3], completions(f"{found[2]} ".lower()), cutoff=0.75)))


def _reply(request: Request, text: str) -> str | None:
    from armor_tui.agents.context import full_context
    from armor_tui.policy.language.parser import parse
    from armor_tui.workflow.actor import at_prompt
    from armor_tui.workflow.typed_commands.runner import run
    from armor_tui.workflow.views.table import plain, say

    try:
        command = parse(text, older=not text.lower().startswith("armor"))
    except ArmorError:
        if _is_surely_a_command(text):
            raise
        return None
    reply = run(full_context(request.paths, at_prompt(request.session or "prompt")), command)
    return plain([*reply.tables, *([say(reply.refusal)] if reply.refusal else [])])
