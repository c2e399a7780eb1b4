"""Everything peculiar to the ArmorCodex plugin, faults included."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from armor_tui.acts.machine import Machine
from armor_tui.base import js
from armor_tui.base.js import Json
from armor_tui.base.record import kept_with_it
from armor_tui.base.regex import KEEPS_CASE
from armor_tui.base.text import count
from armor_tui.policy.call import Call
from armor_tui.policy.judging.matching import Matching
from armor_tui.policy.judging.reading import Reading
from armor_tui.policy.judging.rulings import CommandRuling, ListRuling, Outcome, RuleList, TextMatch
from armor_tui.policy.judging.subject import Selector, Subject, every_rule
from armor_tui.policy.judging.verdict import Verdict, within_plan
from armor_tui.policy.rules.conditions import Condition, HasText, Operator, is_matcher
from armor_tui.policy.rules.from_json import from_clean
from armor_tui.policy.rules.rule import DATA_CLASSES, Effect, Rule, RuleSet
from armor_tui.policy.tools import canonical, is_for_any_server

_OWN_TOOLS = ("register_intent_plan", "policy_read", "policy_update")
_UNCHECKED_TOOLS = frozenset(
    {"toolsearch", "todowrite", "listmcpresourcestool", "readmcpresourcetool"}
    | {"read", "grep", "glob", "websearch", "webfetch", *_OWN_TOOLS}
)
_OWN_SERVER = re.compile("armorcodex[_-]policy[._]")
UNSEEN_CLASSES = ("PHI", "PII")
_TOO_DEEP = object()
_KEYWORDS = re.compile("card|credit|payment|cvv|iban|swift|bank|routing")
_PAYMENT_TOOLS = re.compile("pay|transfer|charge|crypto|bank|card|stripe|billing")
_DIGIT_RUN = re.compile(r"\b\d(?:[ -]*\d){12}\d{0,6}\b", re.ASCII)


class _ExemptTools:
    """The canonical names that the plugin allows unseen. There is no end to them, so they cannot be listed."""

    def __contains__(self, tool: str) -> bool:
        return tool in _UNCHECKED_TOOLS or (tool.endswith(_OWN_TOOLS) and bool(_OWN_SERVER.search(tool)))


EXEMPT_TOOLS = _ExemptTools()


class Limits(NamedTuple):
    """How much of an input the plugin looks at. `ARMORCODEX_MAX_PARAM_` and a field's name sets it."""

    chars: int = 2000
    depth: int = 4
    keys: int = 50
    items: int = 50


_LIMIT_VARIABLES = tuple(f"ARMORCODEX_MAX_PARAM_{name.upper()}" for name in Limits._fields)
_variables: Mapping[str, str] = {}


def use_variables(variables: Mapping[str, str]) -> None:
    """Say which environment the plugin is taken to run in."""
    global _variables
    _variables = variables


@lru_cache(maxsize=4)
def _limits(*values: str | None) -> Limits:
    # Like JavaScript's parseInt, this reads the digits at the start.
    numbers = (re.match(r"\s*\+?([0-9]{1,18})", value or "") for value in values)
    return Limits(
        *(int(found[1]) if found else usual for found, usual in zip(numbers, Limits(), strict=True))
    )


def normalise(raw: Json) -> dict[str, Json] | None:
    """What the plugin keeps of a rule, if anything."""
    if not isinstance(raw, dict):
        return None
    kept: dict[str, Json] = {key: _trimmed(raw.get(key)) for key in ("id", "action", "tool")}
    if not all(kept.values()) or kept["action"] not in [effect.action for effect in Effect]:
        return None
    if _trimmed(raw.get("dataClass")) in DATA_CLASSES:
        kept["dataClass"] = _trimmed(raw["dataClass"])
    if isinstance(raw.get("params"), dict):
        kept["params"] = raw["params"]
    if isinstance(raw.get("anyParam"), str):
        kept["anyParam"] = {Operator.CONTAINS: raw["anyParam"]}
    elif is_matcher(raw.get("anyParam")):
        kept["anyParam"] = raw["anyParam"]
    return kept


def _trimmed(value: Json) -> str:
    return js.trim(value) if isinstance(value, str) else ""


def _read(raw: Json) -> Rule | None:
    kept = normalise(raw)
    return _blind_to_case(from_clean(kept, kept)) if kept else None


def _blind_to_case(rule: Rule) -> Rule:
    """The plugin runs every regex without regard to letter case."""
    conditions: list[Condition] = []
    for condition in rule.conditions:
        if isinstance(condition, HasText):
            tests = (
                test._replace(operand=test.operand.replace(KEEPS_CASE, ""))
                if test.operator is Operator.MATCHES
                else test
                for test in condition.tests
            )
            condition = condition._replace(tests=tuple(tests))
        conditions.append(condition)
    if tuple(conditions) == rule.conditions:
        return rule
    return Rule(rule.raw, rule.id, rule.effect, rule.tool, tuple(conditions))


@kept_with_it
def reading_of(rule: Rule) -> Rule | None:
    return _read(rule.raw)


@kept_with_it
def view(rules: RuleSet) -> RuleSet:
    """The rules as the plugin reads them."""
    read = map(reading_of, rules.entries) if rules.plugin_source is None else map(_read, rules.plugin_source)
    return RuleSet(tuple(filter(None, read)))


@kept_with_it
def enforced(rules: RuleSet) -> RuleSet:
    """The rules that the plugin could ever find a match for."""
    read = view(rules)
    kept = tuple(
        rule
        for rule in read.entries
        if rule.data_class not in UNSEEN_CLASSES and not rule.act and not is_for_any_server(rule.tool)
    )
    return read if len(kept) == len(read.entries) else RuleSet(kept)


@kept_with_it
def policy_hash(rules: RuleSet) -> str:
    """The plugin's hash. It is blind to the rules that the plugin drops, so it is never our only check."""
    import hashlib

    return hashlib.sha256(js.stringify(view(rules).to_json()).encode()).hexdigest()


def clip(value: Json, limits: Limits, depth: int = 0) -> Json:
    if depth > limits.depth:
        return _TOO_DEEP
    if isinstance(value, dict):
        return {key: clip(value[key], limits, depth + 1) for key in js.ordered_keys(value)[: limits.keys]}
    if isinstance(value, list):
        return [clip(item, limits, depth + 1) for item in value[: limits.items]]
    if isinstance(value, str) and len(value) > limits.chars // 2:
        units = value[: limits.chars + 1].encode("utf-16-le", "surrogatepass")
        if len(units) > 2 * limits.chars:
            return units[: 2 * limits.chars].decode("utf-16-le", "surrogatepass") + "..."
    return value


def _keys(value: Json) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _keys(item)


def classify(tool: str, call_input: Json) -> frozenset[str]:
    texts = js.strings(call_input)
    if any(_KEYWORDS.search(text.lower()) for text in (*texts, *_keys(call_input))):
        return frozenset({"PCI", "PAYMENT"})
    found = {"PAYMENT"} if _PAYMENT_TOOLS.search(tool) else set()
    if runs := [re.sub("[ -]", "", run) for text in texts for run in _DIGIT_RUN.findall(text)]:
        from stdnum import luhn

        if any(map(luhn.is_valid, runs)):
            found.add("PCI")
    return frozenset(found)


def subject_of(call: Call) -> Subject:
    limits = _limits(*map(_variables.get, _LIMIT_VARIABLES))
    seen = clip(call.input if isinstance(call.input, dict) else {}, limits)
    return Subject(canonical(call.tool), seen, Matching(lambda value: classify(canonical(call.tool), value)))


def judge(rules: RuleSet, call: Call, select: Selector = every_rule) -> Verdict:
    subject = subject_of(call)
    if subject.tool in EXEMPT_TOOLS:
        return Verdict(Effect.ALLOW, None, f"allowed: the plugin never checks {subject.tool}")
    read = view(rules)
    likely = select(read, subject.tool, js.texts(subject.input))
    # To the plugin, a `*` for the server is a plain character.
    able = [rule for rule in likely if not is_for_any_server(rule.tool)]
    rule_list = RuleList(read, able, (), read)
    rule = subject.first_match(able)
    whole = CommandRuling(rule.effect if rule else Effect.ALLOW, rule, TextMatch(rule))
    # It reads no line into commands, and knows of no acts.
    ruling = ListRuling(rule_list, Reading(call, Machine()), subject, (whole,), whole, known_acts=())
    verdict = Verdict(whole.decision, rule, outcome=Outcome.of(ruling))
    return within_plan(verdict, call) if verdict.decision is Effect.ALLOW else verdict


def misreading(rule: Rule) -> str | None:
    """What the plugin does with this rule that its author did not mean."""
    read = reading_of(rule)
    if read is None:
        return "The plugin drops this rule"
    if not rule.error and (read.reach == _blind_to_case(rule).reach or (rule.act and "params" in rule.raw)):
        return None
    if rule.act:
        return "The plugin drops its params when it rewrites the file"
    if not read.conditions:
        return f"The plugin drops its condition and applies {read.effect} to every call of {read.tool}"
    return "The plugin drops one of its conditions, or never matches it"


def explain_difference(rules: RuleSet, call: Call, ours: Verdict, theirs: Verdict) -> str:
    """Why the plugin gives another verdict than we do."""
    if rules.plugin_source is not None:
        return "it reads the file differently" if rules.plugin_source else "it finds no rules in the file"
    if ours.deciding_layer:
        return "it knows nothing of Command Policies"
    if rules.errors:
        return "it passes over what it cannot understand"
    if canonical(call.tool) in EXEMPT_TOOLS:
        return f"it never checks {canonical(call.tool)}"
    if rules.act_rules and any(each.rule and each.rule.act for each in ours.acts):
        return "it knows nothing of act rules"
    if ours.rule and is_for_any_server(ours.rule.tool):
        return "it knows no * for an MCP server"
    deciding = [
        rule
        for rule in rules.entries
        if rule is ours.rule or (theirs.rule and reading_of(rule) is theirs.rule)
    ]
    for rule in deciding:
        if misreading(rule):
            return f"it {'misreads' if reading_of(rule) else 'drops'} rule {rules.label(rule)}"
    if subject_of(call).input != call.input:
        return "it sees only the start of a long or deep input"
    if any(rule.data_class for rule in deciding):
        return "it finds data classes by keyword, and never PHI or PII"
    if any(_blind_to_case(rule) is not rule for rule in deciding) and len(ours.commands) < 2:
        return "its regexes ignore letter case"
    return "it reads a shell line as one string"


def stance(rules: RuleSet) -> str:
    """What the plugin is doing with a file that has something wrong with it."""
    if found := len(view(rules).entries):
        return f"The plugin enforces the {count(found, 'rule')} that it finds there."
    return "The plugin finds no rules there, so it allows everything."
