"""tree-sitter-bash, and the places where it and bash part ways."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from armor_tui.shell.scanner import Scanner
from armor_tui.shell.syntax import Made, TooComplex, Unreadable, Word

_threads = threading.local()
# The grammar takes quadratic time over a pipeline, in a step that cannot be interrupted.
MAX_PIPES = 5_000
MAX_NODES = 25_000
_MOST_ROUNDS = 8
_MOST_CLOSING_TRIES = 40
_MOST_REPAIRS = 30
_ONE_LINE_NODES = ("command", "declaration_command", "unset_command", "redirected_statement")
_PLAIN_REST_OF_LINE = re.compile(rb"""(?:[^'"\\`({\[<\n]|'[^'\n]*'|"[^"\\`({\[\n]*")*\n""")


def read_word(source: str) -> Word:
    """As the scanner reads it if it can, and else just without its quotes."""
    with suppress(Unreadable):
        scanner = Scanner(source)
        if (word := scanner.word()) and not scanner.next:
            return word
    quotes = r"""\$?'([^']*?)(?:\\0[^']*)?'|\$?"((?:\\.|[^"\\])*)"|\\(.)"""
    return Word(
        source, re.sub(quotes, lambda found: found[found.lastindex or 0], source, flags=re.DOTALL), (Made(),)
    )


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


def decode(data: bytes) -> str:
    return data.decode("utf-8", "replace")


def _parse_as_it_is(source: bytes) -> Node:
    if not hasattr(_threads, "parser"):
        _threads.parser = Parser(Language(tree_sitter_bash.language()))
    root: Node = _threads.parser.parse(source).root_node
    if root.descendant_count > MAX_NODES:
        raise TooComplex(f"it has more than the limit of {MAX_NODES:,} words and signs")
    return root


def parse(source: bytes) -> Node:
    """The tree of a copy of the same length, in which what the grammar would misread is masked."""
    if source.count(b"|") > MAX_PIPES:
        raise TooComplex(f"it has more than the limit of {MAX_PIPES:,} | signs")
    # To bash these are ordinary characters of a word. The grammar takes the first kind for spaces, joins a
    # line that starts with a backslash to the one before, and drops a dash before a here-document.
    masked = re.sub(rb"[\r\v\f\0\x80-\xff]|(?<=\n)\\(?=\w)|(?<= )-(?=[ \t]*<<)", b"_", source)
    root = _parse_as_it_is(masked)
    if b"\n" in masked and (b"<<" in masked or masked.count(b"|") > 1):
        for _ in range(_MOST_REPAIRS):
            if (repaired := _with_plain_body(root, masked) or _with_line_ends(root, masked)) is None:
                break
            masked, root = repaired, _parse_as_it_is(repaired)
    return root


def _nodes(root: Node) -> Iterator[Node]:
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.children)


def closing_line(source: bytes, start: int, delimiter: str, *, strips_tabs: bool) -> re.Match[bytes] | None:
    """The line at which bash ends a here-document whose body begins at `start`."""
    return re.compile(b"^" + b"\t*" * strips_tabs + re.escape(encode(delimiter)) + b"$", re.MULTILINE).search(
        source, start
    )


def _with_plain_body(root: Node, source: bytes) -> bytes | None:
    """Blank out the first here-document that confuses the grammar, as a line that starts like its delimiter does."""
    for node in _nodes(root):
        # Only where the next line break is certainly the one that starts the body.
        rest = _PLAIN_REST_OF_LINE.match(source, node.end_byte) if node.type == "heredoc_start" else None
        if rest and node.parent:
            delimiter = read_word(decode(source[node.start_byte : node.end_byte])).value
            end = closing_line(
                source, rest.end(), delimiter, strips_tabs=source[: node.start_byte].rstrip().endswith(b"<<-")
            )
            body = source[rest.end() : end.start()] if end else b""
            if (
                end
                and body.strip(b"%\n")
                and (node.parent.has_error or node.parent.end_byte != end.end() or body.startswith(b"\\"))
            ):
                return source[: rest.end()] + re.sub(rb"[^\n]", b"%", body) + source[end.start() :]
    return None


def _with_line_ends(root: Node, source: bytes) -> bytes | None:
    """After a pipeline of three, the grammar can run on into the next line. A semicolon stops it."""
    repaired = bytearray(source)
    for node in _nodes(root):
        parts = (
            [child for child in node.children if child.type != "comment"]
            if node.type in _ONE_LINE_NODES
            else []
        )
        for left, right in pairwise(parts):
            if found := re.match(rb"[ \t]*\n|[ \t]+#[^\n]*\n", source[left.end_byte : right.start_byte]):
                repaired[left.end_byte : left.end_byte + found.end()] = b";".ljust(found.end())
    return None if repaired == source else bytes(repaired)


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


def substitutions(text: str) -> Iterator[str]:
    """The scripts in the `$(…)` and backticks of a text that the grammar did not look into."""
    at = 0
    while found := re.compile(r"\\.|`((?:\\.|[^`\\])*)`|\$\(", re.DOTALL).search(text, at):
        at = found.end()
        if found[1] is not None:
            yield backtick_script(found[1])
        elif (
            found[0] == "$("
            and (end := _closing(text, at))
            and not re.fullmatch(r"\([\w\s$*/%+()-]*\)", text[at:end])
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
