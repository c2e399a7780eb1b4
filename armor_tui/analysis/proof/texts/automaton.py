"""A test as an automaton whose states are built only when they are reached."""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from armor_tui.analysis.proof.budget import Budget
from armor_tui.analysis.proof.texts.operator_trees import tree_for
from armor_tui.base.regex_syntax import WORD, Anchor, Chars, Either, Look, Node, Opaque, Repeat, Sequence
from armor_tui.policy.rules.conditions import Test

_MOST_NODES = 6000
_ACCEPT = 0
_ANYTHING = Repeat(Chars(-1), 0, None)
END = -1

# A place in the graph, with the lookaheads that must still come true: whether each is negated, and its own threads.
Thread = tuple[int, frozenset[tuple[bool, "Threads"]]]
Threads = frozenset[Thread]
_NO_DEBTS: frozenset[tuple[bool, Threads]] = frozenset()
MATCHED: Threads = frozenset([(_ACCEPT, _NO_DEBTS)])


class AutomatonState(NamedTuple):
    threads: Threads
    # Whether the last character was a word character; None at the start.
    after_word: bool | None


class _TooLarge(Exception):
    pass


def _is_modelled(node: Node) -> bool:
    if isinstance(node, (Sequence, Either)):
        return all(map(_is_modelled, node.items))
    if isinstance(node, (Repeat, Look)):
        return _is_modelled(node.item) and (isinstance(node, Repeat) or node.ahead)
    return not isinstance(node, Opaque)


def _is_anchored(node: Node) -> bool:
    if isinstance(node, Either):
        return all(map(_is_anchored, node.items))
    return node == Anchor("^") or (
        isinstance(node, Sequence) and bool(node.items) and _is_anchored(node.items[0])
    )


class Automaton:
    """It accepts every text that the test passes. If `is_exact`, it accepts no other."""

    def __init__(self, test: Test) -> None:
        self._graph: list[tuple[Any, ...]] = [("accept",)]
        self.masks: set[int] = set()
        try:
            tree, self.is_exact = tree_for(test)
            self.is_exact &= _is_modelled(tree)
            entry = self._build(tree if _is_anchored(tree) else Sequence((_ANYTHING, tree)), _ACCEPT)
        except (_TooLarge, RecursionError):
            entry, self.is_exact = _ACCEPT, False
        self._minds_words = any(node[0] in ("b", "B") for node in self._graph)
        self.masks |= {WORD} if self._minds_words else set()
        self.start = AutomatonState(frozenset([(entry, _NO_DEBTS)]), None)
        self._steps: dict[tuple[AutomatonState, int], tuple[AutomatonState, int]] = {}
        # Many threads owe the same lookahead.
        self._advanced_lookahead = cache(self._advanced)

    def _node(self, *node: object) -> int:
        if len(self._graph) > _MOST_NODES:
            raise _TooLarge
        self._graph.append(node)
        return len(self._graph) - 1

    def _build(self, node: Node, then: int) -> int:
        if isinstance(node, Chars):
            self.masks.add(node.mask)
            return self._node("char", ~node.mask if node.negated else node.mask, then)
        if isinstance(node, Sequence):
            for item in reversed(node.items):
                then = self._build(item, then)
            return then
        if isinstance(node, Either):
            return self._node("fork", *(self._build(item, then) for item in node.items))
        if isinstance(node, Repeat):
            return self._build_repeat(node, then)
        if isinstance(node, Anchor):
            return self._node(node.kind, then)
        if isinstance(node, Look):
            return (
                self._node("look", node.negated, self._build(node.item, _ACCEPT), then)
                if _is_modelled(node)
                else then
            )
        return self._build(_ANYTHING, then)

    def _build_repeat(self, node: Repeat, then: int) -> int:
        if max(node.least, node.most or 0) > _MOST_NODES:
            raise _TooLarge
        entry = then
        if node.most is None:
            entry = self._node("fork")
            self._graph[entry] = ("fork", self._build(node.item, entry), then)
        for _ in range((node.most or 0) - node.least):
            entry = self._node("fork", self._build(node.item, entry), then)
        for _ in range(node.least):
            entry = self._build(node.item, entry)
        return entry

    def step(self, state: AutomatonState, code: int, budget: Budget) -> AutomatonState:
        """The state after one character. After END, its threads are MATCHED or none."""
        if (known := self._steps.get((state, code))) is None:
            is_word = code != END and bool(WORD >> code & 1)
            threads, work = self._advanced(state.threads, state.after_word, code, is_word)
            following = AutomatonState(
                threads, is_word and self._minds_words and threads not in (MATCHED, frozenset())
            )
            known = self._steps[state, code] = following, work // 8
        # Charged whether it was remembered or not, so that an answer does not depend on earlier questions.
        if known[1]:
            budget.spend(known[1])
        return known[0]

    def may_take(self, state: AutomatonState) -> int:
        """A set of characters, outside of which the next one ends every thread."""
        mask, stack = 0, [at for at, _ in state.threads]
        seen = set(stack)
        while stack and mask != -1:
            kind, *rest = self._graph[stack.pop()]
            if kind in ("accept", "char"):
                mask |= rest[0] if rest else -1
                continue
            reached = set(rest[2:] if kind == "look" else rest) - seen
            seen |= reached
            stack += reached
        return mask

    def _advanced(
        self, threads: Threads, after_word: bool | None, code: int, is_word: bool
    ) -> tuple[Threads, int]:
        """With the work that it takes."""
        at_boundary = bool(after_word) != is_word
        holds = {"^": after_word is None, "$": code == END, "b": at_boundary, "B": not at_boundary}
        stack, seen, moved = list(threads), set(threads), set()
        while stack:
            at, debts = stack.pop()
            kind, *rest = self._graph[at]
            reached: list[Thread] = []
            if kind == "accept" or (kind == "char" and code != END and rest[0] >> code & 1):
                moved.add((rest[1] if rest else at, debts))
            elif kind == "fork" or holds.get(kind):
                reached = [(target, debts) for target in rest]
            elif kind == "look":
                reached = [(rest[2], debts | {(rest[0], frozenset([(rest[1], _NO_DEBTS)]))})]
            stack += (thread for thread in reached if thread not in seen)
            seen.update(reached)
        survivors, work = set(), len(seen)
        for at, debts in moved:
            owed = set()
            for negated, inner in debts:
                inner_threads, inner_work = self._advanced_lookahead(inner, after_word, code, is_word)
                owed.add((negated, inner_threads))
                work += inner_work
            if not owed & {(True, MATCHED), (False, frozenset())}:
                survivors.add((at, frozenset(debt for debt in owed if debt[1] and debt[1] != MATCHED)))
        return MATCHED if survivors >= MATCHED else frozenset(survivors), work


@lru_cache(maxsize=2048)
def automaton_for(test: Test) -> Automaton:
    return Automaton(test)
