"""Copying to and from other machines and buckets, and looking up names."""

import re

from armor_tui.acts.act import MADE, Kind
from armor_tui.acts.arguments import Arg
from armor_tui.acts.ground import is_within
from armor_tui.acts.use import Use

_RECORD_TYPES = "a aaaa any caa cname dnskey ds in mx ns ptr soa srv txt".split()
_DELETES = ("--delete", "--delete-before", "--delete-during", "--delete-after", "--delete-excluded", "-d")


def _receive(use: Use, sources: list[str], target: Arg, *, is_tree: bool) -> None:
    """A source lands in the target under its own name, or as the target. `a/` and `a/.` pour their contents into it."""
    use.path(Kind.WRITE, target)
    root = use.ground.root
    for source in sources:
        name = re.split("[/:]", source)[-1]
        is_glob = bool(re.search(r"[*?\[]", name))
        landing = target.having(f"{target.text}/{'' if name == '..' else name}")._replace(is_glob=is_glob)
        use.path(Kind.WRITE, landing, is_tree=is_tree)
        if root and any(is_within(root, path) for path in use.paths(target if is_glob else landing)):
            use.does("write unknown")
    if flag := use.has(*_DELETES):
        use.role("delete", target, flag)


def _is_remote(arg: Arg) -> bool:
    return re.match(r"[^/]*:", arg.text) is not None


def copy(use: Use) -> None:
    """`scp` and `rsync`."""
    if len(use.operands) < 2:
        use.unknown(use.name)
        return
    *sources, target = use.operands
    for source in sources:
        if _is_remote(source):
            use.address(Kind.FETCH, source)
            # The other machine may be this one.
            use.path(Kind.READ, source.having(f"{MADE}/{source.text.partition(':')[2]}"))
        else:
            use.role("read", source)
        if flag := use.has("--remove-source-files"):
            use.role("delete", Arg(MADE) if _is_remote(source) else source, flag)
    if _is_remote(target):
        use.address(Kind.SEND, target)
    else:
        is_tree = bool(use.has("-r", "-a", "--recursive", "--archive"))
        _receive(use, [source.text for source in sources], target, is_tree=is_tree)


def bucket_copy(use: Use) -> None:
    """`cp`, `mv` and `sync` of `aws s3`, `gsutil` and `gcloud storage`."""
    if len(use.operands) < 2:
        use.unknown(use.name)
        return
    *sources, target = use.operands
    verb = use.sorted.subcommands[-1]
    for source in sources:
        if "://" in source.text:
            is_bucket = source.text.startswith(("s3://", "gs://"))
            use.does("fetch service" if is_bucket else "read unknown")
            use.does("send service" if verb == "mv" else "")
        else:
            use.role("read", source)
            use.role("delete" if verb == "mv" else "text", source)
    if "://" in target.text:
        use.does("send service" if target.text.startswith(("s3://", "gs://")) else "write unknown")
    elif target.text != "-":
        is_tree = verb.endswith("sync") or bool(use.has("-r", "-R", "--recursive"))
        _receive(use, [source.text + "/" * is_tree for source in sources], target, is_tree=is_tree)


def lookup(use: Use) -> None:
    for arg in use.operands:
        if not arg.text.startswith("+") and arg.text.lower() not in _RECORD_TYPES:
            use.address(Kind.FETCH, arg.having(arg.text.removeprefix("@")))
