"""The command language at the shell."""

import os
import re
import sys
from collections.abc import Sequence

from armor_tui.agents.context import full_context
from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.cli import progress
from armor_tui.cli.interrupting import finish_first, saying_what_stands
from armor_tui.cli.output import show, show_json
from armor_tui.policy.language.clauses import EFFECTS
from armor_tui.policy.language.commands import Request, TypedCommand
from armor_tui.policy.language.parser import FORMS, parse_arguments
from armor_tui.policy.language.tokens import BEFORE_TEXT, require_within_limit
from armor_tui.policy.tools import COMMON_TOOLS
from armor_tui.storage.machine import this_moment
from armor_tui.storage.paths import find_paths
from armor_tui.typed_commands.listing import export_text, help_tables
from armor_tui.typed_commands.reply import Reply
from armor_tui.typed_commands.runner import run
from armor_tui.views.table import Table
from armor_tui.workflow.actor import current_actor

_FLAGS = ("--policy", "--data", "--json", "--help", "-h")
_BEFORE_PATH = re.compile(r"(?i)(?:\b(?:touching|(?<!equal )to|in|from|or|command)|,)$")


def run_words(arguments: list[str]) -> int:
    words, flags = _split_flags(arguments)
    words = [words[0].lower(), *words[1:]] if " " not in words[0] else words
    if "--help" in flags or (
        len(words) == 1 and words[0] not in ("yes", "no", "ticket") and " " not in words[0]
    ):
        topic = " ".join(words[:2]).lower()
        is_form = any(form.keywords == topic for form in FORMS)
        show(help_tables(topic if is_form else words[0].replace("help", "")))
        return 0 if "--help" in flags or words == ["help"] else 2
    paths = find_paths(flags.get("--policy"), data=flags.get("--data"))
    if words == ["mcp", "serve"]:
        from armor_tui.agents.mcp_server import build_server

        progress.stop()
        build_server(paths).run()
        return 0
    require_within_limit(*words)
    _reject_expanded_star(words)
    older = words[0] == "say"
    command = parse_arguments(_unexpand_home(words[older:]), this_moment(), older=older)
    with saying_what_stands(paths):
        _show_reply(command, run(full_context(paths, current_actor()), command, ask), flags)
    return 0


def _show_reply(command: TypedCommand, reply: Reply, flags: dict[str, str]) -> None:
    if command.action == Request("policy export"):
        # Not as a table, whose long lines would be wrapped.
        progress.make_way()
        print(export_text(reply.data))
        return
    if "--json" in flags:
        show_json(reply.data)
    else:
        show(reply.tables)
    if reply.refusal:
        raise Refusal(reply.refusal)


def ask(tables: Sequence[Table]) -> bool:
    show(tables)
    progress.stop()
    try:
        print("\nApply it? [y/N] ", end="", flush=True)
        answer = sys.stdin.readline()
    except KeyboardInterrupt:
        print(flush=True)
        raise
    if agreed := answer.strip().lower() in ("y", "yes"):
        finish_first()
        progress.resume("Applying")
    return agreed


def _expects_text(words: list[str]) -> bool:
    lists_flags = len(words) > 1 and words[-1].lower() == "or" and words[-2].startswith("-")
    return lists_flags or (bool(words) and words[-1].lower() in BEFORE_TEXT)


def _split_flags(arguments: list[str]) -> tuple[list[str], dict[str, str]]:
    words: list[str] = []
    flags = {}
    rest = iter(arguments)
    for argument in rest:
        name, equals, value = argument.partition("=")
        if name not in _FLAGS or _expects_text(words):
            words.append(argument)
        elif name in ("--policy", "--data"):
            flags[name] = value if equals else next(rest, "")
            if not flags[name]:
                raise ArmorError(f"{name} needs a path.")
        else:
            flags["--help" if name == "-h" else name] = ""
    return words, flags


def _reject_expanded_star(words: list[str]) -> None:
    try:
        names = {name for name in os.listdir() if not name.startswith(".")}
    except OSError:
        return
    for at in range(2, len(words)) if names else ():
        where_a_tool_goes = (
            words[at - 1].lower() in (*EFFECTS, "and", "approval") and words[at] not in COMMON_TOOLS
        )
        if set(words[at : at + len(names)]) == names and (len(names) > 1 or where_a_tool_goes):
            raise ArmorError(
                "The shell turned a * into the names of the files here. Nothing was changed; quote it: '*'"
            )


def _expects_path(words: list[str]) -> bool:
    return _BEFORE_PATH.search(" ".join(words)) is not None


def _unexpand_home(words: list[str]) -> list[str]:
    """The shell has expanded `~` in a path to guard, and the agent may write that path either way."""
    home = os.path.expanduser("~").rstrip("/") + "/"
    return [
        "~/" + word[len(home) :]
        if f"{word}/".startswith(home) and home != "/" and _expects_path(words[max(at - 2, 0) : at])
        else word
        for at, word in enumerate(words)
    ]
