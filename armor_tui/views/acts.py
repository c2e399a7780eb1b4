"""The acts of a call, a line each."""

from armor_tui.acts.act import MADE, Kind, Place
from armor_tui.acts.location import Location
from armor_tui.base.text import shorten
from armor_tui.policy.judging.deeds import aim_in_words, short_target
from armor_tui.policy.judging.rulings import ActRuling
from armor_tui.policy.judging.verdict import Verdict
from armor_tui.policy.masking import shown_text
from armor_tui.policy.rules.act_wording import KIND_WORDS, act_in_words
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.views.calls import rule_label
from armor_tui.views.table import Cell, Row, effect_cell

_MOST_ACTS = 200
_ONE_CALL = {Kind.HARMLESS: "harmless", Kind.UNKNOWN: "unknown"}


def kind_and_place(kind: Kind, place: Place | None) -> str:
    if place is Place.UNKNOWN:
        return f"{KIND_WORDS[kind]} somewhere unknown"
    return _ONE_CALL.get(kind) or act_in_words(HasAct(kind, (place,) if place else ()))


def _in_words(judged: ActRuling, location: Location) -> str:
    act = judged.act
    if act.is_unreadable:
        why = (judged.command and judged.command.unreadable) or shown_text(act.shown_target, 100)
        return f"cannot be read: {why}" if why else "cannot be read"
    if act.kind is Kind.UNKNOWN and (MADE in act.target or act.target.startswith("$")):
        return f"unknown: `{shown_text(act.shown_target, 60)}` is only known at run time"
    if act.kind is Kind.UNKNOWN:
        return (
            f"unknown: `{shown_text(act.shown_target, 60)}` is not in the catalogue"
            if act.target
            else "unknown"
        )
    target = shown_text(short_target(act, location), 100)
    words = act_in_words(HasAct(act.kind, (act.part,))) if act.part else kind_and_place(act.kind, act.place)
    if act.is_tentative:
        words = f"perhaps {words}"
    if target:
        words += f": {target}"
    if act.on:
        words += f": {aim_in_words(act.kind, act.on)}"
    if act.flag:
        words += f" (by {shorten(act.flag, 40)})"
    return words


def _by_whole_line(verdict: Verdict, judged: ActRuling) -> str:
    """A note that the rule matched the whole line, lest it seem to match this command alone."""
    said = verdict.list_from(judged.source)
    command = said and said.ruling_on(judged.command)
    is_so = command and command.is_by_whole_line and command.rule is judged.rule
    return "  (by the whole line)" if is_so else ""


def act_rows(verdict: Verdict, location: Location) -> list[Row]:
    acts = verdict.acts
    names_commands = len({id(judged.command) for judged in acts}) > 1
    # Where there are too many to list, those that decide must still be among them.
    shown = acts if len(acts) <= _MOST_ACTS else sorted(acts, key=lambda each: -each.decision.strictness)
    rows: list[Row] = []
    for judged in shown[:_MOST_ACTS]:
        command = f" · {shown_text(judged.command.text, 18)}" if judged.command and names_commands else ""
        what = Cell(_in_words(judged, location) + command + _by_whole_line(verdict, judged))
        said = verdict.list_from(judged.source)
        label = rule_label(
            said.rule_list.shown if said else None, judged.rule, judged.decision, judged.source
        )
        rows.append([effect_cell(judged.decision), what, label])
    if len(acts) > _MOST_ACTS:
        rows.append([Cell(f"⋯ {len(acts) - _MOST_ACTS:,} more, none stricter", "muted")])
    return rows
