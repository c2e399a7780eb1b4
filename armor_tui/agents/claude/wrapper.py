"""Installing the shell wrapper, which Claude Code puts before each call, hook and MCP server."""

import os
import shlex
import sys
from pathlib import Path

from armor_tui.agents.claude import grants
from armor_tui.agents.claude.wrapping import PREFIX, WRAPPER
from armor_tui.agents.settings import FileChange, Line
from armor_tui.base import js
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.storage.files import read_bytes
from armor_tui.storage.paths import PRIVATE, Paths

# Where the person's own prefix waits in the settings, while ours has its place.
_KEPT = "ARMOR_KEPT_SHELL_PREFIX"
_SCRIPT = """\
#!/bin/sh
# Written by armor. A call that the hook has granted a sandbox starts inside it. All else runs as it is.
armor_run() {{ exec {run}; }}
# A hook or an MCP server.
case "$1 $AI_AGENT" in *eval* | *_agent) ;; *) armor_run /bin/sh "$1" ;; esac

armor_shell=${{CLAUDE_CODE_SHELL:-$SHELL}}
case $armor_shell in
  *bash* | *zsh*) ;;
  *) case $1 in "source "*/snapshot-zsh-*) armor_shell=zsh ;; *) armor_shell=bash ;; esac ;;
esac
for armor_grant in {folder}/*.grant; do
  [ -e "$armor_grant" ] || continue
{shortcut}  armor_line=$({claim} {folder} "$armor_shell" "$1" </dev/null) || exit 125
  [ -z "$armor_line" ] || armor_run /bin/sh "$armor_line"
  break
done
armor_run "$armor_shell" "$1"
"""
# Most calls have one grant, and no prompt that could have stopped them. `claiming.py` would give the same answer, but
# starting Python takes as long as the sandbox does. Whatever does not fit here is left to it.
_SHORTCUT = """\
  case $1 in *" && eval '"*" && pwd -P >| "*)
    armor_call=${{1%" && pwd -P >| "*}}
    armor_line=${{armor_call#*" && eval "}}
    armor_key=$({{ printf '%s\\0' "$CLAUDE_CODE_SESSION_ID"; pwd -P; printf '\\0%s' "${{armor_line%" < /dev/null"}}"; }} |
      LC_ALL=C {hasher} -l 128)
    armor_take() {{ armor_grant=$1; [ $# = 1 ] && [ -f "$1.launcher" ] && (set -C; : >"$1.used") 2>/dev/null; }}
    if armor_take {folder}/"${{armor_key%% *}}"-*.grant; then
      eval "exec 6>| ${{1##*" && pwd -P >| "}}"
      set -- "$armor_shell" -c "$armor_call 6>&- && pwd -P >&6"
      . "$armor_grant.launcher"
      exit 125
    fi
  esac
"""
_HASHER = "/usr/bin/b2sum"


def _is_ours(prefix: Json) -> bool:
    return isinstance(prefix, str) and prefix.endswith(f"/{PRIVATE}/{WRAPPER}")


def set_prefix(settings: dict[str, Json], file: Path, wrapper: Path | None) -> list[Line]:
    """Make our wrapper the prefix or, with none, give the person's own its place back."""
    variables = settings.get("env", {})
    if not isinstance(variables, dict):
        if wrapper:
            raise ArmorError(f'{file}: "env" must map each name to a text. Correct it.')
        return []
    now = variables.get(PREFIX)
    if wrapper is None:
        if not _is_ours(now):
            return []
        if _KEPT in variables:
            variables[PREFIX] = variables.pop(_KEPT)
        else:
            del variables[PREFIX]
        if not variables:
            del settings["env"]
        return [Line("-", f"env.{PREFIX}", "armor's shell wrapper")]
    if now == str(wrapper):
        return []
    if " -" in str(wrapper):
        raise ArmorError(
            f'Claude Code cannot start {wrapper}, whose path has " -" in it. Move the policy, or add --no-sandbox.'
        )
    lines = [Line("+", f"env.{PREFIX}", js.dumps(str(wrapper)))]
    if now is not None and not _is_ours(now):
        variables[_KEPT] = now
        lines.append(Line("+", f"env.{_KEPT}", "your own prefix, which still runs"))
    variables[PREFIX] = str(wrapper)
    settings["env"] = variables
    return lines


def _own_prefix(settings: dict[str, Json]) -> str:
    """As Claude Code would take it: from the settings, or else from the environment."""
    variables = settings.get("env", {})
    for prefix in (variables.get(PREFIX), variables.get(_KEPT), os.environ.get(PREFIX)):
        if isinstance(prefix, str) and not _is_ours(prefix):
            return prefix
    return ""


def _script(paths: Paths, own_prefix: str) -> bytes:
    run = '"$1" -c "$2"'
    if own_prefix:
        # Claude Code takes what follows the last " -" for flags, and all before it for one path.
        program, dash, flags = own_prefix.rpartition(" -")
        start = f"{shlex.quote(program)}{dash}{flags}" if dash else shlex.quote(own_prefix)
        run = f'{start} "$2"'
    claim = [sys.executable, "-I", "-c", "from armor_tui.agents.claude.claiming import main; main()"]
    folder = shlex.quote(str(paths.private / grants.FOLDER))
    has_shortcut = os.access(_HASHER, os.X_OK) and not own_prefix
    shortcut = _SHORTCUT.format(hasher=_HASHER, folder=folder) if has_shortcut else ""
    return os.fsencode(_SCRIPT.format(run=run, claim=shlex.join(claim), folder=folder, shortcut=shortcut))


def wrapper_changes(paths: Paths, settings: dict[str, Json]) -> list[FileChange]:
    """`uninstall` leaves the wrapper, since a session that is running still starts it."""
    wrapper, slipped = paths.private / WRAPPER, paths.private / grants.FOLDER / grants.SLIPPED
    written = Line("+", "shell wrapper", "starts a call that runs code in its sandbox")
    script = _script(paths, _own_prefix(settings))
    forgotten = Line("-", "note", "a call once ran without the wrapper")
    return [
        FileChange(wrapper, read_bytes(wrapper), script, (written,), is_program=True),
        FileChange(slipped, read_bytes(slipped), None, (forgotten,)),
    ]
