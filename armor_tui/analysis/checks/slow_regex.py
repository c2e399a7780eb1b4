"""A regex that some text makes run out of time. It is tried on texts built to do that."""

from collections.abc import Iterator
from functools import lru_cache

from armor_tui.analysis.findings import Audit, Finding, Severity
from armor_tui.analysis.samples import texts_of
from armor_tui.policy.conditions import Matching, Test
from armor_tui.policy.literals import tree_of
from armor_tui.policy.regex_syntax import Chars, Either, Look, Node, Repeat, Sequence
from armor_tui.policy.words import guard_of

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
    loops = list(_loops(tree)) if (tree := tree_of(test)) else []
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


def find(audit: Audit) -> Iterator[Finding]:
    for matcher in audit.each_matcher():
        tests = (
            test
            for condition in matcher.rule.conditions
            for test in condition.tests
            if not guard_of(matcher.rule)
        )
        if text := next(filter(None, map(_stalling_text, tests)), None):
            cure = "The plugin has no time limit, so it would hang. Avoid a repeat inside a repeat."
            yield matcher.finding(
                Severity.RISK, f"has a slow regex: it runs out of time on a text like {text} {cure}"
            )
