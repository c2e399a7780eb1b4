"""Splitting a script into its simple commands."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tree_sitter import Node

from armor_tui.shell.salvage import grammar
from armor_tui.shell.salvage.grammar import read_word
from armor_tui.shell.syntax import Around, Piece, Redirect, Simple, Word, heading, literal

_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_COMMANDS = ("command", "declaration_command", "unset_command", "variable_assignments")
_CHAINS = ("list", "pipeline", "negated_command")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_UNREAD_LEAVES = ("word", "string_content", "regex", "extglob_pattern")
_STATEMENTS = (*_COMMANDS, *_CHAINS, "redirected_statement", "subshell", "compound_statement", "test_command")


class _Span(NamedTuple):
    start: int
    end: int
    item: Word | Redirect


def _is_statement(node: Node) -> bool:
    return node.type in _STATEMENTS or node.type.endswith(
        ("_statement", "_clause", "_group", "_item", "_definition")
    )


class Splitter:
    def __init__(
        self, script: str, found: Callable[[Simple, Around], None], nested: Callable[[str, Around], None]
    ) -> None:
        """`found` gets each command, and `nested` each script inside this one that must be read anew."""
        self._source = grammar.without_continuations(grammar.encode(script))
        self._found, self._nested = found, nested
        self._count = 0
        self.pipelines: list[str] = []

    def split(self, around: Around) -> None:
        root = grammar.parse(self._source)
        self._statement(root, around)
        if root.has_error:
            broken = next((child for child in root.children if child.has_error), root)
            rest = grammar.decode(self._source[0 if root.is_error else broken.start_byte :])
            for part in list(filter(None, map(str.strip, re.split(r"[;&|\n]", rest)))) or [rest]:
                self._found(heading(part), around)

    def _text(self, node: Node) -> str:
        return grammar.decode(self._source[node.start_byte : node.end_byte])

    def _statement(self, node: Node, around: Around, trailing: Sequence[Node] = ()) -> None:
        """`trailing` are redirects written after the node."""
        if node.type == "redirected_statement":
            body = node.child_by_field_name("body")
            redirects = [
                *(child for child in node.named_children if child != body and child.type != "comment"),
                *trailing,
            ]
            if body:
                self._statement(body, around, redirects)
            else:
                self._simple([], redirects, around)
        elif node.type in _CHAINS:
            self._chain(node, around, trailing)
        elif node.type in _COMMANDS:
            self._simple(node.children, trailing, around)
        elif node.type == "variable_assignment":
            self._simple([node], trailing, around)
        else:
            self._compound(node, around, trailing)

    def _chain(self, node: Node, around: Around, trailing: Sequence[Node]) -> None:
        if node.type == "pipeline" and node.children[0].is_named:
            self.pipelines.append(self._text(node))
        links: list[Node] = []
        # A long `a && b && …` nests to the left, deeper than recursion could follow.
        while node.type == "list" and (first := node.named_children[0]).type == "list":
            links += reversed(node.named_children[1:])
            node = first
        links = [link for link in (*node.named_children, *reversed(links)) if link.type != "comment"]
        for at, link in enumerate(links):
            # The grammar hangs a redirect on the whole chain. It belongs to the last command.
            self._statement(link, around, trailing if at == len(links) - 1 else ())

    def _compound(self, node: Node, around: Around, trailing: Sequence[Node]) -> None:
        own = [child for child in node.children if child.type in _REDIRECTS]
        spans, later = self._spans([*own, *trailing], around)
        redirects = tuple(span.item for span in spans if isinstance(span.item, Redirect))
        inside = around._replace(redirects=(*redirects, *around.redirects))
        before = self._count
        if head := self._heading(node):
            self._emit([Piece("", Word(head, ""))], inside)
        for child in node.named_children:
            if _is_statement(child) or (
                child.type in ("variable_assignment", "ERROR") and node.type != "c_style_for_statement"
            ):
                self._statement(child, inside)
            elif child not in own:
                self._expansions(child, inside)
        if redirects and self._count == before:
            self._emit([], inside)
        self._follow(later, around)

    def _heading(self, node: Node) -> str | None:
        """The part of a compound statement that acts by itself, and so counts as a command."""
        first = node.children[0].type if node.children else ""
        if node.type == "test_command" or (node.type == "compound_statement" and first == "(("):
            return self._text(node)
        body, variable = node.child_by_field_name("body"), node.child_by_field_name("variable")
        head = grammar.decode(self._source[node.start_byte : body.start_byte]).strip("; \t\n") if body else ""
        if node.type == "c_style_for_statement":
            return head if re.search(r"\b[A-Z_][A-Z0-9_]*\s*\S?=", head) else None
        in_capitals = variable is not None and self._text(variable).upper() == self._text(variable) != "_"
        return head if node.type == "function_definition" or in_capitals else None

    def _simple(self, parts: Sequence[Node], trailing: Sequence[Node], around: Around) -> None:
        spans, later = self._spans([*parts, *trailing], around)
        pieces: list[Piece] = []
        end = spans[0].start if spans else 0
        for span in spans:
            gap, end = grammar.decode(self._source[end : span.start]), span.end
            if (
                pieces
                and not gap
                and isinstance(span.item, Word)
                and isinstance(last := pieces[-1].item, Word)
            ):
                pieces[-1] = Piece(pieces[-1].gap, read_word(last.source + span.item.source))
            else:
                pieces.append(Piece(gap, span.item))
        self._emit(pieces, around)
        self._follow(later, around)

    def _emit(self, pieces: list[Piece], around: Around) -> None:
        self._count += 1
        self._found(Simple((*pieces, *(Piece(" ", each) for each in around.redirects))), around)

    def _follow(self, later: list[Node], around: Around) -> None:
        """Look into the words just read, and at what the grammar hung under a here-document."""
        for node in later:
            self._expansions(node, around)

    def _spans(self, parts: Sequence[Node], around: Around) -> tuple[list[_Span], list[Node]]:
        spans: list[_Span] = []
        later: list[Node] = []
        queue = [part for part in reversed(parts) if part.type != "comment"]
        while queue:
            node = queue.pop()
            if node.type in _REDIRECTS:
                redirect, end, rest = self._redirect(node, around, later)
                spans.append(_Span(node.start_byte, end, redirect))
                queue += reversed(rest)
                continue
            later.append(node)
            is_chained = node.prev_sibling is not None and node.prev_sibling.type in ("&&", "||")
            if not (_is_statement(node) or is_chained):
                spans.append(_Span(node.start_byte, node.end_byte, read_word(self._text(node))))
        return spans, later

    def _redirect(self, node: Node, around: Around, later: list[Node]) -> tuple[Redirect, int, list[Node]]:
        """The redirect, where it ends, and the nodes under it that are really the rest of its command."""
        operator = next((child for child in node.children if not child.is_named), node)
        after = [
            child
            for child in node.named_children
            if child.start_byte >= operator.end_byte and child.type != "comment"
        ]
        target = after.pop(0) if after and not self._text(operator).endswith("&-") else None
        end = (target or operator).end_byte
        word = read_word(self._text(target) if target else "")
        body = word if node.type == "herestring_redirect" else None
        if node.type == "heredoc_redirect":
            body = self._here_document(node, word, self._text(operator) == "<<-", around)
            after = [child for child in after if child.type not in ("heredoc_body", "heredoc_end")]
        elif target:
            later.append(target)
        source = grammar.decode(self._source[node.start_byte : end])
        return Redirect(source, self._text(operator), word, body), end, after

    def _here_document(self, node: Node, delimiter: Word, strips_tabs: bool, around: Around) -> Word:
        """Find the body as bash does, and trust the grammar only if it ends in the same place."""
        opening = [child for child in node.children if child.type not in ("heredoc_body", "heredoc_end")]
        start = self._source.find(b"\n", opening[-1].end_byte) + 1
        end = (
            grammar.closing_line(self._source, start, delimiter.value, strips_tabs=strips_tabs)
            if start
            else None
        )
        text = grammar.decode(self._source[start : end.start() if end else None])
        if end and (end.end() != node.end_byte or re.search(r"[;&|<>()]", delimiter.value)):
            self._nested(grammar.decode(self._source[end.end() :]), around)
        if grammar.is_quoted_delimiter(grammar.encode(delimiter.source)):
            return literal(text)
        self._unread_substitutions(text, around)
        return Word(text, grammar.backtick_script(text))

    def _unread_substitutions(self, text: str, around: Around) -> None:
        for script in grammar.substitutions(text):
            self._nested(script, around)

    def _expansions(self, node: Node, around: Around, *, in_braces: bool = False) -> None:
        """Find the commands inside a word."""
        text = self._text(node)
        if text.startswith("`") and node.type in _SUBSTITUTIONS:
            self._unread_substitutions(text, around)
        elif node.type in _SUBSTITUTIONS:
            self._compound(node, around, ())
        elif _is_statement(node) or (
            node.type == "variable_assignment" and node.parent and node.parent.type in _REDIRECTS
        ):
            self._statement(node, around)
        elif node.type in _UNREAD_LEAVES or (node.type == "raw_string" and in_braces):
            self._unread_substitutions(text, around)
            if node.type == "word" and re.search(r"[\n;&|]|[<>]\(", text):
                self._found(heading(text), around)
        else:
            for child in node.named_children:
                self._expansions(child, around, in_braces=in_braces or node.type.endswith("expansion"))
