"""Reading a command, correcting a near miss, and completing a started one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import takewhile

from armor_tui.base.errors import ArmorError
from armor_tui.base.text import nearest
from armor_tui.policy.language.act_clauses import KINDS
from armor_tui.policy.language.command_forms import COMMAND_FORMS
from armor_tui.policy.language.commands import Form, TypedCommand
from armor_tui.policy.language.rule_forms import RULE_FORMS, SENTENCES
from armor_tui.policy.language.scope_clauses import sees_a_scope
from armor_tui.policy.language.tokens import Cursor, NotUnderstood, Token, from_arguments, spell, tokenize
from armor_tui.policy.rules.act_wording import KEYWORDS, OBJECTS
from armor_tui.policy.rules.moment import NO_MOMENT, Moment
from armor_tui.policy.tools import PROGRAMS

FORMS = (*RULE_FORMS, *COMMAND_FORMS)
# For a reading that only shows whether the words can be understood.
_ANY_MOMENT = Moment("~/project", "2000-01-01T00:00:00Z")
_MOST_CORRECTIONS = _MOST_FORMS = 3
_VERBS = {"edit": "writing", "editing": "writing", "remove": "deleting", "webfetch": "fetching"}


def _forms(older: bool) -> dict[str, Form]:
    """Both sets are always understood; where they share their words, `older` picks the meaning."""
    first, second = (SENTENCES, FORMS) if older else (FORMS, SENTENCES)
    return {form.keywords: form for form in first} | {form.keywords: form for form in (*second, *first)}


def _read(cursor: Cursor, older: bool) -> TypedCommand:
    cursor.takes("armor")
    cursor.offered.clear()
    form = cursor.need(_forms(older), "a command such as policy add, policy list or yes")
    cursor.usage = form.usage
    cursor.offered = {at: words for at, words in cursor.offered.items() if at >= cursor.at}
    action = form.read(cursor)
    cursor.end()
    return TypedCommand(action, spell(cursor.tokens), at_once=older and form in SENTENCES)


def _tokens_of(text: str) -> list[Token]:
    return tokenize(re.sub(r"(?i)^(\s*policy\s+new)\s*:", r"\1: ", text))


def parse(text: str, moment: Moment = NO_MOMENT, *, older: bool = False) -> TypedCommand:
    """With `older`, a sentence such as `Policy new: …` is marked to be applied at once."""
    return _parse(_tokens_of(text), moment, older)


def parse_arguments(
    arguments: Sequence[str], moment: Moment = NO_MOMENT, *, older: bool = False
) -> TypedCommand:
    """Words from a shell. The last may hold the rest of the command, or all of it, in one piece."""
    if len(arguments) == 1:
        return parse(arguments[0], moment, older=older)
    tokens = from_arguments(arguments)
    try:
        return _parse(tokens, moment, older)
    except ArmorError as error:
        stopped_at = error.__cause__.found if isinstance(error.__cause__, NotUnderstood) else None
        if tokens and stopped_at is tokens[-1] and tokens[-1].quoted and len(tokens) <= 3:
            return _parse([*tokens[:-1], *tokenize(tokens[-1].text)], moment, older)
        raise


def _parse(tokens: Sequence[Token], moment: Moment, older: bool) -> TypedCommand:
    cursor = Cursor(tokens, moment)
    try:
        return _read(cursor, older)
    except NotUnderstood as error:
        cause, cure = str(error), f"The form is: {cursor.usage}"
        if not cursor.usage:
            words = [token.text[:60] for token in cursor.tokens[: error.at + 1]]
            words = words[1:] if words and words[0].lower() == "armor" else words
            cause = f'There is no command "{" ".join(words)}".' if words else "Expected a command."
            cure = f"{_nearest_forms(words, older)}`armor policy help` lists the commands."
        if corrected := _corrected(cursor.tokens, error, older, _MOST_CORRECTIONS):
            cure = f"Did you mean: {corrected}"
        raise ArmorError(f"{cause} Nothing was changed. {cure}") from error


def _nearest_forms(words: list[str], older: bool) -> str:
    """Of the forms that begin with all but the last word, those whose next word is most like it."""
    *known, wrong = [word.lower() for word in words] or [""]
    forms: dict[str, Form] = {}
    for form in _forms(older).values():
        keywords = form.keywords.split()
        if keywords[:-1] == known:
            forms.setdefault(keywords[-1], form)
    near = get_close_matches(wrong, forms, _MOST_FORMS, cutoff=0 if known else 0.6)
    return f"Nearest: {'; '.join(forms[word].usage for word in near)}. " if near else ""


def _guesses(tokens: list[Token], error: NotUnderstood) -> Iterator[list[Token]]:
    before, rest = tokens[: error.at], tokens[error.at :]
    if not rest:
        return
    yield from _act_guesses(before, rest, error.choices)
    words = list(takewhile(lambda token: token.text.lower() not in (*KEYWORDS, ","), rest))
    if (
        "bash" in error.choices
        and rest[0].text in PROGRAMS
        and sees_a_scope(Cursor(rest[len(words) :], _ANY_MOMENT))
    ):
        # Only a rule about a command can have the rest.
        yield [
            *before,
            Token("command"),
            Token(" ".join(token.text for token in words), quoted=True),
            *rest[len(words) :],
        ]
    if rest[0].text not in PROGRAMS and (
        word := nearest(rest[0].text, [choice.removeprefix("the ").split()[0] for choice in error.choices])
    ):
        yield [*before, Token(word), *rest[1:]]
    is_prose = rest[0].text.lower() in "or but except not unless if in".split() or any(
        token.text == "to" for token in rest[1:]
    )
    if "containing" in error.choices and not is_prose:
        yield [*before, Token("containing"), Token(" ".join(token.text for token in rest), quoted=True)]
    if "bash" in error.choices and (rest[0].quoted or rest[0].text in PROGRAMS):
        yield [*before, Token("bash"), *rest]
    if error.at <= 1:
        yield from ([Token("policy"), *filler, *tokens[error.at :]] for filler in ([], [Token("add")]))


def _act_guesses(before: list[Token], rest: list[Token], choices: Sequence[str]) -> Iterator[list[Token]]:
    if not before:
        return
    *start, last = before
    said = [token.text.lower() for token in before if not token.quoted]
    if rest[0].text.lower() in ("in", "from", "to", "outside", *OBJECTS) and "containing" in choices:
        # `deny write in src`: the name of a tool, where that of an act was meant.
        verb = _VERBS.get(last.text.lower()) or nearest(last.text, list(KINDS))
        yield from ([[*start, *tokenize(verb), *rest]] if verb else [])
    if said[-1:] == ["and"] and {*said} & {"in", "from", "to", "outside", "command", "with", *OBJECTS}:
        yield [*start, Token("or"), *rest]
    elif "or" in choices and "command" in said and "with" not in said:
        words = list(takewhile(lambda token: token.text.lower() not in (*KEYWORDS, ","), rest))
        if rest[0].text.startswith("-"):
            yield [*before, Token("with"), *rest]
        elif words:
            words = list(takewhile(lambda token: not token.text.startswith("-"), words))
            joined = Token(" ".join(token.text for token in (last, *words)), quoted=True)
            yield [*start, joined, *rest[len(words) :]]
    elif "outside" in choices and not nearest(rest[0].text, list(choices)):
        yield [*before, Token(next(word for word in choices if word in ("in", "from", "to"))), *rest]


def _corrected(tokens: list[Token], error: NotUnderstood, older: bool, tries: int) -> str | None:
    for guess in _guesses(tokens, error) if tries else ():
        cursor = Cursor(guess, _ANY_MOMENT)
        try:
            return _read(cursor, older).text
        except NotUnderstood as later:
            got_further = later.at > error.at or len(cursor.tokens) < len(tokens)
            if got_further and (found := _corrected(cursor.tokens, later, older, tries - 1)):
                return found
        except ArmorError:
            continue
    return None


def completions(text: str) -> list[str]:
    """The words that could finish the last word of `text`, or follow it if it ends in a space."""
    head, _, started = text.rpartition(" ")
    with suppress(ArmorError):
        cursor = Cursor(_tokens_of(head), _ANY_MOMENT)
        with suppress(ArmorError):
            _read(cursor, older=False)
        offered = cursor.offered.get(len(cursor.tokens), [])
        words = [choice if cursor.usage else choice.split()[0] for choice in offered]
        if started:
            words = [
                word if word.startswith(started.lower()) else word.removeprefix("the ") for word in words
            ]
        return [word for word in dict.fromkeys(words) if word.startswith(started.lower()) and word[0] != ","]
    return []
