"""The verdict on a change: what it does to every possible call, under either enforcer."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import NamedTuple

from armor_tui.analysis.proof import layer_change
from armor_tui.analysis.proof.budget import Budget, never
from armor_tui.analysis.proof.scenarios import (
    Scenario,
    beside,
    elsewhere,
    scenarios,
    vouching_lists,
)
from armor_tui.analysis.proof.search import STEPS, Search
from armor_tui.analysis.proof.search import Example as Example
from armor_tui.analysis.proof.skipping import may_skip_more
from armor_tui.policy.call import Call, Scope
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.editing import without_expired
from armor_tui.policy.rules.rule import Effect
from armor_tui.policy.tools import UNKNOWN_SERVER, covers, servers_in


class Direction(StrEnum):
    EQUAL = "equal"
    STRICTER = "stricter"
    LOOSER = "looser"
    MIXED = "mixed"
    UNPROVEN = "unproven"


class Proof(NamedTuple):
    direction: Direction
    # Loosened ones first. The evaluator has confirmed each.
    examples: Sequence[Example] = ()
    why: str = ""
    # Verdicts aside, some allowed commands would stop getting the agent's own prompt.
    starts_auto_approving: bool = False
    # A hook has --skip-prompts, and it is not proven that no more calls would skip the prompt.
    skips_more_prompts: bool = False
    # The examples that the compared policies do not show as they are, each with the scenario that does.
    supposed: Sequence[tuple[Example, Scenario]] = ()

    def scenario_of(self, example: Example) -> Scenario | None:
        return next((scenario for each, scenario in self.supposed if each == example), None)

    @property
    def is_no_looser(self) -> bool:
        return self.direction in (Direction.EQUAL, Direction.STRICTER)


def compare(
    before: Policies, after: Policies, known: Sequence[Call] = (), is_cancelled: Callable[[], bool] = never
) -> Proof:
    """`known` are calls worth trying where no example can be built."""
    for name, policies in (("old", before), ("new", after)):
        if policies.errors:
            return Proof(Direction.UNPROVEN, why=f"the {name} policy cannot be understood")
    # The clock only goes forward.
    before, after = (
        side._replace(rules=without_expired(side.rules, side.machine.now())) for side in (before, after)
    )
    company = scenarios(before, after)
    looser = _loosenings(before, after, company, known, is_cancelled, is_reversed=False)
    stricter = _loosenings(before, after, company, known, is_cancelled, is_reversed=True)
    if looser.examples:
        direction = Direction.MIXED if stricter.examples else Direction.LOOSER
    elif looser.doubt:
        direction = Direction.UNPROVEN
    else:
        direction = Direction.STRICTER if stricter.examples or stricter.doubt else Direction.EQUAL
    examples = [*looser.examples, *stricter.examples]
    why = looser.doubt if direction is Direction.UNPROVEN else ""
    proof = Proof(direction, examples, why, layer_change.starts_auto_approving(before, after))
    proof = proof._replace(supposed=(*looser.supposed, *stricter.supposed))
    if not before.is_skipping:
        return proof
    pairs = [([before.rules], [after.rules])]
    pairs += ((vouching_lists(each.before), vouching_lists(each.after)) for each in company)
    skips_more = any(
        all(
            may_skip_more(old, new, Budget(STEPS, is_cancelled), is_no_looser=proof.is_no_looser)
            for new in news
        )
        for olds, news in pairs
        for old in olds
    )
    return proof._replace(skips_more_prompts=skips_more)


class _Found(NamedTuple):
    examples: Sequence[Example]
    supposed: Sequence[tuple[Example, Scenario]]
    doubt: str


def _loosenings(
    before: Policies,
    after: Policies,
    company: Sequence[Scenario],
    known: Sequence[Call],
    is_cancelled: Callable[[], bool],
    *,
    is_reversed: bool,
) -> _Found:
    """`is_reversed` looks for what undoing the change would loosen. The examples still read forwards."""
    is_shared = before.rules_are_shared or after.rules_are_shared
    alone = Scenario(beside(before, ()), beside(after, ()), Scope(), "without shared files")
    found: dict[str, tuple[Example, Scenario | None]] = {}
    doubt = ""
    for each in company if is_shared else (alone, *company):
        old, new = (each.after, each.before) if is_reversed else (each.before, each.after)
        search = Search(old, new, Budget(STEPS, is_cancelled))
        search = search.run(known) if each is alone else search.run_beside(known, each.scope)
        doubt = doubt or search.doubt or _doubt_on_unknown_servers(old, new)
        for example in map(Example.reversed, search.examples) if is_reversed else search.examples:
            placed = _placed(example, before, after) if company else example
            found.setdefault(repr((placed or example).call), (placed, None) if placed else (example, each))
        if not is_shared and any(scenario is None for _, scenario in found.values()):
            break
    supposed = [(example, scenario) for example, scenario in found.values() if scenario]
    return _Found([example for example, _ in found.values()], supposed, doubt)


def _doubt_on_unknown_servers(old: Policies, new: Policies) -> str:
    """A tool of no known server is judged under each server that a deny or hold names, and the search judges one name.

    So where a rule singles such tools out, even a deny that a later rule repeats is not needless.
    """
    tools = (rule.tool for rule in new.rules.entries if servers_in([rule.tool]) - {""})
    if not any(tool.startswith(UNKNOWN_SERVER) or covers(tool, UNKNOWN_SERVER) for tool in tools):
        return ""
    was, now = (
        servers_in(rule.tool for rule in side.rules.entries if rule.effect is not Effect.ALLOW)
        for side in (old, new)
    )
    if lost := was - now:
        return f"{UNKNOWN_SERVER}* is no longer judged as a tool of the server {min(lost) or '*'}"
    return ""


def _placed(example: Example, before: Policies, after: Policies) -> Example | None:
    """The example, with a scope in which the real policies show it, if there is one."""
    call, enforcer = example.call, example.enforcer
    moved = [] if any(call.scope) else [call._replace(scope=elsewhere(after.machine))]
    for each in (call, *moved):
        if [decide(side, each, enforcer).decision for side in (before, after)] == [
            example.before,
            example.after,
        ]:
            return example._replace(call=each)
    return None
