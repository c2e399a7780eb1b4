"""The branches that a git command moves, and those that it switches to."""

import re
from collections.abc import Iterator

from armor_tui.acts.act import MADE, Act, Aim, Kind, Place, Sort
from armor_tui.acts.aims import spread
from armor_tui.acts.aims.repository import HEADS, Repository, root_of
from armor_tui.acts.aims.settings import Settings
from armor_tui.acts.arguments import Arg
from armor_tui.acts.disk import Switch
from armor_tui.acts.program_call import ProgramCall

_UNKNOWN = Aim(Sort.BRANCH)
_MOVE_THE_CURRENT = ("commit", "merge", "cherry-pick", "revert", "am", "pull", "rebase", "reset")
_CREATING = ("-c", "-C", "-b", "-B", "--create", "--force-create", "--orphan")
# What a forge does to a branch on its own side, and the paths of its API that can.
_MERGING = r"(pr|mr) (merge|accept|update-branch|rebase)|repo sync"
_BRANCH_API = r"merge|git/refs|branches|contents|graphql|repository/|\0"


def on_branches(call: ProgramCall, settings: Settings) -> list[Act]:
    verb = " ".join(call.sorted.subcommands)
    sent = [act for act in call.acts if act.kind is Kind.SEND]
    if call.name != "git":
        is_by_api = verb == "api" and any(re.search(_BRANCH_API, arg.text) for arg in call.operands)
        return spread(call.acts, sent, [_UNKNOWN]) if is_by_api or re.fullmatch(_MERGING, verb) else call.acts
    if verb in ("send-pack", "http-push"):
        return spread(call.acts, sent, [_UNKNOWN])
    repositories = (Repository(folder, settings, call.location) for folder in call.folders)
    # A flag such as `-c` or `--git-dir` can change all that follows from the settings.
    aims: list[Aim | None] = [_UNKNOWN] if any(act.kind is Kind.UNKNOWN for act in call.acts) else []
    if verb == "push":
        return _pushed(call, sent, aims, list(repositories))
    if verb not in (*_MOVE_THE_CURRENT, "branch", "switch", "checkout", "fetch", "update-ref"):
        return call.acts
    aims += (each.aim(branch) for each in repositories for branch in _moved(call, verb, each))
    changing = [act for act in call.acts if act.kind in (Kind.WRITE, Kind.DELETE) and not act.is_second]
    return spread(call.acts, changing, aims)


def _pushed(
    call: ProgramCall, sent: list[Act], aims: list[Aim | None], repositories: list[Repository]
) -> list[Act]:
    from armor_tui.acts.aims.pushes import Push

    pushes = [Push(call, each) for each in repositories]
    acts = spread(call.acts, sent, [*aims, *(aim for push in pushes for aim in push.aims())])
    implied = {flag for push in pushes for flag in push.implied}
    return [
        act.of(act.invocation._replace(flags=act.invocation.flags | implied)) if act.invocation else act
        for act in acts
    ]


def _moved(call: ProgramCall, verb: str, repository: Repository) -> Iterator[str]:
    words = [MADE if arg.is_glob else arg.text for arg in call.operands]
    if verb in ("fetch", "pull"):
        targets = (word.partition(":")[2] for word in words[1:])
        yield from (
            each.removeprefix(HEADS) for each in targets if each and not each.startswith("refs/remotes/")
        )
    if verb == "branch":
        if call.has("-m", "--move", "-M", "-d", "--delete", "-D"):
            yield from words
            yield from repository.checked_out() if len(words) == 1 and call.has("-m", "--move", "-M") else ()
        elif call.has("-f", "--force", "-C"):
            yield from words[-1:] if call.has("-C", "-c", "--copy") else words[:1]
    elif verb in ("switch", "checkout"):
        yield from (arg.text for arg in call.values("-B", "-C", "--force-create"))
    elif verb == "update-ref" and words[:1] != ["HEAD"]:
        yield from (word.removeprefix(HEADS) for word in words[:1] if word.startswith((HEADS, MADE)))
    elif verb == "rebase" and (rebased := _rebased(call)):
        yield rebased.text.removeprefix(HEADS)
    elif verb != "fetch" and not _leaves_the_branch(call, verb, words):
        yield from repository.checked_out()
    if verb == "rebase" and (call.has("--update-refs") or repository.is_on("rebase.updaterefs")):
        yield ""


def _rebased(call: ProgramCall) -> Arg | None:
    """The branch that `git rebase` is told to check out first."""
    named = call.operands[0 if call.has("--root") else 1 :]
    return named[0] if named and named[0].text != "HEAD" else None


def _leaves_the_branch(call: ProgramCall, verb: str, words: list[str]) -> bool:
    """Whether it adds nothing to the branch, and takes nothing from it."""
    if verb == "pull":
        return bool(call.has("--ff-only")) and len(words) < 2
    if verb != "reset" or call.has("--hard", "--soft", "--merge", "--keep"):
        return False
    has_paths = len(words) > 1 or (call.sorted.dashes_at == 0 and bool(words))
    return (
        has_paths
        or words in ([], ["HEAD"])
        or all(map(call.location.disk.kind_of, call.paths(call.operands[0])))
    )


def switches_by(call: ProgramCall) -> list[Switch]:
    verb, location = " ".join(call.sorted.subcommands), call.location
    if verb == "branch":
        location.disk.unsettled.add("upstream")
    if verb in ("init", "clone", "worktree add"):
        made = (act.target for act in call.acts if act.kind is Kind.WRITE and not act.is_second)
        paths = call.paths(call.operands[0]) if verb == "worktree add" and call.operands else made
        named = _name(
            call.values("-b", "-B", "--initial-branch") or (call.operands[1:] if verb[0] == "w" else [])
        )
        roots = (MADE if MADE in path else location.machine.resolve(path) for path in paths)
        # `git init` leaves a repository that is there as it is.
        return [
            Switch(root, named) for root in roots if root == MADE or not location.disk.kind_of(f"{root}/.git")
        ]
    if (switch := _switch(call, verb)) is None:
        return []
    return [switch._replace(root=root_of(folder, location)) for folder in call.folders]


def _name(args: list[Arg]) -> str:
    """Empty unless it is plainly a name."""
    return args[-1].text if args and re.fullmatch(r"\w[\w./+-]*", args[-1].text) else ""


def _switch(call: ProgramCall, verb: str) -> Switch | None:
    """With no root yet."""
    operands = call.operands
    if verb in ("switch", "checkout"):
        if created := call.values(*_CREATING):
            return Switch("", _name(created))
        has_paths = (
            len(operands) > 1 or call.sorted.dashes_at == 0 or call.has("-p", "--patch", "--ours", "--theirs")
        )
        if not operands or (verb == "checkout" and has_paths):
            return None
        name = _name(operands)
        if call.has("-t", "--track", "--no-track"):
            return Switch("", name.removeprefix("refs/").removeprefix("remotes/").partition("/")[2])
        is_a_path = any(
            act.kind is Kind.DELETE and act.place is Place.PROJECT and not act.flag for act in call.acts
        )
        if is_a_path and not name:
            return None
        return Switch("", name, may_be_no_branch=verb == "checkout" or bool(call.has("-d", "--detach")))
    if verb == "rebase" and (rebased := _rebased(call)):
        return Switch("", _name([rebased]), may_be_no_branch=True)
    if verb == "branch" and call.has("-m", "--move", "-M"):
        return Switch("", _name(operands), may_stay=len(operands) > 1)
    if verb == "stash branch":
        return Switch("", _name(operands[:1]))
    return Switch("", "") if verb.startswith("bisect") else None
