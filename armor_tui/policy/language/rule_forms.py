"""The commands about rules, profiles and MCP servers, and the older sentences."""

from collections.abc import Sequence
from functools import partial

from armor_tui.base.errors import ArmorError
from armor_tui.policy.language.clauses import AT_THE_TOP, DEFAULT_ID, EFFECTS, read_clauses, tool_or_act_hint
from armor_tui.policy.language.commands import Attached, Caveat, Edit, Form, Request, request
from armor_tui.policy.language.templates import TEMPLATES
from armor_tui.policy.language.tokens import Cursor
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.from_json import read_rule
from armor_tui.policy.rules.guards import GUARDS
from armor_tui.policy.rules.mcp_servers import set_trust
from armor_tui.policy.rules.rule import Effect, Rule, RuleSet

_ID = "a rule's id"


def _add_in_turn(rules: RuleSet, new: Sequence[Rule]) -> RuleSet:
    """Add each rule at the top, so the first written gets the first id and the last ends up on top."""
    top = [rule for rule in new if rule.id != DEFAULT_ID]
    added = editing.insert(rules, top).entries
    rules = rules.with_entries((*reversed(added[: len(top)]), *added[len(top) :]))
    defaults = [rule for rule in new if rule.id == DEFAULT_ID]
    return editing.set_default(rules, defaults[-1].effect, defaults[-1].note) if defaults else rules


def _add(cursor: Cursor) -> Edit:
    new = read_clauses(cursor)
    hints = (tool_or_act_hint(rule.tool) for rule in new if not rule.conditions)
    attached = Attached(tuple(Caveat("warning", hint) for hint in hints if hint))
    return Edit(partial(_add_in_turn, new=new), attached=attached, is_to_settle=not cursor.takes(AT_THE_TOP))


def _remove(cursor: Cursor) -> Edit:
    rule_id = cursor.value(_ID)
    return Edit(lambda rules: editing.replace(rules, editing.index_of(rules, rule_id)))


def _move(cursor: Cursor) -> Edit:
    rule_id = cursor.value(_ID)
    cursor.takes("to position", "to")
    position = int(cursor.value("a position, from 1", "[0-9]{1,9}"))

    def apply(rules: RuleSet) -> RuleSet:
        index = editing.index_of(rules, rule_id)
        if not 1 <= position <= len(rules.entries):
            raise ArmorError(f"There is no position {position}. Use 1 to {len(rules.entries)}.")
        return editing.move(rules, index, position - 1)

    return Edit(apply)


def _update(cursor: Cursor) -> Edit:
    rule_id = cursor.value(_ID).removesuffix(":")
    cursor.takes(":")
    first, *more = read_clauses(cursor)

    def apply(rules: RuleSet) -> RuleSet:
        index = editing.index_of(rules, rule_id)
        old = rules.entries[index]
        kept = read_rule(first.raw | {"id": old.id} | ({} if old.error else editing.unknown_keys(old)))
        kept = editing.with_note(kept, first.note or kept.note)
        return editing.insert(editing.replace(rules, index, kept), more[::-1], index)

    return Edit(apply)


def _acceptance(verb: str, cursor: Cursor) -> Request:
    return Request(verb, cursor.value(_ID), {"check": [cursor.value("a check's name, such as wide-allow")]})


def _reset(_cursor: Cursor) -> Edit:
    return Edit(lambda rules: rules.with_entries(()))


def _default(cursor: Cursor) -> Edit:
    return Edit(partial(editing.set_default, effect=cursor.need(EFFECTS, "allow, deny or hold")))


def _template(cursor: Cursor) -> Edit:
    return Edit(cursor.need(TEMPLATES).applied_to)


def _guard(cursor: Cursor) -> Edit:
    return Edit(partial(editing.add_guard, name=cursor.need({name: name for name in GUARDS})))


def _import(cursor: Cursor) -> Request:
    before = cursor.takes("--tidy")
    file = cursor.value("FILE")
    return Request("policy import", file, {"--tidy": []} if before or cursor.takes("--tidy") else {})


def _trust(effect: Effect, cursor: Cursor) -> Edit:
    server = cursor.value("an MCP server's name", r"[\w-]+(__\*)?").removeprefix("mcp__").removesuffix("__*")
    return Edit(partial(set_trust, server=server, effect=effect))


RULE_FORMS = (
    Form("policy add", "EFFECT ACT [in PLACE] | EFFECT TOOL [CONDITION]…, …", "add rules", _add),
    Form("policy remove", "ID", "remove a rule", _remove),
    Form("policy move", "ID POSITION", "move a rule; positions start at 1", _move),
    Form(
        "policy accept",
        "ID CHECK",
        "accept a finding until its rule changes",
        partial(_acceptance, "policy accept"),
    ),
    Form("policy unaccept", "ID CHECK", "take that back", partial(_acceptance, "policy unaccept")),
    Form("policy default", "allow|deny|hold", "set what happens when no rule matches", _default),
    Form("policy reset", "", "remove every rule", _reset),
    Form("policy clear", "", "the same as policy reset", _reset),
    Form("policy template", "|".join(TEMPLATES), "replace the rules by a template", _template),
    Form("policy guard", "|".join(GUARDS), "add ready-made rules", _guard),
    Form(
        "policy import",
        "FILE [--tidy]",
        "add a policy file's rules, Claude Code's permissions or Codex's .rules",
        _import,
    ),
    request("policy tidy", "", "merge rules, turn allows into act rules, and drop what is not needed"),
    request("policy restore", "VERSION", "go back to a version from the history"),
    request("policy list", "", "show the rules"),
    request("policy show", "", "the same as policy list", "policy list"),
    request("policy view", "", "show the policy as JSON"),
    request("policy export", "", "print the rules as a file that policy import takes"),
    request("policy pending", "[--all]", "show what is waiting to be confirmed"),
    request("policy history", "", "show past versions"),
    request("policy confirm", "[ID]", "the same as yes", "yes"),
    request("policy cancel", "[ID]", "the same as no", "no"),
    request("policy help", "", "show these commands", "help"),
    request("yes", "[ID]", "apply the proposal (a person only)"),
    request("no", "[ID]", "discard the proposal"),
    request("profile list", "", "show the saved profiles"),
    request("profile save", "NAME", "save the active rules as a profile"),
    request("profile switch", "NAME", "replace the rules by a profile"),
    request("profile delete", "NAME", "delete a profile"),
    request("mcp list", "", "show how far each MCP server is trusted"),
    Form(
        "mcp approve",
        "SERVER",
        "allow a server's tools, below every other rule",
        partial(_trust, Effect.ALLOW),
    ),
    Form("mcp hold", "SERVER", "hold a server's tools", partial(_trust, Effect.HOLD)),
    Form("mcp deny", "SERVER", "deny a server's tools", partial(_trust, Effect.DENY)),
)

SENTENCES = (
    request("policy list", "", "show the rules"),
    request("policy get", "ID", "show one rule"),
    Form("policy new:", "EFFECT TOOL [CONDITION]…", "add rules", _add),
    Form("policy update", "ID: EFFECT TOOL [CONDITION]…", "rewrite a rule in its place", _update),
    Form("policy delete", "ID", "remove a rule", _remove),
    Form("policy prioritize", "ID POSITION", "move a rule", _move),
    Form("policy reset", "", "remove every rule", _reset),
    request("policy help", "", "show these commands", "help"),
)
