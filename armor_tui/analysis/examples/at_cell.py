"""Calls that do a kind of act at a place."""

from armor_tui.acts.act import Kind, Place
from armor_tui.analysis.cells import ActCell
from armor_tui.analysis.examples.targets import ENV_FILE_WORDS, PATH_WORDS, URL_WORDS
from armor_tui.policy.call import Call, shell_call
from armor_tui.policy.judging.act_matching import REMOTE_KINDS

# A program that no catalogue knows.
UNKNOWN_PROGRAM = "mytool"
# Lines that do each kind of act. `{}` stands for a path or a URL.
LINES = {
    Kind.HARMLESS: ("pwd",),
    Kind.READ: ("cat {}",),
    Kind.USE: ("node --env-file={} app.js", "source {}"),
    Kind.WRITE: ("sed -i s/a/b/ {}", "touch {}", "echo done > {}"),
    Kind.DELETE: ("rm {}", "rm -r {}", "unlink {}"),
    Kind.RUN: ("python {}", "bash {}"),
    Kind.FETCH: ("curl {}",),
    Kind.SEND: ("curl -d ok {}",),
    Kind.INSTALL: ("pip install requests", "npm install lodash"),
    Kind.ADMIN: ("kill 1234", "sudo true"),
    Kind.UNKNOWN: (UNKNOWN_PROGRAM,),
}
# One line for each kind, which does nothing else: `sed -i` reads as well.
PLAIN_LINE = {kind: lines[0] for kind, lines in LINES.items()} | {
    Kind.WRITE: "touch {}",
    Kind.UNKNOWN: f"{UNKNOWN_PROGRAM} sync",
}
LINE_AT_A_SERVICE = {Kind.FETCH: "git fetch", Kind.SEND: "git push"}
_SCRIPTS = {
    Place.PROJECT: "pytest",
    Place.TEMP: "python /tmp/try.py",
    Place.HOME: "bash ~/bin/backup.sh",
    Place.SYSTEM: "bash /opt/setup.sh",
    Place.UNKNOWN: "python -c 'print(1)'",
}
_USUAL_TOOL = {Kind.READ: "Read", Kind.WRITE: "Edit", Kind.FETCH: "WebFetch"}


def calls_at(cell: ActCell) -> list[Call]:
    """A shell call, and then a call of the usual tool if there is one."""
    kind, place = cell
    if place is None:
        tools = [Call("mcp__db__query", {})] if kind is Kind.UNKNOWN else []
        return [shell_call(PLAIN_LINE[kind]), *tools]
    if kind is Kind.RUN:
        return [shell_call(_SCRIPTS[place])]
    if place is Place.SERVICE:
        tools = [Call("WebSearch", {"query": "release notes"})] if kind is Kind.FETCH else []
        return [shell_call(LINE_AT_A_SERVICE[kind]), *tools]
    target, tool = _words_for(kind)[place], _USUAL_TOOL.get(kind)
    tools = [tool_call(tool, target)] if tool and place is not Place.UNKNOWN else []
    return [shell_call(PLAIN_LINE[kind].format(target)), *tools]


def tool_call_at(tool: str, cell: ActCell) -> Call:
    target = _words_for(cell.kind).get(cell.place) if cell.place else None
    if target is None or cell.place is Place.UNKNOWN:
        return Call(tool, {})
    return patch_call(cell.kind, target) if tool == "apply_patch" else tool_call(tool, target)


def tool_call(tool: str, target: str) -> Call:
    keys = {"webfetch": "url", "grep": "path", "glob": "path", "ls": "path", "notebookedit": "notebook_path"}
    return Call(tool, {keys.get(tool.lower(), "file_path"): target})


def patch_call(kind: Kind, path: str) -> Call:
    verb = "Delete" if kind is Kind.DELETE else "Add"
    return Call("apply_patch", {"command": f"*** Begin Patch\n*** {verb} File: {path}\n*** End Patch"})


def _words_for(kind: Kind) -> dict[Place, str]:
    if kind is Kind.USE:
        return ENV_FILE_WORDS
    return URL_WORDS if kind in REMOTE_KINDS else PATH_WORDS
