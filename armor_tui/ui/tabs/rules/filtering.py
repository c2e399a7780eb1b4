"""The rules that catch what was typed into the filter, taken as a call, a path or an address."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress

from armor_tui.acts.machine import Machine
from armor_tui.base.errors import ArmorError
from armor_tui.policy.call import Call, shell_call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.judging.subject import every_rule
from armor_tui.policy.language.typed_call import read_call
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.rule import Rule, RuleSet
from armor_tui.policy.tools import ANY_TOOL, SHELL

# Each costs one more verdict, and the filter runs at every key.
_MOST_PER_CALL = 12


def _calls(typed: str) -> Iterator[Call]:
    with suppress(ArmorError):
        if re.match(r"https?://\S+$", typed):
            yield read_call(f"webfetch {typed}")
        elif " " not in typed and re.search(r"[./]", typed):
            yield from (read_call(f"{tool} {typed}") for tool in ("read", "edit", "write", "patch"))
            yield from (Call(tool, {"path": typed}) for tool in ("grep", "glob"))
            yield Call("notebookedit", {"notebook_path": typed})
            # As the argument of a program that no rule is about.
            yield shell_call(f"frobnicate {shlex.quote(typed)}")
        else:
            yield read_call(typed)


def _is_particular(rule: Rule) -> bool:
    """A rule for any command, or for any that is unknown, would be found by every word."""
    if rule.act:
        return bool(rule.act.places or rule.act.is_by_command or rule.act.on)
    return not rule.error and bool(rule.conditions or rule.tool not in (SHELL, ANY_TOOL))


def catching(rules: RuleSet, typed: str, machine: Machine) -> set[Rule]:
    """The rules that catch the typed text, including those that an earlier rule hides."""
    particular = list(filter(_is_particular, rules.entries))
    found: set[Rule] = set()
    for call in _calls(typed.strip()):
        for _ in range(_MOST_PER_CALL):
            rest = RuleSet(tuple(rule for rule in particular if rule not in found))
            verdict = decide(Policies(rest, machine=machine), call, select=every_rule)
            if not (new := set(verdict.matched_rules)):
                break
            found |= new
    return found
