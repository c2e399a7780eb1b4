"""The disk as one call finds it. Each question is put to the machine once, however many rules ask."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache, cached_property
from itertools import takewhile
from typing import Any, TypeVar

from armor_tui.acts.act import Act, Kind, Place
from armor_tui.acts.machine import FileKind, Machine, Walk
from armor_tui.base.named_tuple import NamedTuple

Answer = TypeVar("Answer")
# Folders in which package managers install other people's code.
INSTALLED = frozenset(
    "node_modules bower_components site-packages dist-packages .venv venv .tox .nox vendor Pods".split()
)
ANY_SETTING = "*"
_MOST_MATCHES = 20_000
_WILDCARDS = frozenset("*?[")


def plain_start(glob: str) -> str:
    """The folder before its first wildcard."""
    plain = takewhile(_WILDCARDS.isdisjoint, glob.split("/"))
    return "/".join(plain) or "/"


def escaped(text: str) -> str:
    """A glob that matches this very text."""
    return text.translate({ord(sign): f"[{sign}]" for sign in _WILDCARDS})


def _fitting(names: Sequence[str], segment: str) -> list[str]:
    """As a shell matches one segment of a glob."""
    # A named class, such as [[:upper:]], is taken for any text.
    wanted = "*" if "[:" in segment else segment
    # Compiling a pattern takes longer than sifting a folder by its start.
    start = "".join(takewhile(lambda sign: sign not in _WILDCARDS, wanted))
    names = [name for name in names if name.startswith(start) and (segment[0] == "." or name[0] != ".")]
    return names if wanted == f"{start}*" else [name for name in names if fnmatchcase(name, wanted)]


def overlap(one: str, other: str) -> bool:
    """Whether the paths are the same, or one lies in the other."""
    one, other = one.rstrip("/") + "/", other.rstrip("/") + "/"
    return one.startswith(other) or other.startswith(one)


def _names_in(text: str) -> list[str]:
    """Each with the slashes beside it: `a/b` has `a/` and `/b`."""
    return text.replace("/", "/\0/").split("\0")


@cache
def _shortest(texts: tuple[str, ...]) -> list[str]:
    """Less those that contain another, which finds their paths too."""
    return [text for text in texts if not any(other in text and other != text for other in texts)]


class Listing:
    """Paths that can be searched for a text without going through them one by one."""

    def __init__(self, walk: Walk) -> None:
        self.paths, self.folders, self.links, self.skipped, self._given_names = walk

    @cached_property
    def _text(self) -> str:
        return "\0".join(self.paths).lower()

    @cached_property
    def _names(self) -> str:
        """The folders and the names, between slashes. It is far shorter than the paths, which repeat their folders."""
        parts, last_folder = list(self._given_names), ""
        for path in () if parts else self.paths:
            folder, _, name = path.rpartition("/")
            parts.append(name)
            if folder != last_folder:
                parts.append(folder)
                last_folder = folder
        return "/" + "/".join(parts).lower() + "/"

    def having_any(self, texts: Iterable[str]) -> list[str]:
        """For many texts, most of which no path has."""
        likely = (
            text for text in _shortest(tuple(texts)) if all(name in self._names for name in _names_in(text))
        )
        return list(dict.fromkeys(path for text in likely for path in self.having(text)))

    def having(self, text: str) -> Iterator[str]:
        """The paths that contain this text, which is in lower case."""
        if not text:
            yield from self.paths
            return
        index = end = 0
        while (found := self._text.find(text, end)) >= 0:
            index += self._text.count("\0", end, found)
            yield self.paths[index]
            if (end := self._text.find("\0", found)) < 0:
                return


def _listing(
    machine: Machine, folder: str, skipped: frozenset[str], wanted: tuple[str, ...]
) -> Listing | None:
    walk = machine.sift(folder, skipped, wanted) if wanted and machine.sift else machine.walk(folder, skipped)
    return None if walk is None else Listing(walk)


class Switch(NamedTuple):
    """A command that puts another branch in a work tree, or makes the work tree."""

    root: str
    # Empty if it is not known.
    branch: str
    # The word might also be a file's name, or a commit's.
    may_be_no_branch: bool = False
    # The command may succeed and leave the work tree on its branch.
    may_stay: bool = False


class Disk:
    """Any two are equal, so that a cache of what needs no look can still be keyed by a `Location`."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._answers: dict[tuple[object, ...], Any] = {}
        # What earlier commands of the line change: files that they write, and paths that they fill with others.
        self.written: set[str] = set()
        self.filled: list[str] = []
        # Where they put a link or a folder that may hold a secret, which a look made now would not find.
        self.unseen: list[str] = []
        # The roots of the work trees that they add to the project's repository.
        self.new_work_trees: tuple[str, ...] = ()
        # Whether one has handed a secret to a program, so that any variable may hold it.
        self.has_used_a_secret = False
        self.switches: list[Switch] = []
        # What may have pointed a tool elsewhere: `NAME=` for a variable, ANY_SETTING, or a word of `aims/`.
        self.unsettled: set[str] = set()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Disk)

    def __hash__(self) -> int:
        return 0

    def before_a_line(self) -> "Disk":
        """With the same answers, and no changes yet."""
        fresh = Disk(self._machine)
        fresh._answers = self._answers
        return fresh

    def note_changes(self, acts: Iterable[Act]) -> None:
        for act in acts:
            if act.kind is Kind.WRITE and (act.is_tree or act.is_glob):
                self.filled.append(plain_start(act.target) if act.is_glob else act.target)
            elif act.kind in (Kind.WRITE, Kind.DELETE):
                self.written.add(act.target)

    def note_doubts(self, acts: Iterable[Act]) -> None:
        for act in acts:
            if act.kind is Kind.UNKNOWN:
                self.unsettled.add(act.target if act.target.endswith("=") else ANY_SETTING)
            elif act.kind in (Kind.WRITE, Kind.DELETE) and (act.is_second or act.place is Place.UNKNOWN):
                self.unsettled.add(ANY_SETTING)

    def is_changed(self, path: str) -> bool:
        """Whether an earlier command of the line writes there."""
        return path in self.written or any(overlap(path, folder) for folder in self.filled)

    @property
    def change_count(self) -> int:
        return len(self.written) + len(self.switches) + len(self.unsettled)

    @property
    def was_asked(self) -> bool:
        return bool(self._answers)

    def once(self, question: Callable[..., Answer], *about: object) -> Answer:
        if (key := (question, *about)) not in self._answers:
            self._answers[key] = self._machine.ask(question, *about)
        answer: Answer = self._answers[key]
        return answer

    def kind_of(self, path: str) -> FileKind | None:
        return self.once(self._machine.kind_of, path)

    def is_folder(self, path: str) -> bool:
        return self.kind_of(path) is FileKind.FOLDER

    def read(self, path: str) -> bytes | None:
        return self.once(self._machine.read, path)

    def text_of(self, path: str) -> str:
        """Empty if there is no such file."""
        return (self.read(path) or b"").decode("utf-8-sig", "replace")

    def git(self, folder: str, *words: str, given: Iterable[str] = ()) -> list[str] | None:
        """What git prints, parted at each NUL. `given` are the texts of its input."""
        data = "".join(f"{text}\0" for text in given).encode(errors="surrogateescape")
        printed = self.once(self._machine.git, folder, words, data)
        return (
            None
            if printed is None
            else list(filter(None, printed.decode(errors="surrogateescape").split("\0")))
        )

    def under(
        self, folder: str, skipped: frozenset[str] = INSTALLED, wanted: tuple[str, ...] = ()
    ) -> Listing | None:
        """None if there is too much. With `wanted`, it may lack the paths that have none of those texts."""
        return self.once(_listing, self._machine, folder, skipped, wanted)

    def matches(self, glob: str) -> Sequence[str] | None:
        """The paths that a shell would expand an absolute glob to. None if there are too many."""
        found = [""]
        for segment in filter(None, glob.replace("[^", "[!").split("/")):
            if _WILDCARDS.isdisjoint(segment):
                found = [f"{folder}/{segment}" for folder in found]
                continue
            wider: list[str] = []
            for folder in found:
                names = self.once(self._machine.names_in, folder or "/")
                wider += (f"{folder}/{name}" for name in _fitting(names, segment))
                if len(wider) > _MOST_MATCHES:
                    return None
            found = wider
        return [path for path in found if self.kind_of(path)]
