"""A verdict's reason, in one sentence. The hook waits for it, so each kind of rule imports only its own wording."""

from armor_tui.acts.act import Act, Kind, Place
from armor_tui.acts.danger import danger
from armor_tui.base.text import shorten, visible
from armor_tui.policy.judging.deeds import aim_in_words
from armor_tui.policy.judging.rulings import CommandRuling, ListRuling, Outcome, RuleList
from armor_tui.policy.masking import shown_command, shown_text, without_words_hidden_in
from armor_tui.policy.rules.rule import MAX_NOTE, Effect, Rule

PAST = {Effect.ALLOW: "allowed", Effect.HOLD: "held", Effect.DENY: "denied"}
_PREPOSITIONS = {Kind.FETCH: "from", Kind.SEND: "to"}
_WHERE: dict[Place | None, str] = {
    Place.PROJECT: " in the project",
    Place.TEMP: " in temp",
    Place.HOME: " outside the project",
    Place.SYSTEM: " outside the project",
    Place.SECRETS: " secrets",
    Place.CONTROLS: " files that run code",
    Place.WEB: " on the web",
    Place.UNKNOWN: " at a place that is not known",
}
# A tidied rule can list a hundred commands and flags, which would bury the act that it met.
_LONGEST_ACT = 120
_STALLED = " (a regex ran out of time, which counts as a match for a deny or hold and as none for an allow)"


def by_the_rules(outcome: Outcome, *, is_auto_approved: bool = False) -> str:
    ruling, rule = outcome.deciding_list, outcome.rule
    command = outcome.deciding_command.command
    of_file = f" of {ruling.source}" if ruling.source else ""
    if command and outcome.deciding_command.is_doubted:
        why = command.unreadable or "what it runs is not certain"
        named = _named(ruling, outcome.deciding_command)
        return f"held: {named} cannot be read ({why}), so it might slip past a rule{of_file}"
    if outcome.decision is Effect.HOLD and rule is None:
        return f"held: the call cannot be read, so it might slip past a rule{of_file}"
    reason = _by_rule(ruling.rule_list, rule, outcome.decision) if rule else "allowed: no rule matches"
    if rule is None or outcome.decision is Effect.ALLOW:
        approved = "; auto-approved by Command Policies" if is_auto_approved else ""
        return reason + approved + _stalled(ruling)
    if command and command.text != ruling.reading.call.line:
        reason += f", at {_named(ruling, outcome.deciding_command)}"
    # Where a text rule with a condition decides, it is the text that matters.
    if outcome.deciding_act and (rule.act or not rule.conditions):
        reason += (
            f" ({without_words_hidden_in(ruling.reading.call.line, act_in_words(outcome.deciding_act))})"
        )
    reason += _stalled(ruling)
    if rule.note and ruling.rule_list.is_trusted:
        reason += f'; note: "{visible(shorten(rule.note, MAX_NOTE))}"'
    return reason


def why_asked(outcome: Outcome) -> str:
    """Such as "no rule allows sending"."""
    ruling, rule = outcome.deciding_list, outcome.rule
    if rule is None or ruling.source or ruling.subject.matching.stalled:
        return by_the_rules(outcome).removeprefix("held: ")
    note = f' ("{visible(shorten(rule.note, MAX_NOTE))}")' if rule.note else ""
    number = ruling.rule_list.shown.positions[rule]
    if rule.effect is Effect.DENY:
        return f"it might be what rule #{number} denies: {_sentence(rule)}{note}"
    if rule is not ruling.rule_list.shown.default_rule:
        return f"rule #{number} asks about {_sentence(rule)}{note}"
    act = outcome.deciding_act or max(
        (each.act for each in outcome.acts), key=lambda each: danger(each.kind, each.place)
    )
    if act.kind is Kind.UNKNOWN:
        flag = f" with {shown_text(act.flag, 30)}" if act.flag.startswith("-") else ""
        return f"armor does not know what it does{flag}{note}"
    from armor_tui.policy.rules.act_wording import KIND_WORDS

    return f"no rule allows {KIND_WORDS[act.kind]}{_WHERE.get(act.place, '')}{note}"


def by_a_layer(name: str, ruling: ListRuling) -> str:
    why = within_a_layer(ruling, takes_part=True)
    return f"{PAST[ruling.decision]} by Command Policy {name}: {why}{_stalled(ruling)}"


def within_a_layer(ruling: ListRuling, *, takes_part: bool) -> str:
    deciding = ruling.deciding
    if ruling.decision is Effect.ALLOW:
        patterns = dict.fromkeys(each.rule.id for each in ruling.commands if each.rule)
        return f"allowed by {', '.join(patterns)}" if takes_part else "blocks nothing here"
    if deciding.command is None:
        return "the call has no command"
    if deciding.decision is Effect.DENY and deciding.rule:
        return f"{deciding.rule.id} blocks {_named(ruling, deciding)}"
    if deciding.command.unreadable:
        return f"{_named(ruling, deciding)} cannot be read: {deciding.command.unreadable}"
    return f"no allow pattern matches {_named(ruling, deciding)}"


def act_in_words(act: Act) -> str:
    if act.on:
        return aim_in_words(act.kind, act.on)
    words = str(act.kind)
    if act.place:
        words += f" {_PREPOSITIONS.get(act.kind, 'in')} {act.place}"
    if act.target:
        words += f": {shown_text(act.shown_target, 120)}"
    return words


def _stalled(ruling: ListRuling) -> str:
    return _STALLED if ruling.subject.matching.stalled else ""


def _by_rule(rule_list: RuleList, rule: Rule, decision: Effect) -> str:
    rules, past = rule_list.shown, PAST[decision]
    if rule_list.source:
        said = f"{past} by rule #{rules.positions[rule]} of {rule_list.source}"
        # Until a person has read the file, none of its words may reach the agent.
        return (
            f"{said}: {_sentence(rule)}" if rule_list.is_trusted else f"{said}, which is not trusted as it is"
        )
    if rule is rules.default_rule:
        return f"{past} by the default, rule {rules.label(rule)}"
    return f"{past} by rule {rules.label(rule)}: {_sentence(rule)}"


def _sentence(rule: Rule) -> str:
    if rule.act:
        from armor_tui.policy.rules import act_wording

        return shorten(act_wording.act_in_words(rule.act), _LONGEST_ACT)
    if not rule.texts:
        from armor_tui.policy.rules.wording import headline

        return headline(rule)
    from armor_tui.policy.phrases import sentence

    return sentence(rule)


def _named(ruling: ListRuling, command: CommandRuling) -> str:
    if command.is_by_whole_line or command.command is None:
        return "the whole line"
    return f"`{shown_command(command.command.text, ruling.reading.call.line or '', 120)}`"
