"""Judging the grid's trial calls. Many rules try the same lines, on a machine that never changes."""

from collections.abc import Iterable
from functools import lru_cache

from armor_tui.acts.act import Doing
from armor_tui.acts.calls import line_doings
from armor_tui.acts.ground import Ground, Machine, ground_of
from armor_tui.policy.call import Call
from armor_tui.policy.judging.act_verdicts import ActVerdict, ByText, judge_acts
from armor_tui.policy.judging.evaluator import Policies, judge
from armor_tui.shell.command import Command
from armor_tui.shell.reader import read_line


@lru_cache(maxsize=16384)
def _read(line: str, model: Machine) -> tuple[Ground, tuple[tuple[Command, Doing], ...]]:
    ground, shell_line = ground_of(model), read_line(line)
    doings = line_doings(shell_line, ground) if shell_line.commands else ()
    return ground, tuple(zip(shell_line.commands, doings, strict=True))


def acts_under(alone: Policies, call: Call) -> Iterable[ActVerdict]:
    """The acts of a call under a policy of one rule."""
    rules = alone.rules
    if call.line is None or not rules.act_rules:
        return judge(alone, call).acts
    ground, commands = _read(call.line, alone.machine)
    return [
        verdict
        for command, doing in commands
        for verdict in judge_acts(rules, rules.act_rules, ByText(None, command), doing, ground)
    ]
