"""The tolerant reading of rules: a slip of spelling is read as meant, and anything else is an error."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from armor_tui.base import js, regex
from armor_tui.base.errors import MAX_NAME, MAX_NESTING, MAX_RULES, ArmorError
from armor_tui.base.js import Json
from armor_tui.base.text import did_you_mean, nearest
from armor_tui.policy.rules.act_json import ACT_KEYS, act_condition, checked_params
from armor_tui.policy.rules.conditions import (
    OPERATORS,
    Condition,
    HasData,
    HasText,
    Operator,
    from_params,
    matcher_tests,
)
from armor_tui.policy.rules.rule import DATA_CLASSES, Effect, Rule, RuleSet
from armor_tui.policy.tools import canonical, is_for_any_server

RULE_KEYS = ("id", "action", "tool", "dataClass", "params", "anyParam")
_CONDITION_KEYS = RULE_KEYS[3:]
_EFFECTS = {
    "allow": Effect.ALLOW,
    "permit": Effect.ALLOW,
    "deny": Effect.DENY,
    "block": Effect.DENY,
    "hold": Effect.HOLD,
    "ask": Effect.HOLD,
    "requireapproval": Effect.HOLD,
}
_BY_ACTION = {effect.action: effect for effect in Effect}


def fold(name: str) -> str:
    """`anyParam`, `any_param` and `AnyParam` are one name."""
    return re.sub(r"[\s_-]", "", name).lower()


def respell_keys(mapping: dict[str, Json], names: tuple[str, ...]) -> dict[str, Json]:
    """The mapping with each key that is one of `names` in another spelling put right."""
    if all(key in names for key in mapping):
        return dict(mapping)
    spelled = {fold(name): name for name in names}
    result: dict[str, Json] = {}
    for key, value in mapping.items():
        name = spelled.get(fold(key), key)
        if name in result:
            raise ArmorError(f'"{name}" is given twice, in different spellings. Keep one.')
        result[name] = value
    return result


def read_rules(body: Json) -> RuleSet:
    """Read `{"rules": […]}`. A rule that cannot be understood is kept, with its error."""
    fields = respell_keys(body, ("rules",)) if isinstance(body, dict) else {}
    rules = fields.pop("rules", None)
    if not isinstance(rules, list):
        raise ArmorError('there is no list of rules. The smallest policy is {"rules": []}.')
    if len(rules) > MAX_RULES:
        raise ArmorError(f"{len(rules):,} rules are more than the limit of {MAX_RULES:,}. Merge some.")
    if js.nests_deeper(body, MAX_NESTING):
        raise ArmorError(f"the rules nest deeper than the limit of {MAX_NESTING} levels. Flatten them.")
    return RuleSet(tuple(map(read_rule, rules)), fields)


def read_rule(raw: Json) -> Rule:
    try:
        return from_clean(raw, respell(raw))
    except ArmorError as error:
        fields = raw if isinstance(raw, dict) else {}
        return Rule(raw, _text(fields.get("id")), Effect.DENY, _text(fields.get("tool")), error=str(error))


def _tool(clean: dict[str, Json]) -> str:
    tool = canonical(clean["tool"])
    # Only a deny or hold can be for any server. A call's name is in lower case, so this allow covers none.
    if is_for_any_server(tool) and _BY_ACTION[clean["action"]] is Effect.ALLOW:
        return tool.replace("mcp", "MCP", 1)
    return tool


def from_clean(raw: Json, clean: dict[str, Json]) -> Rule:
    """The rule whose fields, all spelled exactly, are `clean`."""
    tool, params = _tool(clean), clean.get("params", {})
    conditions: list[Condition] = (
        [act_condition(tool, params)] if tool.startswith("@") else list(from_params(params))
    )
    if "anyParam" in clean:
        conditions.append(HasText(None, matcher_tests(clean["anyParam"])))
    if "dataClass" in clean:
        conditions.append(HasData(clean["dataClass"]))
    return Rule(raw, clean["id"], _BY_ACTION[clean["action"]], tool, tuple(conditions))


class _RuleOnDemand(Rule):
    @cached_property  # type: ignore[misc]
    def conditions(self) -> tuple[Condition, ...]:
        return from_clean(self.raw, self.raw).conditions


def read_on_demand(clean: dict[str, Json]) -> Rule:
    """As `from_clean`, but its conditions wait until they are asked for. One call needs those of few rules."""
    return _RuleOnDemand(clean, clean["id"], _BY_ACTION[clean["action"]], _tool(clean))


def respell(raw: Json) -> dict[str, Json]:
    """The rule in the exact spelling that the plugin needs. Keys that we do not know stay."""
    if not isinstance(raw, dict):
        raise ArmorError('a rule must be an object such as {"id": "a", "action": "deny", "tool": "bash"}.')
    fields = respell_keys(raw, RULE_KEYS)
    _reject_misspelt_conditions(key for key in fields if key not in RULE_KEYS)
    for key in ("id", "tool"):
        fields[key] = _text(fields.get(key)) if key == "id" or isinstance(fields.get(key), str) else ""
        if not fields[key]:
            raise ArmorError(f'"{key}" must be one text that is not empty.')
        if len(fields[key]) > MAX_NAME:
            raise ArmorError(f'"{key}" is longer than the limit of {MAX_NAME} characters. Shorten it.')
    fields["action"] = _effect(fields.get("action")).action
    for key, read in (("dataClass", _data_class), ("params", _params), ("anyParam", _any_param)):
        if fields.get(key) is None or (key == "dataClass" and fields[key] == ""):
            fields.pop(key, None)
        else:
            fields[key] = read(fields[key])
    return _as_act_rule(fields) if fields["tool"].startswith("@") else fields


def _as_act_rule(fields: dict[str, Json]) -> dict[str, Json]:
    for key in fields:
        if key in ("anyParam", "dataClass"):
            raise ArmorError(f'an act rule cannot have "{key}". Write a rule for a tool instead.')
        # Rules of release 0.2.0 may have the newer keys here, as keys of their own.
        if fold(key) in ACT_KEYS[:3]:
            raise ArmorError(f'"{key}" must stand inside "params".')
    given = respell_keys(fields.get("params", {}), ACT_KEYS)
    params = checked_params(canonical(fields["tool"]), given, is_allow=fields["action"] == Effect.ALLOW)
    return fields | {"params": params} if params else fields


def _text(value: Json) -> str:
    return js.trim(js.to_text(value)) if isinstance(value, str) or js.is_number(value) else ""


def _reject_misspelt_conditions(unknown_keys: Iterable[str]) -> None:
    # Passing over one would widen the rule to every call of its tool.
    for key in unknown_keys:
        if key in OPERATORS:
            raise ArmorError(f'{key} must stand inside "anyParam" or under a key of "params".')
        if meant := nearest(key, _CONDITION_KEYS, cutoff=0.8):
            raise ArmorError(f'"{key}" is no key of a rule. Did you mean {meant}?')


def _effect(action: Json) -> Effect:
    if isinstance(action, str) and (effect := _EFFECTS.get(action) or _EFFECTS.get(fold(action))):
        return effect
    raise ArmorError(f'"action" is {js.dumps(action)}. Use allow, deny or require_approval.')


def _data_class(name: Json) -> str:
    if isinstance(name, str) and js.trim(name).upper() in DATA_CLASSES:
        return js.trim(name).upper()
    raise ArmorError(f'"dataClass" is {js.dumps(name)}. Use one of {", ".join(DATA_CLASSES)}.')


def _any_param(value: Json) -> dict[str, Json]:
    if isinstance(value, str):
        return {Operator.CONTAINS: value}
    if isinstance(value, dict) and value:
        return _matcher(value, "anyParam")
    raise ArmorError('"anyParam" must be a text or a matcher such as {"$contains": "curl"}.')


def _params(value: Json) -> dict[str, Json]:
    if not isinstance(value, dict):
        raise ArmorError('"params" must be an object such as {"command": {"$contains": "curl"}}.')
    if any(_operator_like(value)):
        raise ArmorError('an operator in "params" needs a key above it, as in {"command": {"$contains": …}}.')
    return {key: _wanted(item, f"params.{key}") for key, item in value.items()}


def _operator_like(mapping: dict[str, Json]) -> Iterator[bool]:
    return (key.startswith("$") and fold(key) in map(str.lower, OPERATORS) for key in mapping)


def _wanted(value: Json, place: str) -> Json:
    if isinstance(value, list):
        return [_wanted(item, place) for item in value]
    if not isinstance(value, dict):
        return value
    if any(key.startswith("$") for key in value):
        return _matcher(value, place)
    return {key: _wanted(item, f"{place}.{key}") for key, item in value.items()}


def _matcher(value: dict[str, Json], place: str) -> dict[str, Json]:
    matcher = respell_keys(value, OPERATORS)
    for operator, operand in matcher.items():
        if operator not in OPERATORS:
            cure = did_you_mean(operator, OPERATORS) or f" Use one of {', '.join(OPERATORS)}."
            raise ArmorError(f"{place}: {operator} is no operator.{cure}")
        if operator == Operator.MATCHES and (problem := regex.problem(js.to_text(operand))):
            raise ArmorError(f"{place}: {js.to_text(operand)} is no JavaScript regex: {problem}.")
    return matcher
