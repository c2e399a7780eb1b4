"""All that the reading of a call may ask of a machine. `storage/machine.py` answers for the real one."""

import posixpath
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import Any

from armor_tui.base.js import Json
from armor_tui.base.named_tuple import NamedTuple


class FileKind(Enum):
    FILE = auto()
    FOLDER = auto()
    # A pipe, a socket or a device.
    OTHER = auto()


class Walk(NamedTuple):
    """What lies under a folder, by absolute path. No link is followed."""

    paths: Sequence[str] = ()
    folders: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    # The folders among them that were not entered.
    skipped: Sequence[str] = ()
    # The folder itself and the last name of each path, where those are at hand.
    names: Sequence[str] = ()


def bundled(program: str) -> Json:
    from armor_tui.acts.catalogue import bundled_entries

    return bundled_entries(program)


class Machine(NamedTuple):
    """The defaults describe a machine with no links or files. Every question only reads."""

    home: str = "/home/user"
    # Where a call is made if it does not say.
    cwd: str = "/home/user/project"
    temp: tuple[str, ...] = (
        "/tmp",
        "/var/tmp",
        "/private/tmp",
        "/var/folders",
        "/private/var/folders",
        "/dev/shm",
    )
    resolve: Callable[[str], str] = posixpath.normpath
    # The git work tree that holds a folder, or else the folder.
    work_tree_of: Callable[[str], str] = posixpath.normpath
    exists: Callable[[str], bool] = lambda _: False
    # Takes a folder, and the names of those in it that are not to be entered. None if there is too much to list.
    walk: Callable[[str, frozenset[str]], Walk | None] = lambda _folder, _skipped: Walk()
    # A program's entries in the catalogue, by their words.
    entries_of: Callable[[str], Json] = bundled
    # The value of a variable in our own environment, which the agent's shell is likely to share.
    variables: Callable[[str], str | None] = lambda _: None
    # What a path leads to, if anything.
    kind_of: Callable[[str], FileKind | None] = lambda _: None
    names_in: Callable[[str], Sequence[str]] = lambda _: ()
    # A plain file's bytes. None if it is no such file, cannot be read, or is too large.
    read: Callable[[str], bytes | None] = lambda _: None
    # What git prints in a folder, given these arguments and this input. None if it fails.
    git: Callable[[str, Sequence[str], bytes], bytes | None] = lambda _folder, _words, _input: None
    variable_names: Callable[[], Sequence[str]] = tuple
    # A quicker `walk` that is also given texts in lower case, and leaves out the paths that have none of them.
    sift: Callable[[str, frozenset[str], tuple[str, ...]], Walk | None] | None = None
    # Whether a search may pass because a secret lacks its words. Verdicts could be used to guess a value.
    peeks_at_secrets: bool = True
    # The time in UTC, as a rule's `until` has it. By default it is before any.
    now: Callable[[], str] = str
    # Takes a question and its arguments. It may give the answer that an earlier call got a moment ago.
    ask: Callable[..., Any] = lambda question, *about: question(*about)
