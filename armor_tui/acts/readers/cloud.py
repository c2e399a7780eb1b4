"""What the clients of containers, clusters and clouds print or read because of the values that they are given."""

import re

from armor_tui.acts.act import Kind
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
