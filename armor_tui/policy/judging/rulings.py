"""What one list of rules says of a reading: a ruling for each act, for each command, and for the list.

A text rule matches a call's input; an act rule matches what the call does. Start at `rule_on`: it finds the first text
rule that matches each command. For each act of that command, the first matching act rule above it decides instead.
"""

from collections.abc import Iterator, Sequence

from armor_tui.acts.act import Act
from armor_tui.base.named_tuple import NamedTuple
from armor_tui.policy.judging.act_matching import ActSubject, acts_to_judge
from armor_tui.policy.judging.command_matching import CommandSubject
from armor_tui.policy.judging.reading import Reading
from armor_tui.policy.judging.subject import Subject
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import SHELL
from armor_tui.shell.command import Command


class RuleList(NamedTuple):
    """Rules of which the first match counts: a person's, a shared file's, or a layer of Command Policies."""

    rules: RuleSet
    # Those of them that could match the call, in order.
    text_rules: Sequence[Rule]
    act_rules: Sequence[Rule]
    # The rules as a person sees them numbered. `rules` may lack some, such as an untrusted file's allows.
    shown: RuleSet
    # The shared file that it comes from, and whether a person has read that as it is.
    source: str = ""
    is_trusted: bool = True


class TextMatch(NamedTuple):
    """What the text rules find in a command, or in a call that is no shell line."""

    rule: Rule | None
    command: Command | None = None
    # The first deny or hold that matches the whole line, as opposed to this one command.
    on_line: Rule | None = None
    # The command cannot be read, and might be slipping past a rule.
    is_in_doubt: bool = False


class ActRuling(NamedTuple):
    act: Act
    decision: Effect
    # None if no rule matches, or if the act is held only because its command cannot be read.
    rule: Rule | None
    # None for a call that is no shell line.
    command: Command | None = None
    # The shared file that has the rule. Empty for a person's own.
    source: str = ""


class CommandRuling(NamedTuple):
    """A call that is no shell line counts as one command."""

    decision: Effect
    rule: Rule | None
    match: TextMatch
    # The act that decides, where the list has act rules.
    act: Act | None = None

    @property
    def command(self) -> Command | None:
        return self.match.command

    @property
    def is_by_whole_line(self) -> bool:
        return self.rule is not None and self.rule is self.match.on_line and self.rule is not self.match.rule

    @property
    def is_doubted(self) -> bool:
        """Whether it is held only because it cannot be read."""
        return self.decision is Effect.HOLD and self.rule is None


class ListRuling(NamedTuple):
    rule_list: RuleList
    reading: Reading
    # What the text rules were matched against.
    subject: Subject
    commands: tuple[CommandRuling, ...]
    # The strictest of those.
    deciding: CommandRuling
    # None where the list has no act rule. `acts` then works them out on demand.
    known_acts: tuple[ActRuling, ...] | None = None

    @property
    def decision(self) -> Effect:
        return self.deciding.decision

    @property
    def source(self) -> str:
        return self.rule_list.source

    @property
    def acts(self) -> tuple[ActRuling, ...]:
        """Every act that counts, in the order of the line."""
        if self.known_acts is not None:
            return self.known_acts
        return tuple(
            act
            for at, command in enumerate(self.commands)
            for act in _rule_on_acts(self.rule_list, command.match, self.reading, at)
        )

    def ruling_on(self, command: Command | None) -> CommandRuling:
        return next((each for each in self.commands if each.command is command), self.deciding)


class Outcome(NamedTuple):
    """What a person's rules and the shared files come to together, and the ruling that it rests on."""

    decision: Effect
    rule: Rule | None
    deciding_list: ListRuling
    deciding_command: CommandRuling
    deciding_act: Act | None
    # Where shared files apply: each list's ruling, the person's first, and the ruling that stands for each act.
    lists: tuple[ListRuling, ...] = ()
    joint_acts: tuple[ActRuling, ...] = ()

    @classmethod
    def of(cls, ruling: ListRuling) -> "Outcome":
        """What one list comes to alone."""
        command = ruling.deciding
        return cls(command.decision, command.rule, ruling, command, command.act)

    @property
    def acts(self) -> tuple[ActRuling, ...]:
        return self.joint_acts if self.lists else self.deciding_list.acts


def rule_on(reading: Reading, rule_list: RuleList, subject: Subject) -> ListRuling:
    """A command gets the strictest ruling of its acts, and the list the strictest of its commands."""
    commands = []
    acts: list[ActRuling] = []
    for at, match in enumerate(_text_matches(reading, rule_list, subject)):
        if rule_list.act_rules:
            own = list(_rule_on_acts(rule_list, match, reading, at))
            acts += own
            deciding = strictest_act(own)
            commands.append(CommandRuling(deciding.decision, deciding.rule, match, deciding.act))
        else:
            commands.append(CommandRuling(*_decided(rule_list.rules, match, match.rule), match))
    known_acts = tuple(acts) if rule_list.act_rules else None
    return ListRuling(rule_list, reading, subject, tuple(commands), _strictest_command(commands), known_acts)


def _text_matches(reading: Reading, rule_list: RuleList, subject: Subject) -> Iterator[TextMatch]:
    line, rules = reading.line, rule_list.text_rules
    if line is None:
        yield TextMatch(subject.first_match(rules))
        return
    on_line = _first_to_stop_the_line(rules, subject, line.lines)
    for command in line.commands:
        first = CommandSubject(subject, line.lines[0], command).first_match(rules)
        is_in_doubt = bool(command.unreadable) and _could_be_slipped_past(rule_list.rules, subject)
        yield TextMatch(first, command, on_line, is_in_doubt)


def _first_to_stop_the_line(rules: Sequence[Rule], subject: Subject, lines: Sequence[str]) -> Rule | None:
    # An argument list is also matched as it was sent.
    is_a_list = not isinstance(subject.input["command"], str)
    for rule in rules:
        is_a_stop = rule.effect is not Effect.ALLOW and rule.conditions
        if is_a_stop and (subject.matches_any(rule, lines) or (is_a_list and subject.matches(rule))):
            return rule
    return None


def _could_be_slipped_past(rules: RuleSet, subject: Subject) -> bool:
    """Whether there is a deny or hold that a command which cannot be read might be evading."""
    if rules.restricts_the_shell or subject.tool == SHELL:
        return rules.restricts_the_shell
    return any(
        rule.effect is not Effect.ALLOW and rule.conditions and subject.is_covered_by(rule)
        for rule in rules.entries
    )


def _rule_on_acts(rule_list: RuleList, match: TextMatch, reading: Reading, at: int) -> Iterator[ActRuling]:
    """The acts of command number `at`. A tentative act counts only where a deny or hold names it."""
    rules, act_rules, command = rule_list.rules, rule_list.act_rules, match.command
    if match.rule and act_rules and rules.positions[match.rule] < rules.positions[act_rules[-1]]:
        act_rules = [rule for rule in act_rules if rules.positions[rule] < rules.positions[match.rule]]
    for act in acts_to_judge(reading.acts[at], is_unreadable=bool(command and command.unreadable)):
        subject = ActSubject(act, reading.location)
        first = subject.first_match(act_rules) or match.rule
        if act.reaches and first and first.effect is not Effect.ALLOW:
            act = subject.as_stopped_by(first)
        if first and subject.is_only_suspected_by(first):
            surely = subject.first_match(rule for rule in act_rules if not subject.is_only_suspected_by(rule))
            effect, rule = _decided(rules, match, surely or match.rule)
            if effect is not Effect.DENY:
                effect, rule = Effect.HOLD, first
            yield ActRuling(act, effect, rule, command, rule_list.source)
        elif not act.is_tentative:
            own = match._replace(is_in_doubt=True) if act.is_unreadable and rules.restricts_acts else match
            yield ActRuling(act, *_decided(rules, own, first), command, rule_list.source)
        elif first and subject.is_named_by(first):
            yield ActRuling(act, first.effect, first, command, rule_list.source)


def _decided(rules: RuleSet, match: TextMatch, first: Rule | None) -> tuple[Effect, Rule | None]:
    """`first` is the first rule to match the command itself, or one of its acts.

    It decides, unless an earlier and stricter rule matches the whole line. What is in doubt is at least held.
    """
    on_line, effect = match.on_line, first.effect if first else Effect.ALLOW
    comes_first = on_line and (first is None or rules.positions[on_line] < rules.positions[first])
    if on_line and comes_first and on_line.effect.strictness > effect.strictness:
        return on_line.effect, on_line
    if effect is Effect.ALLOW and match.is_in_doubt:
        return Effect.HOLD, None
    return effect, first


def weight(ruling: ActRuling | CommandRuling) -> tuple[int, bool]:
    """Among equally strict rulings, one by a rule with a condition tells more than one by the default."""
    return ruling.decision.strictness, bool(ruling.rule and ruling.rule.conditions)


def strictest_act(acts: Sequence[ActRuling]) -> ActRuling:
    return acts[0] if len(acts) == 1 else max(acts, key=weight)


def _strictest_command(commands: Sequence[CommandRuling]) -> CommandRuling:
    """Among equals, the command that a rule matched by itself tells the most."""
    if len(commands) == 1:
        return commands[0]
    return max(commands, key=lambda each: (weight(each), not each.is_by_whole_line))
