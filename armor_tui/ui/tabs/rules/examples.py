"""Calls to try an act rule on, so that the form can show what it catches even with no tests."""

import re
import shlex
from collections.abc import Iterator

from armor_tui.acts.ground import Machine, ground_of
from armor_tui.policy.call import Call, Scope, shell_call
from armor_tui.policy.language.typed_call import read_call
from armor_tui.policy.rules.conditions import PLACE_NAMES, HasAct

_PATHS = {
    "project": "src/app.py",
    "temp": "/tmp/notes.txt",
    "home": "~/notes.txt",
    "system": "/etc/hosts",
    "secrets": ".env",
    "controls": ".git/config",
    "unknown": "$FILE",
}
_ON_A_PATH = ("cat {}", "sed -i s/a/b/ {}", "rm {}", "python3 {}")
_BY_A_TOOL = ("read {}", "edit {}", "patch {}")
_ON_A_HOST = ("curl https://{}/", "webfetch https://{}/", "curl -d x=1 https://{}/")
_OTHERS = (
    *("pwd", "npm test", "git fetch", "git push", "pip install requests", "npm install left-pad"),
    *("kill 4242", "sudo reboot", "frobnicate --all", "mcp__github__get_issue"),
)


def likely_calls(act: HasAct, machine: Machine) -> Iterator[Call]:
    """Guesses. Only judging them tells which the rule catches."""
    # The editor may have been opened in the home folder, which is no project.
    scope = Scope() if ground_of(machine).root else Scope(root="~/project")
    return (call._replace(scope=scope) for call in _guesses(act))


def _guesses(act: HasAct) -> Iterator[Call]:
    own = [place for place in act.places[:3] if place not in PLACE_NAMES]
    paths = [
        *map(_path_like, own),
        *(_PATHS[place] for place in act.places or ["project"] if place in _PATHS),
    ]
    words = [path if re.fullmatch(r"[\w./~$-]+", path) else shlex.quote(path) for path in paths]
    for command in act.commands[:3]:
        start = " ".join([command.replace("*", "x"), *act.flags[:1]])
        yield from (shell_call(f"{start} {word}".strip()) for word in (words if act.places else [""]))
    for path, word in zip(paths, words, strict=True):
        yield from (shell_call(line.format(word)) for line in _ON_A_PATH)
        yield from (read_call(line.format(path)) for line in _BY_A_TOOL if path == word and "$" not in path)
    for host in [*(place.replace("*", "api") for place in own), "localhost:3000", "example.com"]:
        yield from (read_call(line.format(host)) for line in _ON_A_HOST)
    yield from map(read_call, _OTHERS)


def _path_like(pattern: str) -> str:
    path = re.sub(r"[*?]+", "a", pattern)
    return path if "." in path.rpartition("/")[2][1:] else f"{path.rstrip('/')}/a.txt"
