"""Making rules and changing a set of them. The editor and the command language both use these."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import takewhile
from typing import assert_never

from armor_tui.acts.act import Kind
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.base.text import did_you_mean
from armor_tui.policy.rules.act_json import act_params
from armor_tui.policy.rules.conditions import Condition, HasAct, HasData, HasText, HasValue, Path
from armor_tui.policy.rules.from_json import RULE_KEYS, fold, read_rule
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.rule import FENCE_KEY, MAX_NOTE, NOTE_KEYS, Effect, Rule, RuleSet
from armor_tui.policy.rules.scopes import is_expired
from armor_tui.policy.rules.wording import field_name, guard_of, operator_words, outdated_guard_of
from armor_tui.policy.tools import ANY_TOOL

# The id of a rule that is not in a set yet. `insert` replaces it.
UNNAMED = "new"


def make_rule(
    effect: Effect,
    tool: str,
    conditions: Iterable[Condition] = (),
    *,
    rule_id: str = UNNAMED,
    extra: dict[str, Json] | None = None,
) -> Rule:
    raw: dict[str, Json] = {"id": rule_id, "action": effect.action, "tool": tool}
    for condition in sorted(conditions, key=lambda condition: not isinstance(condition, HasData)):
        _write_condition(raw, condition)
    rule = read_rule(raw | (extra or {}))
    if rule.error:
        raise ArmorError(rule.error)
    return rule


def _write_condition(raw: dict[str, Json], condition: Condition) -> None:
    match condition:
        case HasData(data_class):
            raw["dataClass"] = data_class
        case HasAct():
            raw["tool"] = condition.tool
            if params := act_params(condition):
                raw["params"] = params
        case HasValue(path):
            if path[-1] in (above := _object_at(raw, ("params", *path[:-1]), path)):
                raise _clash(path)
            above[path[-1]] = condition.value
        case HasText(path, tests):
            matcher = _object_at(raw, ("anyParam",) if path is None else ("params", *path), path)
            for operator, operand in tests:
                if operator in matcher:
                    raise ArmorError(
                        f'"{operator_words(operator)}" can be used once on a field. '
                        'Write two rules for either text, or use "matching" for both.'
                    )
                matcher[operator.value] = operand
        case _:
            assert_never(condition)


def _object_at(raw: dict[str, Json], keys: Path, field: Path | None) -> dict[str, Json]:
    for key in keys:
        if not isinstance(raw := raw.setdefault(key, {}), dict):
            raise _clash(field)
    return raw


def _clash(field: Path | None) -> ArmorError:
    return ArmorError(f"{field_name(field)} has conditions that cannot be combined. Keep one.")


def unknown_keys(rule: Rule) -> dict[str, Json]:
    known = set(map(fold, RULE_KEYS))
    fields = rule.raw if isinstance(rule.raw, dict) else {}
    return {key: value for key, value in fields.items() if fold(key) not in known}


def with_field(rule: Rule, name: str, value: str) -> Rule:
    spelled = next((key for key in rule.raw if fold(key) == fold(name)), name)
    return read_rule(rule.raw | {spelled: value})


def with_conditions(rule: Rule, conditions: Iterable[Condition]) -> Rule:
    return make_rule(rule.effect, rule.tool, conditions, rule_id=rule.id, extra=unknown_keys(rule))


def with_effect(rule: Rule, effect: Effect) -> Rule:
    if rule.act and rule.act.until and effect is not Effect.ALLOW:
        # Only an allow can expire.
        rule = with_conditions(rule, [rule.act._replace(until="")])
    return with_field(rule, "action", effect.action)


def without_note(rule: Rule) -> dict[str, Json]:
    """The rule's unknown keys, except the one that `note` is read from."""
    own = next((key for key in NOTE_KEYS if isinstance(unknown_keys(rule).get(key), str)), None)
    return {key: value for key, value in unknown_keys(rule).items() if key != own}


def with_note(rule: Rule, note: str) -> Rule:
    """An empty note removes it. A fence that gets another note becomes the person's own rule."""
    if note == rule.note:
        return rule
    if len(note := note.strip()) > MAX_NOTE:
        raise ArmorError(f"The note has {len(note):,} characters, and the limit is {MAX_NOTE}. Shorten it.")
    dropped = NOTE_KEYS if not note else unknown_keys(rule).keys() - without_note(rule).keys()
    rest = {key: value for key, value in rule.raw.items() if key not in (*dropped, FENCE_KEY)}
    return read_rule(rest | ({"note": note} if note else {}))


def next_number(rules: Iterable[Rule]) -> int:
    numbers = (re.fullmatch("policy([0-9]{1,18})", rule.id) for rule in rules)
    return 1 + max((int(found[1]) for found in numbers if found), default=0)


def insert(rules: RuleSet, new: Sequence[Rule], index: int = 0) -> RuleSet:
    """Put `new` at `index` in the order given. A rule whose id is unset or taken gets the next free one."""
    taken = {UNNAMED, *(rule.id for rule in rules.entries)}
    number = next_number((*rules.entries, *new))
    named = []
    for rule in new:
        if rule.id in taken:
            rule = with_field(rule, "id", f"policy{number}")
            number += 1
        taken.add(rule.id)
        named.append(rule)
    return rules.with_entries((*rules.entries[:index], *named, *rules.entries[index:]))


def is_about(rule: Rule, kind: Kind) -> bool:
    return rule.act is not None and rule.act.kind is kind


def without_expired(rules: RuleSet, now: str) -> RuleSet:
    kept = [rule for rule in rules.entries if not (rule.act and is_expired(rule.act, now))]
    return rules if len(kept) == len(rules.entries) else rules.with_entries(kept)


def without_counted_ids(rules: RuleSet, known: Iterable[Rule], draw: Callable[[], str]) -> RuleSet:
    """Give a drawn id to each new rule that has a counted one, which another branch would count to as well."""
    old = {rule.id for rule in known}
    named = tuple(
        with_field(rule, "id", draw())
        if rule.id not in old and re.fullmatch("policy[0-9]+", rule.id)
        else rule
        for rule in rules.entries
    )
    return rules if named == rules.entries else rules.with_entries(named)


def insert_above_default(rules: RuleSet, new: Sequence[Rule]) -> RuleSet:
    end = len(rules.entries)
    return insert(rules, new, end - 1 if rules.default_rule else end)


def replace(rules: RuleSet, index: int, *new: Rule) -> RuleSet:
    """Replace the rule at `index`; with nothing, that removes it."""
    return rules.with_entries(rules.entries[:index] + new + rules.entries[index + 1 :])


def move(rules: RuleSet, index: int, to: int) -> RuleSet:
    entries = list(rules.entries)
    entries.insert(to, entries.pop(index))
    return rules.with_entries(entries)


def shift(rules: RuleSet, moving: Collection[Rule], *, down: bool) -> RuleSet:
    """Move each chosen rule past the next rule that is not chosen. At the end of the list they stop."""
    entries = list(rules.entries[:: -1 if down else 1])
    for at in range(1, len(entries)):
        if entries[at] in moving and entries[at - 1] not in moving:
            entries[at - 1], entries[at] = entries[at], entries[at - 1]
    return rules.with_entries(entries[:: -1 if down else 1])


def set_default(rules: RuleSet, effect: Effect, note: str = "") -> RuleSet:
    if old := rules.default_rule:
        return replace(rules, len(rules.entries) - 1, with_note(with_effect(old, effect), note or old.note))
    return insert(rules, [with_note(make_rule(effect, ANY_TOOL), note)], len(rules.entries))


def leading_denies(rules: Iterable[Rule]) -> int:
    return len(list(takewhile(lambda rule: rule.effect is Effect.DENY and not rule.is_catch_all, rules)))


def _guard_rules(name: str) -> dict[str, Rule]:
    guard = GUARDS[name]
    return {
        tool: make_rule(
            guard.effect, tool, [condition], rule_id=f"{name}-files" if tool == ANY_TOOL else name
        )
        for tool, condition in guard.matchers
    }


def update_guard(rules: RuleSet, name: str) -> RuleSet:
    """Rewrite what an older release wrote for the guard. Each rule keeps its place, id and unknown keys."""
    places = [at for at, rule in enumerate(rules.entries) if outdated_guard_of(rule) == name]
    if not places:
        return rules
    current = _guard_rules(name)
    tools = {rule.tool for rule in rules.entries if guard_of(rule) == name}
    for at in reversed(places):
        old = rules.entries[at]
        if new := current.get(old.tool):
            rules = replace(rules, at, with_effect(with_conditions(old, new.conditions), new.effect))
        else:
            rules = replace(rules, at)
    return insert(rules, [rule for tool, rule in current.items() if tool not in tools], places[0])


def add_guard(rules: RuleSet, name: str) -> RuleSet:
    guard, rules = GUARDS[name], update_guard(rules, name)
    there = {rule.tool: rule for rule in rules.entries if guard_of(rule) == name}
    new = [there.get(tool, rule) for tool, rule in _guard_rules(name).items()]
    rest = [rule for rule in rules.entries if guard_of(rule) != name]
    # A hold goes under the denies at the top, so that it lifts none of them.
    leading = leading_denies(rest)
    if len(there) == len(new) and all(rules.positions[rule] <= leading + len(new) for rule in new):
        return rules
    return insert(rules.with_entries(rest), new, 0 if guard.effect is Effect.DENY else leading)


def index_of(rules: RuleSet, rule_id: str) -> int:
    ids = [rule.id for rule in rules.entries]
    found = [index for index, known in enumerate(ids) if known == rule_id] or [
        index for index, known in enumerate(ids) if known.lower() == rule_id.lower()
    ]
    # Reviews and findings name a rule by its number.
    if not found and re.fullmatch(r"#?[0-9]{1,9}", rule_id) and 0 < int(rule_id.lstrip("#")) <= len(ids):
        return int(rule_id.lstrip("#")) - 1
    if not found:
        cure = did_you_mean(rule_id, ids) or " `armor policy list` shows the ids."
        raise ArmorError(f'No rule has the id "{rule_id}".{cure}')
    if len(found) > 1:
        raise ArmorError(f'{len(found)} rules have the id "{rule_id}". Rename or remove one in the editor.')
    return found[0]
