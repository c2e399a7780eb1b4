"""The acts of a whole call."""

import re
from collections.abc import Iterator

from armor_tui.acts.act import MADE, Act, Doing, Kind, Place
from armor_tui.acts.arguments import UNKNOWN, Arg
from armor_tui.acts.flow import Follower
from armor_tui.acts.ground import Ground
from armor_tui.acts.state import State
from armor_tui.acts.use import Use
from armor_tui.base import js
from armor_tui.base.js import Json
from armor_tui.shell.reader import ShellLine

HARMLESS_TOOLS = frozenset(
    "agent askuserquestion cronlist enterplanmode exitplanmode listagents reportfindings schedulewakeup skill task "
    "taskcreate taskget tasklist taskoutput taskstop taskupdate todoread todowrite toolsearch bashoutput killshell "
    "update_plan request_user_input tool_search spawn_agent wait_agent close_agent resume_agent send_input "
    "list_mcp_resources list_mcp_resource_templates listmcpresourcestool "
    "mcp__armor__policy_read mcp__armor__policy_test mcp__armor__policy_command".split()
)
# The role of the path that a tool takes, and the keys that it may come under.
_FILE_TOOLS = {
    **dict.fromkeys(("read", "view_image", "notebookread", "ls"), "read"),
    **dict.fromkeys(("edit", "write", "multiedit", "notebookedit"), "write"),
}
_PATH_KEYS = ("file_path", "notebook_path", "path")
_MOST_POSSIBLE_READS = 200
_remembered: dict[tuple[int, Ground], tuple[ShellLine, tuple[Doing, ...]]] = {}


def line_doings(shell_line: ShellLine, ground: Ground) -> tuple[Doing, ...]:
    """One for each of the line's commands, in their order."""
    # Several askers come with the same line, one after the other. The line is kept so that its id stays its own.
    if (known := _remembered.get((id(shell_line), ground))) is None:
        if len(_remembered) > 8:
            _remembered.clear()
        start = State((ground.cwd,), {"HOME": (Arg(ground.machine.home),)})
        known = _remembered[id(shell_line), ground] = (
            shell_line,
            tuple(Follower(ground).doings(shell_line, start)),
        )
    return known[1]


def _texts(fields: dict[str, Json], *keys: str) -> Iterator[Arg]:
    for value in (fields[key] for key in keys if fields.get(key) is not None):
        for item in value if isinstance(value, list) else [value]:
            yield (
                Arg(item)
                if isinstance(item, str) and item and MADE not in item and len(item) < 5000
                else UNKNOWN
            )


def tool_doing(tool: str, call_input: Json, ground: Ground) -> Doing:
    """For a call that is no shell line. `tool` is in lower case."""
    use, fields = Use("", [], (ground.cwd,), ground), call_input if isinstance(call_input, dict) else {}
    if tool in HARMLESS_TOOLS:
        use.does("harmless")
    elif tool in _FILE_TOOLS:
        for path in list(_texts(fields, *_PATH_KEYS)) or [UNKNOWN]:
            use.path(Kind(_FILE_TOOLS[tool]), path)
    elif tool in ("grep", "glob"):
        _search(use, tool, fields)
    elif tool == "apply_patch":
        from armor_tui.acts.readers.patches import add_patch

        add_patch(use, "\n".join(js.strings(call_input)))
    elif tool == "webfetch":
        for url in list(_texts(fields, "url")) or [UNKNOWN]:
            use.address(
                Kind.FETCH, url if re.match(r"(?i)https?://|[\w.-]+(:\d+)?(/|$)", url.text) else UNKNOWN
            )
    elif tool in ("websearch", "web_search"):
        use.add(Act(Kind.FETCH, Place.SERVICE))
    else:
        use.unknown(tool)
        for text in js.strings(call_input)[:_MOST_POSSIBLE_READS]:
            use.possible_read(Arg(text.removeprefix("file://")))
    return Doing(tuple(dict.fromkeys(use.acts)) or (Act(Kind.HARMLESS),))


def _search(use: Use, tool: str, fields: dict[str, Json]) -> None:
    for folder in list(_texts(fields, "path", "paths")) or [Arg(".")]:
        use.path(Kind.READ, folder)
        for pattern in _texts(fields, "pattern" if tool == "glob" else "glob"):
            use.role("filter", pattern)
            # A pattern can leave the folder that it is for.
            if re.search(r"(^|[{,])[/~]|\.\.", pattern.text):
                leaves = MADE if "{" in pattern.text else pattern.text
                use.path(
                    Kind.READ,
                    Arg(leaves if leaves[0] in f"/~{MADE}" else f"{folder.text}/{leaves}", is_glob=True),
                )
