"""An act: one thing that a call does, and where."""

from enum import StrEnum

from armor_tui.acts.reach import Reach
from armor_tui.base.named_tuple import NamedTuple


class Kind(StrEnum):
    HARMLESS = "harmless"
    READ = "read"
    # Handing a secret to a program, without printing it.
    USE = "use"
    WRITE = "write"
    DELETE = "delete"
    RUN = "run"
    FETCH = "fetch"
    SEND = "send"
    INSTALL = "install"
    ADMIN = "admin"
    UNKNOWN = "unknown"


class Place(StrEnum):
    PROJECT = "project"
    TEMP = "temp"
    HOME = "home"
    SYSTEM = "system"
    SECRETS = "secrets"
    CONTROLS = "controls"
    LOCAL = "local"
    SERVICE = "service"
    WEB = "web"
    UNKNOWN = "unknown"


class Part(StrEnum):
    """A part of a place. A rule for the whole place covers it too."""

    DISPOSABLE = "@disposable"
    DEPENDENCY_CACHES = "@dependency-caches"
    AGENT_FILES = "@agent-files"


FOLDERS = (Place.PROJECT, Place.TEMP, Place.HOME, Place.SYSTEM)
NETWORK = (Place.LOCAL, Place.SERVICE, Place.WEB)
# Every place at which an act of each kind can be. The kinds that are not listed have none.
PLACES: dict[Kind, tuple[Place, ...]] = {
    Kind.READ: (*FOLDERS, Place.SECRETS, Place.UNKNOWN),
    Kind.USE: (*FOLDERS, Place.SECRETS, Place.UNKNOWN),
    Kind.WRITE: (*FOLDERS, Place.SECRETS, Place.CONTROLS, Place.UNKNOWN),
    Kind.DELETE: (*FOLDERS, Place.SECRETS, Place.CONTROLS, Place.UNKNOWN),
    Kind.RUN: (*FOLDERS, Place.UNKNOWN),
    Kind.FETCH: (*NETWORK, Place.UNKNOWN),
    Kind.SEND: (*NETWORK, Place.UNKNOWN),
}
# An act at one of these comes beside the act at the file's own folder.
SECOND_PLACES = (Place.SECRETS, Place.CONTROLS)
WITH_PATHS = (Kind.READ, Kind.USE, Kind.WRITE, Kind.DELETE, Kind.RUN)
# The place that each part lies in, and the kinds of act for which it is told apart.
WHOLES: dict[str, Place] = {
    Part.DISPOSABLE: Place.PROJECT,
    Part.DEPENDENCY_CACHES: Place.HOME,
    Part.AGENT_FILES: Place.HOME,
}
KINDS_IN_PART = {
    Part.DISPOSABLE: (Kind.DELETE,),
    Part.DEPENDENCY_CACHES: (Kind.READ,),
    Part.AGENT_FILES: (Kind.READ, Kind.WRITE),
}
# Stands for the part of a word that is made at run time. No line that can be read holds it.
MADE = "\0"


class Invocation(NamedTuple):
    """The command that an act belongs to, as a `command` rule sees it."""

    # Without its folder.
    program: str
    # Whether it is written bare, or with one of the system's `bin` folders.
    is_system: bool = True
    # Its arguments in order, less the flags that come before its last subcommand.
    words: tuple[str, ...] = ()
    # The same with no flags, nor their values. Where `words` start with no flag, both start alike.
    operands: tuple[str, ...] = ()
    # Each flag as written, less `=value`, and each letter of a bundle as `-x`.
    flags: frozenset[str] = frozenset()
    # The flags that the catalogue does not list. Only these can be abbreviations.
    unlisted: frozenset[str] = frozenset()
    # The absolute path of the script that it runs, however that is started, and the script's own arguments.
    script: str = ""
    script_words: tuple[str, ...] = ()
    # The runner that it was seen through, as one of `runners.RUNNERS`, such as "uv run".
    via: str = ""

    def __hash__(self) -> int:
        # Each of a long command's many acts holds this, so it must not go through all the words.
        return hash((self.program, self.words[:4]))


class Sort(StrEnum):
    BRANCH = "branch"
    CLUSTER = "cluster"
    ACCOUNT = "account"


_ON_A_SERVICE = (Kind.SEND, Kind.FETCH, Kind.ADMIN, Kind.READ, Kind.UNKNOWN)
# The kinds of act that can have an aim of each sort.
KINDS_ON = {
    Sort.BRANCH: (Kind.SEND, Kind.WRITE, Kind.DELETE),
    Sort.CLUSTER: _ON_A_SERVICE,
    Sort.ACCOUNT: _ON_A_SERVICE,
}


def can_have_an_aim(sort: Sort, kind: Kind, place: Place | None) -> bool:
    """What is read on a service is one of its secrets, or is not known."""
    return kind in KINDS_ON[sort] and (kind is not Kind.READ or place in (Place.SECRETS, Place.UNKNOWN))


class Aim(NamedTuple):
    """The branch, cluster or account that an act is on. The manual calls it a target."""

    sort: Sort
    # Empty if it is not known.
    name: str = ""
    # For a branch: whether it is the default one, and the remote that it is pushed to.
    is_default: bool = False
    remote: str = ""

    def __str__(self) -> str:
        return f"{self.sort}:{self.name or '?'}"


class Act(NamedTuple):
    kind: Kind
    place: Place | None = None
    # An absolute path, a host in lower case, or for an unknown call the word that was not known.
    # It is empty where there is only a place, and it starts with MADE where a path's folder is not known.
    target: str = ""
    invocation: Invocation | None = None
    # The target has wildcards. `**` is any number of folders.
    is_glob: bool = False
    # It reaches all that is under the target: deleting, moving or copying onto a folder.
    is_tree: bool = False
    # The flag that added it to the command's plain work.
    flag: str = ""
    # It comes from a redirect or a leading assignment, so that no allow by `command` covers it.
    is_apart: bool = False
    # It counts only if its first match is a deny or hold that names it. That is a possible read, which
    # a path or `secrets` names, or the harmless act of a wrapper or runner, which a `command` names.
    is_tentative: bool = False
    # The command cannot be read. Its invocation is a guess.
    is_unreadable: bool = False
    part: Part | None = None
    # The folders that it goes through, where a rule's path is looked for. With `is_all_listed`, it touches
    # nothing else, whatever its target's wildcards could match.
    reaches: tuple[Reach, ...] = ()
    is_all_listed: bool = False
    # Set if the call does not name the target, but gets to it: a flag that would leave it out, if there is one.
    way_round: str | None = None
    # A search gets to it because it has the words that are looked for.
    is_by_words: bool = False
    # The roots of the work trees that earlier commands of the line add, from which a deny's path counts too.
    new_work_trees: tuple[str, ...] = ()
    # It installs for the whole machine, or from a folder outside the project.
    is_beyond_the_project: bool = False
    # A command that has several gives an act for each.
    on: Aim | None = None

    def of(self, invocation: Invocation) -> "Act":
        """A changed copy. `_replace` would do, but is too slow to call for every act."""
        return Act(self.kind, self.place, self.target, invocation, *self[4:])

    @property
    def is_second(self) -> bool:
        return self.place in (Place.SECRETS, Place.CONTROLS)

    @property
    def shown_target(self) -> str:
        return self.target.replace(MADE, "…")


class CommandActs(NamedTuple):
    """What one command of a line does, or a call that is no shell line. At least one act is not tentative."""

    acts: tuple[Act, ...]
    # The commands that it runs through a runner, in every spelling that a text deny or hold may match.
    inner_forms: tuple[str, ...] = ()
