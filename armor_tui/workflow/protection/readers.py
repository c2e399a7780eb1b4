"""Commands and tools that change none of the files they name."""

import re

from armor_tui.policy.tools import canonical

READERS = frozenset(
    "basename bat cat cd cmp cut diff dirname du echo file grep head jq ls man md5sum more nl printf pushd pwd "
    "readlink realpath rg sha256sum stat tail test wc which".split()
)
_GIT_WRITERS = (
    "am|apply|checkout|cherry-pick|clean|config|merge|mv|pull|rebase|reset|restore|revert|rm|stash|switch"
)
# The `e` command or flag, with which sed runs a shell command.
SED_RUNS = r"(?<![A-Za-z-])[gpiI]*e(\s|;|$)"
# Programs that only read, unless one of their arguments starts like this.
_WRITES_WITH = {
    "awk": r"(?s)-[ifEo]|--|.*([>|@]|system)",
    "find": r"-(delete|fprint|fls|exec|ok)",
    "gh": r"--output|--dir|-[OD]",
    "git": rf"({_GIT_WRITERS})$|--output",
    "less": r"-\w*[oO]|--log|--LOG|\+",
    "sed": rf"(?s)-\w*[if]|--[if]|.*([wW]\s|{SED_RUNS})",
    "sort": r"-\w*o|--o|--compress",
    "tree": r"-\w*[oR]",
}
_READING_WORDS = frozenset("get glob grep info list ls read search stat tree view".split())
_WRITING_WORDS = frozenset(
    "append copy create delete download edit move patch remove rename replace save set update write".split()
)
_TOOLS_WITHOUT_FILES = ("agent", "task", "todowrite", "update_plan", "webfetch", "websearch")


def only_reads(program: str, arguments: list[str]) -> bool:
    if program in _WRITES_WITH:
        return not any(re.match(_WRITES_WITH[program], argument) for argument in arguments)
    if arguments[:2] == ["-m", "json.tool"] and program.startswith("python"):
        # A second file is its output.
        return sum(not argument.startswith("--") for argument in arguments[2:]) < 2
    return program in READERS


def is_reading_tool(tool: str) -> bool:
    if canonical(tool) in _TOOLS_WITHOUT_FILES or canonical(tool).startswith("mcp__armor__"):
        return True
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", tool.rpartition("__")[2])}
    return bool(words & _READING_WORDS) and not words & _WRITING_WORDS
