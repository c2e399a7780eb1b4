"""Short, readable texts that a test is likely to pass."""

import re
from functools import lru_cache

from armor_tui.acts.act import Place
from armor_tui.analysis.examples.targets import PATHS_AT_HOME
from armor_tui.base.regex_syntax import Chars, Either, Node, Repeat, Sequence, span
from armor_tui.policy.fences import NESTING
from armor_tui.policy.rules.conditions import Operator, Test
from armor_tui.policy.rules.guards import guard_with_regex
from armor_tui.policy.rules.literals import tree_of
from armor_tui.policy.tools import SHELL

_FAVOURITES = "xabcdefghijklmnopqrstuvwyz0123456789 -./_ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_PRINTABLE, _EVERY_UNIT = span(32, 126), span(0, 0xFFFF)
_MOST_SAMPLES = 6
# Agents save whole scripts as entries. A line made from one takes long to judge, so few of those are tried.
LONGEST_EXAMPLE = 2000


def nicest(mask: int) -> int | None:
    """The most readable character of a set."""
    if printable := mask & _PRINTABLE:
        return _nicest_printable(printable)
    return _lowest(mask & _EVERY_UNIT)


@lru_cache(maxsize=4096)
def _nicest_printable(mask: int) -> int | None:
    return next((code for code in map(ord, _FAVOURITES) if mask >> code & 1), _lowest(mask))


def _lowest(mask: int) -> int | None:
    return (mask & -mask).bit_length() - 1 if mask else None


def readability(code: int) -> int:
    return _FAVOURITES.find(chr(code)) % (len(_FAVOURITES) + 1) + (
        code if chr(code) not in _FAVOURITES else 0
    )


def texts_of(node: Node) -> list[str]:
    if isinstance(node, Chars):
        code = nicest(~node.mask if node.negated else node.mask)
        return [] if code is None else [chr(code)]
    if isinstance(node, Either):
        return [text for item in node.items for text in texts_of(item)][:_MOST_SAMPLES]
    if isinstance(node, Repeat):
        if node.least:
            return [text * min(node.least, 100) for text in texts_of(node.item) if len(text) < 1000]
        # A space keeps the words on both sides of `.*` apart.
        return (
            [" ", ""]
            if isinstance(node.item, Chars) and node.item.negated and not node.item.mask >> 32 & 1
            else [""]
        )
    texts = [""]
    for piece in node.pieces if isinstance(node, Sequence) else ():
        endings = [piece] if isinstance(piece, str) else texts_of(piece)
        texts = [text + ending for ending in endings for text in texts][:_MOST_SAMPLES]
    return texts


@lru_cache(maxsize=65536)
def samples(test: Test) -> list[str]:
    if found := guard_with_regex(test.operand):
        guard, tool = found
        return list(guard.catches) if tool == SHELL else [PATHS_AT_HOME[Place.SECRETS]]
    if test in NESTING.tests:
        return ["echo $(date)"]
    tree = tree_of(test)
    texts = texts_of(tree) if tree else [test.operand]
    if test.operator == Operator.PATH_CONTAINS:
        texts.insert(0, f"cat {test.operand}")
    tidy = [re.sub(" +", " ", text).strip() for text in texts]
    padded = [form for text in tidy for form in (text, f"{text} x", f"x {text}", f"x {text} x")]
    # Signs alone, such as a bracket, tell a reader nothing.
    distinct = dict.fromkeys([*filter(None, tidy), *padded, *texts])
    return sorted(distinct, key=lambda text: not any(map(str.isalnum, text)))
