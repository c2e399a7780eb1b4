"""tree-sitter-bash, and the places where it and bash part ways."""

import re
import threading
from collections.abc import Iterator

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_threads = threading.local()
_MOST_ROUNDS = 8
_MOST_CLOSING_TRIES = 40


class TooComplex(Exception):
    """The line is past a limit, and is refused whole."""


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def decode(data: bytes) -> str:
    return data.decode("utf-8", "replace")


def parse(source: bytes) -> Node:
    if not hasattr(_threads, "parser"):
        _threads.parser = Parser(Language(tree_sitter_bash.language()))
    # To bash these are ordinary characters of a word. The grammar takes them for spaces, and joins a line
    # that starts with a backslash to the one before. Only this copy is changed, and its length stays.
    masked = re.sub(rb"[\r\v\f\0\x80-\xff]|(?<=\n)\\(?=\w)", b"_", source)
    root: Node = _threads.parser.parse(masked).root_node
    return root


def is_quoted_delimiter(delimiter: bytes) -> bool:
    return any(mark in delimiter for mark in b"'\"\\")


def without_continuations(source: bytes) -> bytes:
    """Remove backslash-newlines, but not where bash keeps them: there, removing one would hide the next line."""
    for _ in range(_MOST_ROUNDS):
        breaks = (
            [found.start() for found in re.finditer(rb"(?s)\\.", source) if found[0] == b"\\\n"]
            if b"\\\n" in source
            else []
        )
        root = parse(source) if breaks else None
        removed = [at for at in breaks if root and not _is_literal(root, source, at)]
        if not removed:
            return source
        source = b"".join(
            source[start + 2 : stop] for start, stop in zip([-2, *removed], [*removed, None], strict=True)
        )
    raise TooComplex("its line continuations cannot be told from its comments")


def _is_literal(root: Node, source: bytes, at: int) -> bool:
    node = root.descendant_for_byte_range(at, at + 1)
    if node and node.type == "heredoc_body" and node.parent:
        starts = (child for child in node.parent.children if child.type == "heredoc_start")
        return any(is_quoted_delimiter(source[start.start_byte : start.end_byte]) for start in starts)
    return node is not None and node.type in ("comment", "raw_string")


def substitutions(text: str) -> Iterator[str | None]:
    """The scripts in the `$(…)` and backticks of a text that the grammar did not look into. None for an unclosed one."""
    at = 0
    while found := re.compile(r"\\.|`((?:\\.|[^`\\])*)`|`|\$\(", re.DOTALL).search(text, at):
        at = found.end()
        if found[1] is not None:
            yield backtick_script(found[1])
        elif found[0] == "`":
            yield None
        elif found[0] == "$(":
            end = _closing(text, at)
            if end is None:
                yield None
            elif not (
                text[at] == "(" and text[end - 1] == ")" and re.fullmatch(r"[\w\s$*/%+()-]*", text[at:end])
            ):
                yield text[at:end]
                at = end + 1


def backtick_script(inside: str) -> str:
    return re.sub(r"\\([$`\\])", r"\1", inside)


def _closing(text: str, start: int) -> int | None:
    end = start - 1
    for _ in range(_MOST_CLOSING_TRIES):
        if (end := text.find(")", end + 1)) < 0:
            break
        if not parse(encode(f"echo $({text[start:end]})")).has_error:
            return end
    return None
