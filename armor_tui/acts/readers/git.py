"""The git subcommands whose work turns on the shape of their operands."""

import re

from armor_tui.acts.act import Kind
from armor_tui.acts.arguments import Arg
from armor_tui.acts.use import Use

# Git takes one word for a branch if there is one of that name, and otherwise for a path whose changes it
# discards. The branches are not known here, so a word that is usually a path counts as one.
_REVISION = r"-|@\{-\d+\}|\w[\w+-]*(?:[/.]\w[\w+-]*)*(?:[~^]\d*)*"
_USUAL_PATH = (
    r"(?!v?\d+\.)[^/]*\.[A-Za-z]\w*|.*/(?!v?\d+\.)[^/]*\.[A-Za-z]\w*|(?:.*/)?(?:[A-Z][a-z]+file|README|LICENSE|CHANGELOG)"
    r"|(?:src|lib|app|apps|bin|cmd|pkg|internal|packages|scripts|tests|vendor|public)(?:/.*)?|docs?|test|config"
)
_CONFIG_READS = ("-l", "--list", "--get", "--get-all", "--get-regexp", "--get-urlmatch")
_CONFIG_WRITES = "--add --replace-all --unset --unset-all --rename-section --remove-section -e --edit".split()


def show(use: Use) -> None:
    """For the subcommands that print files' contents."""
    use.by_entry()
    for lines in use.values("-L"):
        use.role("read", lines.having(lines.text.rpartition(":")[2]))
    starts_with_a_pattern = use.sorted.subcommands == ("grep",) and not use.has("-e", "-f")
    # Git expands the wildcards of a quoted path itself.
    for arg in use.operands[starts_with_a_pattern:]:
        if re.search(r"[*?\[]", arg.text) and not arg.text.startswith((":!", ":^", ":(exclude")):
            use.role("filter", arg)


def _discard(use: Use, paths: list[Arg]) -> None:
    use.does("delete repo")
    for path in paths:
        if path.text.startswith(":"):
            # Such as `:/`, which may name any file of the work tree.
            path = Arg(use.ground.root or ".")
        use.path(Kind.DELETE, path._replace(is_glob=bool(re.search(r"[*?\[]", path.text))), is_tree=True)


def restore(use: Use) -> None:
    if use.has("-S", "--staged") and not use.has("-W", "--worktree"):
        use.does("write repo")
    else:
        _discard(use, use.operands)


def _may_be_a_path(use: Use, arg: Arg) -> bool:
    if not re.fullmatch(_REVISION, arg.text) or re.fullmatch(_USUAL_PATH, arg.text):
        return True
    return any(map(use.ground.machine.exists, use.paths(arg)))


def checkout(use: Use) -> None:
    operands, dashes_at = use.operands, use.sorted.dashes_at
    if dashes_at is not None:
        paths = operands[dashes_at:]
    elif use.has("-b", "-B", "--orphan", "-d", "--detach", "-t", "--track"):
        paths = operands[1:]
    else:
        paths = operands if operands and _may_be_a_path(use, operands[0]) else operands[1:]
    if paths or use.has("-p", "--patch", "--ours", "--theirs"):
        _discard(use, paths)
    else:
        use.does("write repo")


def config(use: Use) -> None:
    words = [arg.text for arg in use.operands]
    is_one_key = len(words) == 1 and re.fullmatch(r"[\w-]+\.[^\s*?\[\0]+", words[0])
    asks = use.sorted.subcommands[1:] or use.has(*_CONFIG_READS) or is_one_key
    verb = "read" if asks and not use.has(*_CONFIG_WRITES) else "write"
    files = use.values("-f", "--file")
    for file in files:
        use.role(verb, file)
    if not files:
        use.does(f"{verb} {'home' if use.has('--global') else 'system' if use.has('--system') else 'repo'}")
    if verb == "write":
        use.does("write controls")
    elif any(re.search(r"(?i)token|pass(word)?$|secret|extraheader", word) for word in words):
        use.does("read secrets")


def _check_remote(use: Use) -> None:
    """`helper::address` starts a program, and `host:path@other` goes to the first of its two hosts."""
    for arg in use.operands[:1]:
        if re.match(r"[^/\[]*::|[^/]*:(?!//)[^/]*@", arg.text):
            use.unknown(arg.text, flag=arg.text)


def remote(use: Use) -> None:
    _check_remote(use)
    use.by_entry()


def fetch(use: Use) -> None:
    remote(use)
    is_forced = use.has("-f", "--force")
    for refspec in use.operands[1:]:
        source, _, target = refspec.text.partition(":")
        if refspec.is_made:
            use.unknown(refspec.text, flag=refspec.text)
        elif target and not target.startswith("refs/remotes/"):
            overwrites = is_forced or source.startswith("+") or use.has("-p", "--prune")
            use.does("delete repo" if overwrites else "write repo", refspec.text)
    if is_forced and use.has("-t", "--tags"):
        use.does("delete repo", is_forced)


def push(use: Use) -> None:
    remote(use)
    # A rule about `--force` or `--delete` also means the refspec that does the same.
    for refspec in use.operands:
        if flag := {"+": "--force", ":": "--delete"}.get(refspec.text[:1]):
            use.sorted.written.add(flag)


def clone(use: Use) -> None:
    if not 1 <= len(use.operands) <= 2:
        use.unknown("git clone")
        return
    _check_remote(use)
    source = use.operands[0]
    if re.match(r"(?!file://)[^/]*:|\0", source.text):
        use.address(Kind.FETCH, source)
    else:
        use.role("read", source.having(source.text.removeprefix("file://")))
    name = re.split("[/:]", source.text.rstrip("/").removesuffix("/.git"))[-1].removesuffix(".git")
    use.role("write", use.operands[1] if use.operands[1:] else source.having(name or "."))
