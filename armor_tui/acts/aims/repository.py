"""The branches and settings of a repository, as a git command of a line would find them."""

from functools import cached_property

from armor_tui.acts.act import MADE, Aim, Sort
from armor_tui.acts.aims import SWITCHED
from armor_tui.acts.aims.settings import Settings
from armor_tui.acts.arguments import Arg
from armor_tui.acts.disk import ANY_SETTING, Switch
from armor_tui.acts.location import Location, is_within
from armor_tui.acts.work_trees import own_git_folder, repository_of

HEADS = "refs/heads/"
_USUAL_DEFAULTS = ("main", "master")


def root_of(folder: str, location: Location) -> str:
    """The real root of its work tree, which an earlier command of the line may make."""
    if MADE in folder:
        return MADE
    real = location.machine.resolve(folder)
    made = (each.root for each in location.disk.switches if is_within(real, each.root))
    found = location.disk.once(location.machine.work_tree_of, real)
    return max((found if location.disk.kind_of(f"{found}/.git") else "", *made), key=len) or real


class Repository:
    def __init__(self, folder: str, settings: Settings, location: Location) -> None:
        self._settings, self._machine, self._disk = settings, location.machine, location.disk
        self.root = root_of(folder, location)
        self._own = None if self.root == MADE else self._disk.once(own_git_folder, self.root, self._machine)
        self._switches = [each for each in self._disk.switches if each.root in (self.root, MADE)]

    @property
    def is_switched(self) -> bool:
        return bool(self._switches)

    @property
    def is_in_doubt(self) -> bool:
        """Whether git may find other settings than are there now, or another repository."""
        steering = (ANY_SETTING, "HOME=", "XDG_CONFIG_HOME=")
        is_steered = any(each in steering or each.startswith("GIT_") for each in self._disk.unsettled)
        return is_steered or self._settings.is_in_doubt or self.root == MADE

    def checked_out(self) -> list[str]:
        """Each branch that it may be on. An empty name is one that is not known, and a detached HEAD has none."""
        switches, doubt = self._disk.switches, [""] if self.is_in_doubt else []
        is_done = self._settings.state.variables.get(SWITCHED) == (Arg(str(len(switches))),)
        if is_done and switches[-1].root == self.root and self._is_a_branch(switches[-1]):
            return [switches[-1].branch, *doubt]
        return [*self._head(), *(each.branch for each in self._switches), *doubt]

    def _is_a_branch(self, switch: Switch) -> bool:
        refs = f"{HEADS}{switch.branch}", f"refs/remotes/origin/{switch.branch}"
        is_there = not switch.may_be_no_branch or any(ref in self.refs(*refs) for ref in refs)
        return is_there and not switch.may_stay

    def _head(self) -> list[str]:
        if self._own is None:
            # With no repository git does nothing, unless this is a bare one.
            return [""] if self.root != MADE and self._disk.kind_of(f"{self.root}/HEAD") else []
        # During a rebase, HEAD is detached from the branch that will move.
        rebased = (self._disk.text_of(f"{self._own}/rebase-{way}/head-name") for way in ("merge", "apply"))
        ref = self._pointed_at(self._own, "HEAD") or "".join(rebased).strip()
        return [ref.removeprefix(HEADS)] if ref.startswith(HEADS) else []

    def _pointed_at(self, git_folder: str, name: str) -> str:
        """What a symbolic ref names. Reading its file spares a commit the start of git."""
        if self._disk.is_folder(f"{git_folder}/reftable"):
            return "".join(self._disk.git(self.root, "symbolic-ref", "-q", name) or ()).strip()
        text = self._disk.text_of(f"{git_folder}/{name}")
        return text.removeprefix("ref:").strip() if text.startswith("ref:") else ""

    def aim(self, branch: str, remote: str = "") -> Aim:
        """`remote` is the one that it is pushed to."""
        if not branch or MADE in branch:
            return Aim(Sort.BRANCH, remote=remote)
        shared = self._own and self._disk.once(repository_of, self.root, self._machine)
        start = f"refs/remotes/{remote or 'origin'}/"
        default = self._pointed_at(shared, f"{start}HEAD").removeprefix(start) if shared else ""
        return Aim(Sort.BRANCH, branch, branch in ([default] if default else _USUAL_DEFAULTS), remote)

    def refs(self, *names: str) -> dict[str, str]:
        """Those of these full names that exist, each with the ref that it points at, if it is symbolic."""
        words = ("for-each-ref", "--format=%(refname) %(symref)", "--", *names)
        printed = "".join(self._disk.git(self.root, *words) or ()) if self._own else ""
        return dict(line.split(" ", 1) for line in printed.splitlines())

    @cached_property
    def config(self) -> dict[str, list[str]] | None:
        """As git itself lists it. None if it cannot."""
        if self._own is None:
            return None if self.is_switched else {}
        if (listed := self._disk.git(self.root, "config", "-z", "--list")) is None:
            return None
        config: dict[str, list[str]] = {}
        for entry in listed:
            key, has_value, value = entry.partition("\n")
            config.setdefault(key, []).append(value if has_value else "true")
        return config

    def setting(self, key: str) -> str:
        return (self.config or {}).get(key, [""])[-1]

    def is_on(self, key: str) -> bool:
        return self.setting(key).lower() not in ("", "false", "no", "off", "0")
