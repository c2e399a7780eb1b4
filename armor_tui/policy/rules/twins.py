"""The text rules that repeat an act rule's paths for the plugin, which knows no acts."""

import re
from itertools import groupby
from operator import attrgetter

from armor_tui.acts.act import Kind, Place
from armor_tui.acts.disk import escaped
from armor_tui.base.record import kept_with_it
from armor_tui.policy.rules.conditions import PLACE_NAMES, HasAct, HasText, Operator
from armor_tui.policy.rules.patterns import Glob, read_back
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet
from armor_tui.policy.tools import FILE_WRITERS


def place_of(glob: Glob) -> str:
    """The path as an act rule writes it. There a deny or hold has every reading, and an allow knows no backslash."""
    if not glob.restricts:
        glob = glob._replace(text=re.sub(r"(?s)\\(.)", lambda found: escaped(found[1]), glob.text))
    if glob.anchor in ("//", "~/"):
        return glob.text.removeprefix("/")
    body = glob.text.removeprefix(glob.anchor).rstrip("/")
    if body in ("", ".", "*", "**", "**/*"):
        return Place.PROJECT.value
    if glob.anchor == "/" or (glob.anchor and not glob.restricts):
        return f"./{body}"
    floats = (glob.restricts and "/" in body) or body.lower() in PLACE_NAMES or body.startswith("!")
    return f"**/{body}" if floats and not body.startswith(("**/", "../")) else body


@kept_with_it
def _places(rule: Rule) -> set[str]:
    """The paths of a text rule that an import wrote for a file tool. Empty for any other rule."""
    if (
        rule.tool not in FILE_WRITERS
        or len(rule.conditions) != 1
        or not isinstance(only := rule.conditions[0], HasText)
    ):
        return set()
    patterns = (
        read_back(only.tests[0].operand)
        if [test.operator for test in only.tests] == [Operator.MATCHES]
        else ()
    )
    globs = [each for each in patterns if isinstance(each, Glob) and each.restricts]
    return set(map(place_of, globs)) if len(globs) == len(patterns) else set()


def twins_of(rules: RuleSet) -> dict[Rule, Rule]:
    """Each twin, with its act rule. No rule of another effect stands between the two."""
    twins: dict[Rule, Rule] = {}
    for effect, run in groupby(rules.entries, attrgetter("effect")):
        alike = list(run) if effect is not Effect.ALLOW else []
        for rule in (each for each in alike if each.tool == "@write"):
            if (act := rule.act) and act == HasAct(Kind.WRITE, act.places):
                paths = set(act.places)
                twins |= {each: rule for each in alike if (own := _places(each)) and own <= paths}
    return twins
