"""Whether some text makes a regex run out of time. It is tried on texts built to do that."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from armor_tui.analysis.proof.samples import texts_of
from armor_tui.base.regex_syntax import Chars, Either, Look, Node, Repeat, Sequence
from armor_tui.policy.judging.matching import Matching
from armor_tui.policy.rules.conditions import Condition, Test, as_text
from armor_tui.policy.rules.guards import guard_with_regex
from armor_tui.policy.rules.literals import tree_of

_LONG_RUN = 600


def _loops(node: Node, before: str = "") -> Iterator[tuple[str, Repeat]]:
    """Each loop, with a text that leads up to it."""
    if isinstance(node, Repeat) and (node.most is None or node.most > 10):
        yield before, node
    if isinstance(node, Repeat | Look):
        yield from _loops(node.item, before)
    for item in node.items if isinstance(node, Sequence | Either) else ():
        yield from _loops(item, before)
        before += "".join(texts_of(item)[-1:]) if isinstance(node, Sequence) else ""


@lru_cache(maxsize=65536)
def _stalling_text(test: Test) -> str | None:
    loops = list(_loops(tree)) if not guard_with_regex(test.operand) and (tree := tree_of(test)) else []
    if len(loops) < 3 and all(isinstance(loop.item, Chars) for _, loop in loops):
        return None
    matching = Matching()
    for before, loop in loops[:20]:
        for piece in filter(None, texts_of(loop.item)[:3]):
            for ending in ("!", "\n!"):
                matching.passes((test,), before + (piece * _LONG_RUN)[:_LONG_RUN] + ending, False)
                if matching.stalled:
                    return f"{before}{piece * 3}…"
    return None


def stalling_text(conditions: Iterable[Condition]) -> str | None:
    """The start of a text on which one of their regexes runs out of time."""
    tests = (test for _, group in filter(None, map(as_text, conditions)) for test in group)
    return next((text for test in tests if (text := _stalling_text(test))), None)
