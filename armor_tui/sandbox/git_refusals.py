"""Lines in which git would do half of its work. It passes over a file that it cannot write, and still exits 0."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from armor_tui.acts.act import Kind
from armor_tui.acts.location import Location, is_within
from armor_tui.acts.repository import is_blob
from armor_tui.acts.work_trees import own_git_folder, remotes_of, repository_of
from armor_tui.sandbox.git_commands import GitCommand, config_of
from armor_tui.sandbox.profile import Access, CannotServe, Profile

TWO_CALLS = "Make two calls: the git command alone, and then the rest."
_CONFIG_FLAGS = {
    "push": "-u --set-upstream",
    "branch": "-u --set-upstream-to --unset-upstream --edit-description -t --track -m -M --move -c -C --copy",
    **dict.fromkeys(("switch", "checkout", "worktree"), "-t --track --guess-remote"),
    **dict.fromkeys(("fetch", "pull"), "--set-upstream --filter"),
    "submodule": "--init",
}
_CONFIG_WORDS = {
    "remote": "add set-url rename remove rm set-branches",
    "submodule": "add init sync deinit",
    "sparse-checkout": "init set add disable",
    "lfs": "install uninstall",
}
_NEW_BRANCH = "-b -B -c -C --create --force-create"
_RESUMING = "--continue --skip --abort"
# What these bring cannot be asked beforehand.
_UNFORESEEN = ("pull", "am", "apply", "bisect", "sparse-checkout", "read-tree", "checkout-index")
_MOVING_HEAD = "commit merge rebase reset switch checkout cherry-pick revert am pull".split()


class _CannotTell(Exception):
    pass


def check_git(gits: Sequence[GitCommand], profile: Profile, location: Location, *, is_alone: bool) -> None:
    """Raises CannotServe. `is_alone` says that the only code which the line runs is git's hooks."""
    for at, git in enumerate(gits):
        for root in () if git.only_reads else git.roots:
            _WorkTree(root, git, gits[:at], profile, location).check(is_alone=is_alone)


class _WorkTree:
    def __init__(
        self, root: str, git: GitCommand, earlier: Sequence[GitCommand], profile: Profile, location: Location
    ) -> None:
        self._root, self._git, self._profile, self._location = root, git, profile, location
        self._earlier = {each.verb for each in earlier if not each.only_reads}
        self._closed = [
            area
            for area in profile.areas
            if area.access is not Access.WRITABLE and is_within(area.path, root) and area.path != root
            if "/.git/" not in f"{area.path[len(root) :]}/"
        ]
        self._paths = [area.path[len(root) + 1 :] for area in self._closed]
        if profile.access_to(root) is not Access.WRITABLE:
            self._paths = ["."]

    def check(self, *, is_alone: bool) -> None:
        said = f"`git {self._git.verb}`"
        config = f"{repository_of(self._root, self._location.machine)}/config"
        if self._profile.access_to(config) is not Access.WRITABLE and self._writes_config():
            cure = self._cure_for_config(config) if is_alone else TWO_CALLS
            raise CannotServe(f"{said} would write git's config, which the sandbox keeps read-only. {cure}")
        try:
            name = next(self._changed(), None) if self._paths else None
        except _CannotTell:
            if (name := next(iter(self._committed), None)) is None:
                return
            would = "may change"
        else:
            would = "would change"
        if name is None:
            return
        cure = TWO_CALLS
        if is_alone and self._git.verb == "pull":
            cure = "Make two calls: `git fetch`, and then `git merge` or `git rebase`."
        elif is_alone and not self._earlier:
            area = self._profile.area_of(f"{self._root}/{name}").path
            cure = f"Its hooks need the sandbox. Put `armor needs {area} &&` before it, or ask the user to run it."
        raise CannotServe(f"{said} {would} {name}, which the sandbox keeps closed. {cure}")

    def _cure_for_config(self, config: str) -> str:
        then = "Then set the upstream with `git branch -u` in a call of its own."
        if self._git.verb == "push":
            return f"Push without -u, and name the remote and the branch. {then}"
        if self._git.verb in ("switch", "checkout", "worktree"):
            return "First make the branch with `git branch NAME REMOTE/NAME` in a call of its own."
        return f"Put `armor needs {config} &&` before it."

    def _ask(self, *words: str) -> list[str]:
        """None of the commands that are given here runs a filter."""
        if (answer := self._location.disk.git(self._root, "--literal-pathspecs", *words)) is None:
            raise _CannotTell
        return answer

    def _is_a_ref(self, pattern: str) -> bool:
        return bool(self._location.disk.git(self._root, "for-each-ref", "--count=1", pattern))

    def _writes_config(self) -> bool:
        git, operands = self._git, self._git.operands
        if git.has(_CONFIG_FLAGS.get(git.verb, "")) or git.verb == "config":
            return True
        if operands and operands[0] in _CONFIG_WORDS.get(git.verb, "").split():
            return True
        if git.verb == "push":
            config = config_of(self._root, self._location)
            if not re.search(r"autosetupremote\s*=\s*(true|yes|on|1)", config) or operands[1:]:
                return False
            return self._location.disk.git(self._root, "rev-parse", "--verify", "@{upstream}") is None
        if git.verb not in ("switch", "checkout", "branch", "worktree") or not operands:
            return False
        if git.has("--no-track -d --detach -D --delete"):
            return False
        # A branch that starts from a remote one tracks it.
        last = operands[-1]
        if git.verb == "branch" or git.has(_NEW_BRANCH):
            return last.partition("/")[0] in remotes_of(self._root, self._location.machine) and "/" in last
        return self._is_a_ref(f"refs/remotes/*/{last}") and not self._is_a_ref(f"refs/heads/{last}")

    def _is_closed(self, name: str) -> bool:
        return self._profile.access_to(f"{self._root}/{name}") is not Access.WRITABLE

    @cached_property
    def _committed(self) -> dict[str, str]:
        """The closed files of HEAD, each with "MODE TYPE HASH"."""
        words = ("--literal-pathspecs", "ls-tree", "-r", "-z", "HEAD", "--", *self._paths)
        entries = self._location.disk.git(self._root, *words)
        if entries is None and self._is_a_ref("refs/heads"):
            raise CannotServe(f"git cannot say which closed files it tracks in {self._root}. {TWO_CALLS}")
        parted = (entry.partition("\t") for entry in entries or ())
        return {name: about for about, _, name in parted if self._is_closed(name)}

    def _is_hidden(self, name: str) -> bool:
        return self._profile.access_to(f"{self._root}/{name}") is Access.HIDDEN

    def _uncommitted(self) -> Iterator[str]:
        """Files are hashed here, since git would run their filters. A converted file counts as changed."""
        for name, about in self._committed.items():
            if not about.startswith("100"):
                continue
            data = self._location.disk.read(f"{self._root}/{name}")
            if data is None or self._is_hidden(name) or not is_blob(data, about.split()[2]):
                yield name
        staged = self._ask("diff-index", "--cached", "--name-only", "-z", "HEAD", "--", *self._paths)
        yield from filter(self._is_closed, staged)

    def _revision(self, word: str) -> str:
        """As it resolves now, which an earlier command of the line must not have changed."""
        has_moved = not self._earlier.isdisjoint(_MOVING_HEAD)
        if word == "-":
            return "HEAD" if self._earlier & {"switch", "checkout"} else "@{-1}"
        was_fetched = self._earlier & {"fetch", "pull", "remote"} and re.search("/|@|FETCH", word)
        if word.startswith("-") or "\0" in word or was_fetched or (has_moved and re.search("[~^@]", word)):
            raise _CannotTell
        return word

    def _between(self, one: str, other: str) -> Iterator[str]:
        words = ("diff-tree", "-r", "--name-only", "-z", one, other, "--", *self._paths)
        return filter(self._is_closed, self._ask(*words))

    def _in_commits(self, *revisions: str) -> Iterator[str]:
        words = ("log", "--format=", "--name-only", "-z", "--full-history", "--no-renames")
        safely = ("--no-show-signature", "--no-ext-diff", "--no-textconv")
        names = self._ask(*words, *safely, *revisions, "--", *self._paths)
        return filter(self._is_closed, filter(None, (name.strip("\n") for name in names)))

    def _changed(self) -> Iterator[str]:
        """The closed files that the command would write, or take in while they are hidden."""
        git, operands = self._git, self._git.operands
        if git.has("--autostash --abort --skip"):
            yield from self._uncommitted()
        if git.verb in _UNFORESEEN:
            raise _CannotTell
        if git.verb in ("add", "stage") or (git.verb == "commit" and (operands or git.has("-a --all"))):
            yield from self._taken_in()
        elif git.verb == "stash":
            yield from self._by_stash()
        elif git.has(_RESUMING):
            yield from self._by_resuming()
        elif git.verb in ("cherry-pick", "revert"):
            yield from self._in_commits("--no-walk", *map(self._revision, operands))
        elif git.verb in ("merge", "rebase"):
            yield from self._by_joining()
        elif git.verb in ("switch", "checkout", "restore", "reset"):
            yield from self._by_checking_out()
        elif git.verb == "clean" or git.verb == "rm":
            targets = [act.target for act in git.acts if act.kind is Kind.DELETE and act.target != self._root]
            yield from (name for name in self._committed if self._is_among(name, targets))

    def _is_among(self, name: str, targets: Sequence[str]) -> bool:
        starts = (re.sub(r"/[^/]*[*?\[\0].*", "", target) for target in targets)
        return any("\0" in start or is_within(f"{self._root}/{name}", start) for start in starts)

    def _taken_in(self) -> Iterator[str]:
        """A hidden file would be committed as deleted."""
        if all(area.access is not Access.HIDDEN for area in self._closed):
            return
        operands = self._git.operands
        is_for_all = not operands or any(re.search(r"^[.:/~]|[*?\[\0]", word) for word in operands)
        for name in filter(self._is_hidden, self._committed):
            if is_for_all or any(f"/{word.strip('/')}/" in f"/{name}/" for word in operands):
                yield name

    def _by_stash(self) -> Iterator[str]:
        action = next(iter(self._git.operands), "push")
        if action in ("pop", "apply", "branch"):
            # One that the line has made was looked at then.
            if "stash" not in self._earlier:
                named = self._git.operands[2 if action == "branch" else 1 :] or ("0",)
                stash = f"stash@{{{named[0]}}}" if named[0].isdigit() else self._revision(named[0])
                yield from self._between(f"{stash}^1", stash)
        elif action not in ("drop", "clear", "create", "store"):
            yield from self._uncommitted()
            if self._git.has("-u --include-untracked -a --all"):
                unless_ignored = () if self._git.has("-a --all") else ("--exclude-standard",)
                new = self._ask("ls-files", "-z", "--others", *unless_ignored, "--", *self._paths)
                # Git is told to ignore the hidden ones, which only `--all` would take.
                taken = (name for name in new if not (unless_ignored and self._is_hidden(name)))
                yield from filter(self._is_closed, taken)

    def _by_resuming(self) -> Iterator[str]:
        disk, own = self._location.disk, own_git_folder(self._root, self._location.machine)
        if self._git.verb == "rebase":
            if not (start := disk.text_of(f"{own}/rebase-merge/orig-head").strip()).isalnum():
                raise _CannotTell
            yield from self._in_commits(f"HEAD...{start}" if self._git.has("--abort") else f"HEAD..{start}")
        elif disk.kind_of(f"{own}/sequencer"):
            raise _CannotTell

    def _by_joining(self) -> Iterator[str]:
        if self._git.has("--onto --root"):
            raise _CannotTell
        for other in map(self._revision, self._git.operands or ("@{upstream}",)):
            if self._git.verb == "rebase":
                yield from self._in_commits(f"HEAD...{other}")
            else:
                # Only what the other side has changed is brought.
                theirs = set(self._in_commits(f"HEAD..{other}"))
                yield from (name for name in self._between("HEAD", other) if name in theirs)

    def _by_checking_out(self) -> Iterator[str]:
        git = self._git
        if git.verb == "reset" and not git.has("--hard --merge --keep"):
            return
        discarded = [act.target for act in git.acts if act.kind is Kind.DELETE]
        paths = [act.target for act in git.acts if act.kind is Kind.DELETE and act.is_tree]
        if git.verb == "restore" and not discarded:
            return
        if git.has("--orphan") or (git.verb == "restore" and git.has("-s --source")):
            yield from (name for name in self._committed if self._is_among(name, paths or [self._root]))
        names = list(self._uncommitted()) if discarded else []
        if git.operands and git.verb != "restore":
            word = git.operands[0]
            is_a_path = (
                bool(paths) and self._location.disk.git(self._root, "rev-parse", "--verify", word) is None
            )
            if not is_a_path:
                names += self._between("HEAD", self._revision(word))
        yield from (name for name in names if self._is_among(name, paths or [self._root]))
