"""Example paths and hosts: one for each place, and one for any pattern."""

import re

from armor_tui.acts.act import Part, Place
from armor_tui.acts.disk import escaped
from armor_tui.acts.path_patterns import read_pattern
from armor_tui.acts.pattern_readings import readings_of

PATHS = {
    Place.PROJECT: "src/app.py",
    Place.TEMP: "/tmp/notes.txt",
    Place.HOME: "~/notes.txt",
    Place.SYSTEM: "/etc/hosts",
    Place.SECRETS: ".env",
    Place.CONTROLS: ".git/config",
    Place.UNKNOWN: "$FILE",
}
# The paths above for these two places lie in the project, which a rule may treat differently.
PATHS_AT_HOME = {Place.SECRETS: "~/.ssh/id_rsa", Place.CONTROLS: "~/.bashrc"}
# Whether such a path is in its part can depend on the machine, as on what git ignores.
PATHS_IN_PARTS: dict[str, str] = {
    Part.DISPOSABLE: "dist/app.js",
    Part.DEPENDENCY_CACHES: "~/.cargo/registry/src/index/serde/lib.rs",
    Part.AGENT_FILES: "~/.claude/plans/plan.md",
}
HOSTS = {Place.LOCAL: "localhost:3000", Place.WEB: "example.com"}
# The same paths and hosts, as words of a shell line.
PATH_WORDS = PATHS | {Place.UNKNOWN: '"$FILE"'}
# Only a secret file of variables is used rather than read.
ENV_FILE_WORDS = {
    Place.PROJECT: ".env",
    Place.TEMP: "/tmp/.env",
    Place.HOME: "~/.env",
    Place.SYSTEM: "/srv/app/.env",
    Place.SECRETS: ".env",
    Place.UNKNOWN: '"$DIR"/.env',
}
URL_WORDS = {
    Place.LOCAL: f"http://{HOSTS[Place.LOCAL]}/",
    Place.WEB: f"https://{HOSTS[Place.WEB]}/",
    Place.UNKNOWN: '"$URL"',
}


def targets_at(place: Place) -> list[str]:
    return [table[place] for table in (PATHS, PATHS_AT_HOME, HOSTS) if place in table]


def example_host(pattern: str) -> str:
    return pattern.replace("*", "api")


def example_path(text: str, *, is_allow: bool) -> str:
    """A path that the pattern was meant for. An allow has only one reading: the pattern as written."""
    return path_matching(text if is_allow else _likeliest_reading(text))


def path_matching(glob: str) -> str:
    pattern = read_pattern(glob)
    names = [re.sub(r"\[(.)[^\]]*\]", r"\1", each) for each in pattern.segments if each != "**"]
    names = [re.sub(r"\*+", "app", name).replace("?", "a") for name in names]
    return {"/": "/", "~": "~/", "": ""}[pattern.base] + "/".join(names) or "."


def _likeliest_reading(text: str) -> str:
    # Before a bracket or a space, a backslash is an escape. Elsewhere it separates folders.
    text = re.sub(r"\\([\[\](){} ])", lambda found: escaped(found[1]), text)
    # The last reading has brackets as they stand and one option of each choice, as real names do.
    return readings_of(text)[-1]
