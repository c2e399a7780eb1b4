"""Programs that reach other machines: containers, clusters, clouds, and copies to and from them."""

import re

from armor_tui.acts.act import MADE, Kind
from armor_tui.acts.arguments import Arg
from armor_tui.acts.ground import is_within
from armor_tui.acts.use import Use

# The fields of a container or image that hold neither its environment nor its command line.
_PLAIN_FIELD = (
    r"\.(?:Id|ID|Name|Created|Image|Size|Os|Architecture|RestartCount|RepoTags|RepoDigests|IPAddress|Mounts"
    r"|Config\.(?:Image|User|WorkingDir|ExposedPorts)|(?:State|NetworkSettings)(?:\.\w+)*)"
)
_PLAIN_ACTION = rf"\{{\{{\s*(?:end|(?:json\s+|range\s*)?{_PLAIN_FIELD})\s*\}}\}}"
# The AWS client accepts any abbreviation of these.
_AWS_UNSAFE = "--endpoint-url --debug --ca-bundle --no-verify-ssl --cli-input-json --cli-input-yaml --cli-auto-prompt --outfile"
_AWS_REVEALING = "--with-decryption --include-values"
_RECORD_TYPES = "a aaaa any caa cname dnskey ds in mx ns ptr soa srv txt".split()
_DELETES = ("--delete", "--delete-before", "--delete-during", "--delete-after", "--delete-excluded", "-d")


def inspect(use: Use) -> None:
    use.by_entry()
    formats = [arg.text for arg in use.values("-f", "--format")]
    if not formats or any(
        "{{" not in text or re.search(r"\{\{|\0", re.sub(_PLAIN_ACTION, "", text)) for text in formats
    ):
        use.does("read unknown")


def image(use: Use) -> None:
    """An image's name may start with a registry's host."""
    use.by_entry()
    for arg in use.operands:
        if re.match(r"[^/]*[.:\0][^/]*/", arg.text):
            use.address(Kind.SEND if "send" in use.fields["does"] else Kind.FETCH, arg)


def mounts(use: Use) -> None:
    """A container can do as it likes with the folders that it is given."""
    use.by_entry()
    for arg in use.values("-v", "--volume", "--mount"):
        if found := re.match(r"([/.~\0][^:]*):", arg.text) or re.search(
            r"\b(?:src|source)=([/.~\0][^,]*)", arg.text
        ):
            use.role("read", arg.having(found[1]))
            use.role(
                "text" if re.search(r"[:,](?:ro|readonly)\b", arg.text) else "write", arg.having(found[1])
            )


def kubectl(use: Use) -> None:
    use.by_entry()
    for output in use.values("-o", "--output"):
        if re.match(r"[^=]*(?:file|\0)", output.text):
            use.unknown(output.text, flag="--output")
    # Either `TYPE,TYPE NAME` or `TYPE/NAME TYPE/NAME`.
    named = [arg for at, arg in enumerate(use.operands) if not at or "/" in arg.text]
    types = [re.split("[./]", each)[0].lower() for arg in named for each in arg.text.split(",")]
    if use.sorted.subcommands[0] in ("get", "describe", "wait"):
        use.does("read secrets" if {"secret", "secrets"} & set(types) else "")
        use.does("" if all(re.fullmatch(r"[\w-]+", each) for each in types) else "read unknown")


def manifests(use: Use) -> None:
    use.by_entry()
    for arg in use.values("-f", "--filename", "-k", "--kustomize"):
        use.address(Kind.FETCH, arg) if "://" in arg.text else use.role("read", arg)


def sources(use: Use) -> None:
    """Charts, values and overlays, each of which is a path or an address."""
    use.by_entry()
    for arg in (*use.operands[-1:], *use.values("-f", "--values")):
        for each in map(arg.having, arg.text.split(",")):
            is_address = re.match(r"\w+://|\w+@|(?:\w+\.)+(?:com|org|io|net)[/:]", each.text)
            use.address(Kind.FETCH, each) if is_address else use.role("read", each)


def helm_status(use: Use) -> None:
    use.by_entry()
    # As JSON or YAML, the status has the release's values and manifests.
    if use.sorted.subcommands == ("status",) and use.has("-o", "--output"):
        use.does("read unknown")


def aws(use: Use) -> None:
    use.by_entry()
    before_the_operation = {arg.text for arg in use.args[: len(use.args) - len(use.sorted.rest)]}
    for name in (flag.name for flag in use.flags if not flag.is_listed):
        # Before the operation, a flag's value could be taken for it.
        if name in before_the_operation or any(each.startswith(name) for each in _AWS_UNSAFE.split()):
            use.unknown(name, flag=name)
        elif any(each.startswith(name) for each in _AWS_REVEALING.split()):
            use.does("read secrets", name)
    for arg in use.args:
        if found := re.search(r"fileb?://([^,]*)", arg.text):
            use.role("read", arg.having(re.sub(r"\$.*", "\0", found[1])))
        if arg.splits:
            use.unknown(arg.source, flag=arg.text)


def az(use: Use) -> None:
    use.by_entry()
    # Any value may be given as `@file`.
    for arg in use.args:
        if found := re.match(r"(?:[^=]*=)?@(.+)", arg.text):
            use.role("read", arg.having(found[1]))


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
