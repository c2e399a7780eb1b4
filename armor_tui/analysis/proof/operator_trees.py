"""Every operator as a regex tree over UTF-16 units, with letter case already folded in."""

from functools import cache, lru_cache

from armor_tui.base import regex
from armor_tui.base.regex_syntax import (
    Anchor,
    Chars,
    Either,
    Look,
    Node,
    Opaque,
    Repeat,
    Sequence,
    mask_of,
    parse,
    span,
    units,
)
from armor_tui.policy.rules import conditions as ops
from armor_tui.policy.rules.conditions import Test

_UPPER, _LOWER = span(ord("A"), ord("Z")), span(ord("a"), ord("z"))
_BASIC_PLANE = range(0x10000)
# Lower-casing these depends on their neighbours, or gives two characters.
_IRREGULAR = "σς\u0307"


@cache
def _case_groups() -> list[int]:
    """The non-ASCII characters that a regex with the `i` flag takes for one another."""
    groups: dict[str, int] = {}
    for code in _BASIC_PLANE[128:]:
        if len(upper := chr(code).upper()) == 1 and upper != chr(code) and not upper.isascii():
            groups[upper] = groups.get(upper, 1 << ord(upper)) | 1 << code
    return list(groups.values())


@lru_cache(maxsize=4096)
def _either_case(mask: int) -> int:
    mask |= (mask & _UPPER) << 32 | (mask & _LOWER) >> 32
    if mask >> 128 not in (0, -1):
        for group in _case_groups():
            mask |= group if mask & group else 0
    return mask


def _folded(node: Node) -> Node:
    if isinstance(node, Chars):
        return Chars(_either_case(node.mask), node.negated)
    if isinstance(node, Sequence | Either):
        return type(node)(tuple(map(_folded, node.items)))
    if isinstance(node, Repeat):
        return Repeat(_folded(node.item), node.least, node.most)
    return Look(_folded(node.item), node.ahead, node.negated) if isinstance(node, Look) else node


@lru_cache(maxsize=4096)
def _lowering_to(char: str) -> Node:
    if char.isascii():
        # The Kelvin sign lower-cases to k, although no regex takes it for one.
        return Chars(mask_of(char + char.upper() + "\u212a" * (char == "k")))
    if char in _IRREGULAR or ord(char) not in _BASIC_PLANE or "\ud800" <= char <= "\udfff":
        return Opaque()
    return Chars(sum(1 << code for code in _BASIC_PLANE if chr(code).lower() == char))


def _lower_cased(text: str, *, open_ended: bool) -> list[Node]:
    text = text.lower()
    if any(_lowering_to(char) == Opaque() for char in text):
        return [Opaque()]
    items = list(map(_lowering_to, text))
    if open_ended and text.endswith("i"):
        items[-1] = Chars(mask_of("iIİ"))
    return items


def tree_for(test: Test) -> tuple[Node, bool]:
    """A tree that matches all that the test passes, and whether it matches no more than that."""
    operator, operand = test
    if operator in (ops.MATCHES, ops.SEARCH):
        if regex.problem(operand):
            return Chars(0), True
        return _folded(parse(operand)) if operator == ops.MATCHES else parse(operand), True
    if operator == ops.EQUALS:
        return Sequence((Anchor("^"), *(Chars(1 << ord(unit)) for unit in units(operand)), Anchor("$"))), True
    if operator == ops.PATH_CONTAINS:
        # The path form can swallow part of a text, as in /home/NAME, so this is never exact.
        needle = ops.path_needle(operand)
        if set("<>") & set(needle) or needle in "home":
            return Opaque(), False
        slashes = Repeat(Chars(mask_of("/\\")), 1, None)
        return Sequence(
            tuple(
                slashes if item == Chars(mask_of("/")) else item
                for item in _lower_cased(needle, open_ended=True)
            )
        ), False
    items = _lower_cased(operand, open_ended=operator != ops.ENDS_WITH)
    return Sequence(
        (*[Anchor("^")] * (operator == ops.STARTS_WITH), *items, *[Anchor("$")] * (operator == ops.ENDS_WITH))
    ), True
