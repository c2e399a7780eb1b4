"""A call as one line that a person can type and read."""

import json
import re

from armor_tui.base import js
from armor_tui.base.errors import MAX_NESTING, ArmorError
from armor_tui.base.text import shorten
from armor_tui.policy.call import Call, Implied, Scope, shell_call
from armor_tui.policy.data_classes import mask
from armor_tui.policy.tools import SHELL, canonical

# The key that a tool's main argument goes under when it is typed without JSON.
_MAIN_KEYS = {"apply_patch": "command", "webfetch": "url", "websearch": "query"} | dict.fromkeys(
    ("read", "edit", "write"), "file_path"
)
_PATCH = "*** Begin Patch\n*** Update File: {}\n*** End Patch"
_SCOPE_WORD = re.compile(r"@(workspace|project|folder|cwd|root|ticket|plan)=(\"[^\"]*\"|\S*)\s*")


def read_call(typed: str, scope: Scope | None = None) -> Call:
    """Read `[@scope=value]… [TOOL] INPUT`. Words that name no tool are a shell line."""
    text, named = typed.lstrip(), {}
    while found := _SCOPE_WORD.match(text):
        named["cwd" if found[1] == "folder" else found[1]] = found[2].strip('"')
        text = text[found.end() :]
    plan = tuple(filter(None, named.pop("plan").split(","))) if "plan" in named else None
    return _read_unscoped(text)._replace(scope=(scope or Scope())._replace(**named), plan=plan)


def _read_unscoped(text: str) -> Call:
    tool, _, rest = text.partition(" ")
    name, rest = canonical(tool), rest.lstrip()
    if re.fullmatch(r"[\w.-]+", tool) and re.match(r'\{\s*("|\}$)', rest):
        return Call(tool, _read_input(rest))
    if name == SHELL:
        # `bash -c …` and `bash build.sh` are shell lines that run bash, not the tool's name before a line.
        is_script = tool == "bash" and re.match(r"[\w.-]+\.(ba)?sh($|[\s;&|<>])", rest)
        return shell_call(text if is_script or rest.startswith(("-", "<")) or not rest else rest)
    if name == "patch" and re.fullmatch(r"[^\s<-][^\s<;&|]*", rest.rstrip()):
        # With a flag, a redirect or a second word, it is the program of that name.
        return Call("apply_patch", {"command": _PATCH.format(rest.rstrip())})
    if name in _MAIN_KEYS:
        return Call(tool, {_MAIN_KEYS[name]: rest} if rest else {})
    if name.startswith("mcp__"):
        return Call(tool, {"text": rest} if rest else {})
    return shell_call(text)


def _read_input(text: str) -> js.Json:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ArmorError(f"The input is not JSON yet: {error}") from error
    if js.nests_deeper(value, MAX_NESTING):
        raise ArmorError(f"The input nests deeper than the limit of {MAX_NESTING} levels.")
    return value


def shown_call(call: Call, limit: int = 300) -> str:
    """The call for reading, with classified data masked."""
    later = f"  (from {call.at} on)" if call.at else ""
    return shorten(call_text(call._replace(input=mask(call.input))), limit) + later


def call_text(call: Call) -> str:
    """The line that `read_call` reads back as this call, as plain as it can be."""
    scope = call.scope._asdict() | {"session_folder": None, "plan": call.plan and ",".join(call.plan)}
    prefix = "".join(
        f'@{key}="{value}" ' if " " in value else f"@{key}={value} "
        for key, value in scope.items()
        if value and not isinstance(value, Implied)
    )
    tool = canonical(call.tool)
    if isinstance(call.input, dict) and len(call.input) <= 1:
        short = " ".join([tool, *(value for value in call.input.values() if isinstance(value, str))])
        patched = tool == "apply_patch" and re.search(r"File: (\S+)", short)
        if patched and _read_unscoped(f"patch {patched[1]}")[:2] == (tool, call.input):
            return f"{prefix}patch {patched[1]}"
        if "{" not in short[: len(tool) + 2] and _read_unscoped(short).input == call.input:
            return prefix + short
    return f"{prefix}{tool} {js.dumps(call.input)}"


def example_text(call: Call, limit: int = 120) -> str:
    return shown_call(call._replace(scope=Scope()), limit).removeprefix(f"{SHELL} ")
