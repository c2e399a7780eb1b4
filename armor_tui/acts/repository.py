"""Questions for git about paths. Where it cannot answer, nothing is tracked and nothing is ignored."""

import posixpath
from collections.abc import Iterable

from armor_tui.acts.location import Location, folders_above

# Beyond this many, it is quicker to have all the files listed.
_MOST_NAMED = 200


def work_tree(folder: str, location: Location) -> str | None:
    """The root of the work tree that holds a folder."""
    root = location.disk.once(location.machine.work_tree_of, folder)
    return root if location.disk.kind_of(f"{root}/.git") else None


def _by_work_tree(paths: Iterable[str], location: Location) -> dict[str, list[str]]:
    """The paths from the root of the work tree that each is in."""
    found: dict[str, list[str]] = {}
    for path in paths:
        if root := work_tree(posixpath.dirname(path.rstrip("/")), location):
            found.setdefault(root, []).append(path[len(root) + 1 :])
    return found


def tracked(paths: Iterable[str], location: Location) -> set[str]:
    """The tracked files among these paths, and under them."""
    found = set()
    for root, names in _by_work_tree(paths, location).items():
        if len(names) <= _MOST_NAMED and not _index_may_have(names, root, location):
            continue
        named = names if len(names) <= _MOST_NAMED else []
        listed = location.disk.git(root, "--literal-pathspecs", "ls-files", "-z", "--", *named) or []
        wanted = set(names)
        found |= {
            f"{root}/{name}"
            for name in listed
            if named or not wanted.isdisjoint((name, *folders_above(name)))
        }
    return found


def _index_may_have(names: list[str], root: str, location: Location) -> bool:
    """Secrets are seldom tracked, and this spares starting git. The usual index spells out each path in full."""
    index = location.disk.read(f"{root}/.git/index")
    if index is None:
        is_new = location.disk.is_folder(f"{root}/.git") and not location.disk.kind_of(f"{root}/.git/index")
        return not is_new
    # Version 4 shortens paths. A split or a sparse index leaves some out.
    beside = location.disk.once(location.machine.names_in, f"{root}/.git")
    is_split = any(name.startswith("sharedindex.") for name in beside)
    if (
        not index.startswith((b"DIRC\0\0\0\2", b"DIRC\0\0\0\3"))
        or is_split
        or b"sdir\0\0\0\0" in index[-1000:]
    ):
        return True
    # Git may spell a letter that is not ASCII in another way.
    return any(not name.isascii() or _has_path(index, name.rstrip("/").encode()) for name in names)


def _has_path(index: bytes, name: bytes) -> bool:
    """Or a path under it. `.env.example` is not `.env`."""
    end = 0
    while (start := index.find(name, end)) >= 0:
        end = start + 1
        if index.startswith((b"\0", b"/"), start + len(name)):
            return True
    return False


def ignored(paths: Iterable[str], location: Location) -> set[str]:
    """Those that git ignores. A folder that is not there yet must end with a slash."""
    found = set()
    for root, names in _by_work_tree(paths, location).items():
        # With `./`, a name that starts with a colon is still a name.
        listed = location.disk.git(
            root, "check-ignore", "-z", "--stdin", given=(f"./{name}" for name in names)
        )
        found |= {f"{root}/{name.removeprefix('./')}" for name in listed or ()}
    return found


def files_under(folder: str, location: Location, *flags: str) -> list[str] | None:
    """As `git ls-files` lists them with these flags. Another repository in the folder ends with a slash."""
    if work_tree(folder, location) is None:
        return None
    listed = location.disk.git(folder, "ls-files", "-z", *flags)
    return None if listed is None else [f"{folder}/{name}" for name in listed]


def is_as_committed(path: str, location: Location) -> bool:
    """Whether a file's bytes hash to its blob in HEAD. No filter is run, so a converted file is not."""
    root, data = work_tree(posixpath.dirname(path), location), location.disk.read(path)
    if root is None or data is None:
        return False
    words = ("--literal-pathspecs", "ls-tree", "-z", "HEAD", "--", path[len(root) + 1 :])
    # Each is "MODE blob HASH\tPATH".
    hashes = [entry.split()[2] for entry in location.disk.git(root, *words) or () if entry.startswith("100")]
    return any(is_blob(data, each) for each in hashes)


def is_blob(data: bytes, its_hash: str) -> bool:
    """A repository hashes with SHA-1 or with SHA-256."""
    import hashlib

    blob = b"blob %d\0%b" % (len(data), data)
    return any(hashlib.new(name, blob).hexdigest() == its_hash for name in ("sha1", "sha256"))
