"""The fields of the rule form that say where an act is, and by which command."""

from itertools import groupby

from textual.containers import Vertical

from armor_tui.acts.act import KINDS_ON, Kind, Place
from armor_tui.base.errors import ArmorError
from armor_tui.policy.language.act_clauses import read_places
from armor_tui.policy.language.scope_clauses import read_aims
from armor_tui.policy.language.tokens import Cursor, NotUnderstood, Token, tokenize
from armor_tui.policy.rules.act_wording import (
    PART_WORDS,
    aims_in_words,
    any_of,
    parts_of,
    places_of,
    preposition,
    where_in_words,
)
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.rule import Effect
from armor_tui.ui.dialogs.form import Incomplete, between, field
from armor_tui.ui.dialogs.scope_fields import ScopeFields
from armor_tui.ui.widgets.inputs import LineInput

_BETWEEN = (Token("or"), Token(","))


class ActFields(Vertical):
    def __init__(self, act: HasAct | None) -> None:
        act = act or HasAct(None)
        self.places = LineInput(where_in_words(act).removeprefix(f"{preposition(act.kind)} "), "anywhere")
        self.commands = LineInput(any_of(act.commands), "any")
        self.flags = LineInput(any_of(act.flags), "any")
        self.aims = LineInput(aims_in_words(act).partition(" ")[2], "any branch, cluster or account")
        self.scope = ScopeFields(act)
        self._where, self._on = field("Where", self.places), field("On", self.aims)
        by_command = field("Command", self.commands, between("with flag"), self.flags)
        super().__init__(self._where, by_command, self._on, self.scope, classes="field")

    def fit_to(self, kind: Kind | None, effect: Effect) -> None:
        self._where.display = bool(places_of(kind))
        self._on.display = bool(self.aims.text) or any(kind in (None, *kinds) for kinds in KINDS_ON.values())
        self.scope.fit_to(effect)

    def read(self, kind: Kind | None) -> HasAct:
        places = _places(self.places.text, kind) if places_of(kind) else ()
        flags = (token.text for token in _tokens(self.flags.text) if token not in _BETWEEN)
        # Here a command of several words needs no quotes.
        groups = groupby(_tokens(self.commands.text), key=_BETWEEN.__contains__)
        commands = (" ".join(token.text for token in words) for is_between, words in groups if not is_between)
        return self.scope.applied_to(
            HasAct(kind, places, tuple(commands), tuple(flags), _aims(self.aims.text))
        )

    def advice(self, kind: Kind | None) -> str | None:
        if self.places.has_focus:
            names = [place for place in places_of(kind) if kind or place in places_of(Kind.WRITE)]
            own = "*.github.com" if Place.WEB in names else "*.lock, outside project"
            parts = [PART_WORDS[part].removeprefix("the ") for part in parts_of(kind) if kind]
            return ", ".join([*(name for name in names if name is not Place.UNKNOWN), *parts, own])
        if self.commands.has_focus:
            return "A program and its first words, such as: git push or gh pr merge"
        if self.aims.has_focus:
            return "branch feat/*, the default branch, cluster dev, cluster or account *prod*"
        return "Any of these flags, such as: --force -f" if self.flags.has_focus else self.scope.advice()


def _aims(text: str) -> tuple[str, ...]:
    cursor = Cursor(tokenize(text))
    if not cursor.next:
        return ()
    cursor.takes_unoffered("on", "to")
    try:
        aims = read_aims(cursor)
        cursor.end()
    except NotUnderstood as error:
        raise (ArmorError if error.found else Incomplete)(f"On: {error}") from error
    return aims


def _tokens(text: str) -> list[Token]:
    cursor = Cursor(tokenize(text))
    while cursor.next:
        cursor.split_commas()
        cursor.at += 1
    return cursor.tokens


def _places(text: str, kind: Kind | None) -> tuple[str, ...]:
    cursor = Cursor(tokenize(text))
    if not cursor.next:
        return ()
    cursor.takes_unoffered("in", "from", "to")
    try:
        places = read_places(cursor, kind)
    except NotUnderstood as error:
        raise (ArmorError if error.found else Incomplete)(f"Where: {error}") from error
    if cursor.next:
        raise ArmorError(f'Where: put "or" before {cursor.next}, or quotes around a path with a space.')
    return places
