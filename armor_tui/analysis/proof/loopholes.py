"""Where a call might get a looser verdict from one list of rules than from another.

A call is loosened only if some rule is the first to match it in the old list, and a looser one the first
in the new. Each such pair is either ruled out or reported, so no opening at all is a proof. With act
rules the same holds of each act, and a pair is ruled out by the text or by the act.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, takewhile
from typing import NamedTuple

from armor_tui.analysis.examples import for_pair
from armor_tui.analysis.examples.for_pair import UNREADABLE_LINE, with_classified_data
from armor_tui.analysis.examples.texts import samples
from armor_tui.analysis.proof import shell_facts
from armor_tui.analysis.proof.acts.pairs import Opening, find_opening, may_stop_counting
from armor_tui.analysis.proof.budget import Budget, Unknown, never
from armor_tui.analysis.proof.call_solver import Earlier, Question, Solver, atoms_of, is_slow_allow
from armor_tui.base.js import Json
from armor_tui.base.record import kept_with_it
from armor_tui.policy.call import Call, shell_call
from armor_tui.policy.judging.command_matching import CommandSubject, tests_the_command, whole_line
from armor_tui.policy.judging.matching import Matching
from armor_tui.policy.judging.subject import Subject
from armor_tui.policy.rules.conditions import COMMAND, Condition, HasData, HasText, Operator, Path, Test
from armor_tui.policy.rules.guards import guard_with_regex
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import ANY_TOOL, SHELL
from armor_tui.shell.reader import read_line

_NO_RULE = Rule(None, "no rule", Effect.ALLOW, ANY_TOOL)
_HELD = Rule(None, "the hold on unreadable commands", Effect.HOLD, SHELL)
_STEPS_FOR_A_PROOF, _STEPS_FOR_AN_EXAMPLE, _STEPS_FOR_ONE_MORE = 60_000, 4_000, 400
_SOME_TEXT = Test(Operator.SEARCH, "ls|make|[^]")


class Loophole(NamedTuple):
    tool: str
    strict: Rule
    loose: Rule
    # Inputs that might show it. They are made on demand, and must be run through the evaluator.
    inputs: Callable[[], Iterator[Json]]
    doubt: str = ""
    # Whole calls that might show it, where acts have a part. They are tried first.
    calls: Callable[[], Iterable[Call]] = tuple


@kept_with_it
def _key(rule: Rule, *, as_shell: bool) -> object:
    # On a shell line, on acts or with a slow regex, an allow and a deny with the same condition match different things.
    is_apart = as_shell or rule.act
    differs = bool(rule.conditions and rule.effect is Effect.ALLOW) if is_apart else is_slow_allow(rule)
    # An aim that is not known meets a hold, but a deny only as far as a hold goes.
    return rule.reach[1:], rule.effect if rule.act and rule.act.on else differs


def _reachable(rules: Sequence[Rule], *, as_shell: bool) -> list[Rule]:
    firsts: dict[object, Rule] = {}
    for rule in (*rules, _NO_RULE):
        firsts.setdefault(_key(rule, as_shell=as_shell), rule)
        if not rule.conditions:
            break
    return list(firsts.values())


def _pairs(old: list[Rule], new: list[Rule], *, as_shell: bool) -> Iterator[tuple[Rule, Rule]]:
    """The pairs in which neither rule stands above the other in the other's list."""
    place = {_key(rule, as_shell=as_shell): at for at, rule in enumerate(old)}
    unmatched, has_acts = list(range(len(old))), any(rule.act for rule in old)
    for loose in new:
        twin = place.get(_key(loose, as_shell=as_shell), len(old))
        for at in unmatched if has_acts or loose.effect is not Effect.DENY else ():
            if at > twin:
                break
            if old[at].effect.strictness > loose.effect.strictness or (
                at != twin and may_stop_counting(old[at], loose)
            ):
                yield old[at], loose
        if twin < len(old):
            unmatched.remove(twin)


class Comparison:
    def __init__(
        self, old: RuleSet, new: RuleSet, budget: Budget, *, cards_are_payment: bool = False
    ) -> None:
        self._old, self._new, self._budget, self._cards_are_payment = old, new, budget, cards_are_payment
        # Told of each pair that acts do not rule out, before its texts are solved.
        self.on_open_pair: Callable[[Rule, Rule], None] = lambda _strict, _loose: None
        # Asked before any work on a pair, and may pass over it once the answer is known without it.
        self.is_needless: Callable[[Rule, Rule], bool] = lambda _strict, _loose: False
        # Once there is an example, no proof can succeed, and the rest is only a search for more.
        self.is_settled: Callable[[], bool] = never
        # Once one is chosen to be shown, more are worth little effort.
        self.has_examples: Callable[[], bool] = never
        # For examples only: `whole_input` passes over a pair for which `shell_lines` has the better ones.
        self.leaves_lines_out = False

    def _earlier(self, strict: Rule, loose: Rule) -> list[Earlier]:
        return [
            Earlier(rules, rules.positions.get(rule, len(rules.entries) + 1) - 1)
            for rules, rule in ((self._old, strict), (self._new, loose))
        ]

    def _solve(self, question: Question, *, for_example: bool = False) -> dict[str, Json] | None:
        if self._cards_are_payment and HasData("PCI") in question.wanted:
            question = question._replace(wanted=[*question.wanted, HasData("PAYMENT")])
        self._budget.spend(5)
        steps = _STEPS_FOR_AN_EXAMPLE if for_example or self.is_settled() else _STEPS_FOR_A_PROOF
        if self.has_examples() or (self.is_settled() and _has_a_guard(question)):
            steps = _STEPS_FOR_ONE_MORE
        return Solver(question, self._budget.part(steps)).solve()

    def _opening(self, strict: Rule, loose: Rule, tool: str | None = None) -> Opening | None:
        if self.is_needless(strict, loose):
            return None
        if not (self._old.act_rules or self._new.act_rules):
            return Opening()
        return find_opening(self._old, self._new, strict, loose, self._budget, tool)

    def whole_input(
        self, tool: str, old: Sequence[Rule], new: Sequence[Rule], *, skip_wide: bool = False
    ) -> Iterator[Loophole]:
        """For calls that are matched as one input. `old` and `new` are the rules that cover the tool."""
        for strict, loose in _pairs(
            _reachable(old, as_shell=False), _reachable(new, as_shell=False), as_shell=False
        ):
            is_wide = all(rule.act or rule.tool == ANY_TOOL for rule in (strict, loose))
            if self.leaves_lines_out and tool == SHELL and _is_about_lines(strict) and _is_about_lines(loose):
                continue
            if (skip_wide and is_wide) or (opening := self._opening(strict, loose, tool)) is None:
                continue
            self.on_open_pair(strict, loose)
            question = Question(tool, [*atoms_of(strict), *atoms_of(loose)], self._earlier(strict, loose))
            found, doubt = None, ""
            try:
                if (found := self._solve(question)) is None:
                    continue
            except Unknown as error:
                doubt = str(error)
            inputs = partial(self._inputs, question, strict, loose, found)
            calls = partial(
                for_pair.tool_calls, opening, None if is_wide else tool, for_pair.texts_for(strict, loose)
            )
            yield Loophole(tool, strict, loose, inputs, doubt, calls)

    def _inputs(
        self, question: Question, strict: Rule, loose: Rule, found: dict[str, Json] | None
    ) -> Iterator[Json]:
        for attempt in (self._natural(question.tool, strict, loose), found):
            if attempt is not None:
                yield with_classified_data(attempt, question.wanted, _main_field(question.tool))

        texts = [
            text for rule in (loose, strict) for _, tests in rule.texts[:1] for text in samples(tests[0])[:1]
        ]
        for joint in (" ", " && ") if question.tool == SHELL and len(texts) == 2 else ():
            yield from ({"command": joint.join(order)} for order in (texts, texts[::-1]))

    def _natural(self, tool: str, strict: Rule, loose: Rule) -> dict[str, Json] | None:
        """An input as the tool would really send it, with its text in the usual field."""
        at = _main_field(tool)
        wanted = [*atoms_of(strict, at), *atoms_of(loose, at)]
        if at == COMMAND and not strict.data_class and not loose.data_class:
            wanted.append(HasText(at, (_SOME_TEXT,)))
        with suppress(Unknown):
            return self._solve(
                Question(tool, wanted, self._earlier(strict, loose), text_at=at), for_example=True
            )
        return None

    def shell_lines(self, old: Sequence[Rule], new: Sequence[Rule]) -> Iterator[Loophole]:
        """For shell lines under the armor enforcer.

        Both lists see the same commands, so it is enough that no command is loosened. A deny or hold may
        match any of a command's forms, so each rule of a pair is given a text of its own.
        """
        old, new = _reachable(old, as_shell=True), _reachable(new, as_shell=True)
        place = {_key(rule, as_shell=True): at for at, rule in enumerate(new)}
        safe: dict[Rule, bool] = {}
        for strict, loose in _pairs(old, new, as_shell=True):
            if (opening := self._opening(strict, loose)) is None:
                continue
            self.on_open_pair(strict, loose)
            if strict not in safe:
                safe[strict] = shell_facts.cannot_be_passed(
                    strict, new, place.get(_key(strict, as_shell=True))
                )
            if not safe[strict] and (loophole := self._shell_loophole(strict, loose)):
                yield loophole._replace(calls=partial(for_pair.shell_calls, opening, strict, loose))
        if (
            self._old.restricts_the_shell
            and not self._new.restricts_the_shell
            and new[-1].effect is Effect.ALLOW
        ):
            yield Loophole(SHELL, _HELD, new[-1], lambda: iter([{"command": UNREADABLE_LINE}]))

    def unreadable_acts(self) -> Iterator[Loophole]:
        """Any call can have an act that cannot be read, which is held as long as an act rule denies or holds."""
        if self._old.restricts_acts and not self._new.restricts_acts:
            reached = takewhile(lambda rule: not rule.is_catch_all, self._new.entries)
            default = next((rule for rule in self._new.entries if rule.is_catch_all), _NO_RULE)
            for rule in chain(reached, [default]):
                if rule.effect is Effect.ALLOW and not rule.act:
                    yield Loophole(SHELL, _HELD, rule, lambda: iter([{"command": UNREADABLE_LINE}]))
                    return

    def _shell_loophole(self, strict: Rule, loose: Rule) -> Loophole | None:
        earlier, found, doubt = self._earlier(strict, loose), [], ""
        for rule in (strict, loose):
            try:
                attempt = self._text_for(rule, earlier)
            except Unknown as error:
                attempt, doubt = {}, str(error)
            if attempt is None:
                return None
            found.append(attempt)
        return Loophole(SHELL, strict, loose, partial(self._lines, strict, loose, found), doubt)

    def _text_for(self, rule: Rule, earlier: list[Earlier]) -> dict[str, Json] | None:
        if not rule.conditions or rule.act:
            return {}

        def atoms(other: Rule) -> list[Condition] | None:
            if other.effect is not Effect.ALLOW:
                return atoms_of(other)
            return (
                atoms_of(other, COMMAND)
                if rule.effect is Effect.ALLOW and shell_facts.can_stand_in(other, rule)
                else None
            )

        if rule.effect is not Effect.ALLOW:
            return self._solve(Question(SHELL, atoms_of(rule), earlier, atoms, COMMAND))
        if not tests_the_command(rule):
            return None
        if (line := whole_line(rule)) is not None and _has_uncaught_command(line, earlier):
            return {"command": line}
        return self._solve(Question(SHELL, atoms_of(rule, COMMAND), earlier, atoms, COMMAND))

    def _lines(self, strict: Rule, loose: Rule, found: list[dict[str, Json]]) -> Iterator[Json]:
        wanted = [*atoms_of(strict), *atoms_of(loose)]
        if (natural := self._natural(SHELL, strict, loose)) is not None:
            yield with_classified_data(natural, wanted, COMMAND)
        stopped, allowed = (str(attempt.get("command", attempt.get("note", ""))) for attempt in found)
        others = {key: value for attempt in found for key, value in attempt.items() if key != "note"}
        for line in for_pair.lines_around(strict, stopped, allowed):
            yield with_classified_data(others | {"command": line}, wanted, COMMAND)
        yield with_classified_data({"command": "ls"} | found[0] | found[1], wanted, COMMAND)


def _is_about_lines(rule: Rule) -> bool:
    return all(isinstance(each, HasText) and each.path == COMMAND for each in rule.conditions)


def _has_a_guard(question: Question) -> bool:
    """A guard's regex is too large to search for a mere example, and comes with examples of its own."""
    texts = (each for each in question.wanted if isinstance(each, HasText))
    return any(guard_with_regex(test.operand) for each in texts for test in each.tests)


def _has_uncaught_command(line: str, earlier: list[Earlier]) -> bool:
    """An allow for a whole line matches all its commands, so each is tried against the earlier rules."""
    call = Subject(SHELL, shell_call(line).input, Matching())
    above = [rule for rules, count in earlier for rule in rules.entries[:count]]
    return any(
        CommandSubject(call, line, command).first_match(above) is None for command in read_line(line).commands
    )


def _main_field(tool: str) -> Path:
    return COMMAND if tool in (SHELL, "apply_patch") else ("text",)
