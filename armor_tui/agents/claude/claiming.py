"""The shell wrapper's question: how is this text from Claude Code to be run?"""

import os
import sys

from armor_tui.agents.claude import grants
from armor_tui.agents.claude.grants import OPEN, QUOTE, STOPPED, Grant, quoted

# A call's text is: some preparation, EVAL, the quoted line, perhaps NO_INPUT, then SAVE_FOLDER and a file.
_EVAL, _NO_INPUT, _SAVE_FOLDER = " && eval ", " < /dev/null", " && pwd -P >| "


class _Refused(Exception):
    pass


def _line_in(text: str) -> str | None:
    """None if the text is not of the form that we know."""
    before, found, _ = text.rpartition(_SAVE_FOLDER)
    word = "'" + before.removesuffix(_NO_INPUT).partition(_EVAL + "'")[2]
    line = word[1:-1].replace(QUOTE, "'")
    return line if found and quoted(line) == word else None


def _use_one(alike: list[Grant]) -> list[str] | None:
    """Calls with the same line cannot be told apart. So while one was not held, none gets a held call's sandbox."""
    narrow = [grant for grant in alike if not grant.is_held]
    held = [grant for grant in alike if grant.is_held]
    if any(grant.use() for grant in (*held, *narrow)):
        return (narrow or held)[0].words
    return None


def _launch_words(folder: str, text: str) -> list[str]:
    """Empty for a text that runs as it is."""
    session = os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    given = [grant for grant in grants.read_all(folder) if grant.session == session or not session]
    waiting = [grant for grant in given if grant.state != STOPPED and not grant.is_used]
    if (line := _line_in(text)) is not None:
        key = grants.key_of(session, os.getcwd(), line)
        if words := _use_one([grant for grant in waiting if grant.key == key]):
            return words
        if any(grant.key == key and grant.state == OPEN for grant in given):
            raise _Refused("its sandbox was granted for one run. Make the call again.")
        if grants.is_bare(folder, session, key):
            return []
    is_from_a_tool = _SAVE_FOLDER in text or os.environ.get("AI_AGENT", "").endswith("_agent")
    # Only hooks and MCP servers are told the project's folder.
    is_hook_or_server = "CLAUDE_PROJECT_DIR" in os.environ and not is_from_a_tool
    if waiting and not is_hook_or_server:
        raise _Refused(
            "a call is waiting for its sandbox, and this is not the line that the hook judged. Try once more. "
            "If it stays so, another hook rewrites commands, or this Claude Code is too new for armor: tell the user."
        )
    return []


def _sandboxed(words: list[str], shell: str, text: str) -> str:
    """The file in which `cd` lasts is opened outside, since the rules may close the folder that it is in."""
    before, _, file = text.rpartition(_SAVE_FOLDER)
    inside = [*words, shell, "-c", f"{before} 6>&- && pwd -P >&6"]
    return f"exec {' '.join(map(quoted, inside))} 6>| {file}"


def main() -> None:
    """Prints a command for `sh` that runs the text in its sandbox, or nothing if it has none."""
    folder, shell, text = sys.argv[1:]
    try:
        words = _launch_words(folder, text)
    except (_Refused, OSError) as error:
        sys.exit(f"armor: nothing ran: {error}")
    if words:
        sys.stdout.buffer.write(os.fsencode(_sandboxed(words, shell, text)))
