"""The branches that `git push` would update. A test holds this to `git push --dry-run`."""

import re
from collections.abc import Iterator

from armor_tui.acts.act import MADE, Aim
from armor_tui.acts.aims.repository import HEADS, Repository
from armor_tui.acts.program_call import ProgramCall

_EVERY_BRANCH = ("--all", "--branches", "--mirror")
_UPSTREAM = ("upstream", "tracking")


class Push:
    def __init__(self, call: ProgramCall, repository: Repository) -> None:
        self._call, self._repository = call, repository
        # The flags that the settings stand for.
        self.implied: set[str] = set()

    def aims(self) -> Iterator[Aim | None]:
        """None stands for a ref that is no branch."""
        call, repository = self._call, self._repository
        given = [MADE if arg.is_glob else arg.text for arg in call.operands]
        named = given[:1] or [arg.text for arg in call.values("--repo")]
        for remote in named or map(self._remote_of, repository.checked_out() or [""]):
            shown = remote if re.fullmatch(r"[\w.-]+", remote) else ""
            for branch in self._branches(remote, given[1:]):
                yield None if branch is None else repository.aim(branch, shown)

    def _remote_of(self, branch: str) -> str:
        keys = f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote"
        remotes = [
            key[7:-4] for key in self._repository.config or () if re.fullmatch(r"remote\..*\.url", key)
        ]
        only = remotes[0] if len(remotes) == 1 else "origin"
        return next(filter(None, map(self._repository.setting, keys)), only)

    def _branches(self, remote: str, refspecs: list[str]) -> Iterator[str | None]:
        """An empty name is a branch that is not known."""
        call, repository = self._call, self._repository
        if repository.is_on(f"remote.{remote}.mirror"):
            self.implied.add("--mirror")
        # In a repository that is not known, any branch may be the default one.
        if (
            self.implied
            or call.has(*_EVERY_BRANCH)
            or MADE in (*remote, repository.root)
            or self._pushes_submodules()
        ):
            yield ""
        if call.has("--tags", "--follow-tags"):
            yield None
        for before, refspec in zip(["", *refspecs], refspecs, strict=False):
            if before == "tag":
                yield None
            elif call.has("-d", "--delete"):
                yield from _branches_named(refspec)
            elif refspec != "tag":
                yield from self._by_refspec(refspec, remote)
        if not refspecs and not call.has("--tags", *_EVERY_BRANCH):
            yield from self._by_default(remote)

    def _pushes_submodules(self) -> bool:
        repository = self._repository
        if not self._call.location.disk.kind_of(f"{repository.root}/.gitmodules"):
            return False
        modes = [arg.text for arg in self._call.values("--recurse-submodules")]
        modes = modes or [
            repository.setting("push.recursesubmodules") or repository.setting("submodule.recurse")
        ]
        return modes[-1].lower() not in ("", "check", "no", "false")

    def _configured(self, remote: str) -> list[str]:
        return (self._repository.config or {}).get(f"remote.{remote}.push", [])

    def _doubt(self) -> Iterator[str]:
        if self._repository.is_in_doubt or self._repository.config is None:
            yield ""

    def _by_default(self, remote: str) -> Iterator[str | None]:
        yield from self._doubt()
        mode = self._repository.setting("push.default")
        if configured := self._configured(remote):
            for refspec in configured:
                self._imply(refspec)
                yield from self._by_refspec(refspec, remote, is_mapped=False)
        elif mode == "matching":
            yield ""
        elif mode != "nothing":
            for branch in self._repository.checked_out():
                yield from self._upstream(branch) if mode in _UPSTREAM else [branch]

    def _imply(self, refspec: str) -> None:
        if refspec.startswith("+"):
            self.implied.add("--force")
        if re.match(r"\+?:.", refspec):
            self.implied.add("--delete")

    def _upstream(self, branch: str) -> Iterator[str | None]:
        # A command that makes or renames a branch may set its upstream.
        if self._repository.is_switched or "upstream" in self._call.location.disk.unsettled:
            yield ""
        merges = (self._repository.config or {}).get(f"branch.{branch}.merge", [])
        for ref in merges:
            yield from _branches_named(ref)
        if not (merges and self._repository.setting(f"branch.{branch}.remote")):
            yield branch

    def _by_refspec(self, refspec: str, remote: str, *, is_mapped: bool = True) -> Iterator[str | None]:
        """`is_mapped` says whether the settings may send a branch to one of another name."""
        source, colon, target = refspec.removeprefix("+").rpartition(":")
        if colon or not target or MADE in target or "*" in target:
            yield from _branches_named(target)
            return
        source = target
        yield from self._doubt()
        if source in ("HEAD", "@"):
            yield from self._repository.checked_out()
            return
        spellings = (
            [source]
            if source.startswith("refs/")
            else [f"refs/{each}{source}" for each in ("", "tags/", "heads/")]
        )
        existing = {ref: to for ref, to in self._repository.refs(*spellings).items() if ref in spellings}
        # An earlier command may make the branch.
        may_be_new = not existing or bool(self._call.location.disk.written)
        if may_be_new and source.startswith("heads/"):
            existing.setdefault(f"refs/{source}", "")
        for ref, pointed_at in ({spellings[-1]: ""} if may_be_new else {}).items() | existing.items():
            mapped = list(self._mapped(ref, remote)) if is_mapped and refspec[0] != "+" else []
            yield from mapped or _branches_named(ref)
            yield from _branches_named(pointed_at) if pointed_at else ()

    def _mapped(self, ref: str, remote: str) -> Iterator[str | None]:
        for refspec in self._configured(remote):
            source, _, target = refspec.removeprefix("+").partition(":")
            start, star, end = source.partition("*")
            if target and (ref.startswith(start) and ref.endswith(end) if star else ref == source):
                self._imply(refspec)
                yield from _branches_named(target.replace("*", ref[len(start) : len(ref) - len(end)]))
                return
        if self._repository.setting("push.default") in _UPSTREAM and ref.startswith(HEADS):
            yield from self._upstream(ref.removeprefix(HEADS))


def _branches_named(ref: str) -> list[str | None]:
    """For the name of a ref in the other repository, whose refs are not known."""
    if not ref or ref == "HEAD" or MADE in ref or ("*" in ref and not ref.startswith("refs/tags/")):
        return [""]
    if ref.startswith("refs/"):
        return [ref.removeprefix(HEADS) if ref.startswith(HEADS) else None]
    return list(dict.fromkeys((ref, ref.removeprefix("heads/"))))
