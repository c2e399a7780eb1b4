"""The words for act rules, after their effect.

acts   = ( kind { ("," | "and") kind } | command ) { where | ["by"] command | "with" FLAG { "or" FLAG } | scope }
where  = ( "in" | "from" | "to" | "outside" ) place { "or" place } | ( "secrets" | "controls" ) { "or" place }
       | path { "or" place }, after "using" alone
command = "command" TEXT { "or" TEXT }
"""

import re
from collections.abc import Callable
from functools import partial

from armor_tui.acts.act import FOLDERS, KINDS_IN_PART, NETWORK, WHOLES, WITH_PATHS, Kind, Part, Place
from armor_tui.base.errors import ArmorError
from armor_tui.policy.language import scope_clauses
from armor_tui.policy.language.tokens import Cursor, tokenize
from armor_tui.policy.rules.act_wording import (
    KEYWORDS,
    KIND_WORDS,
    OBJECTS,
    PART_WORDS,
    all_but,
    is_bare_host,
    misspelt_place,
    parts_of,
    place_in_words,
    places_of,
    preposition,
)
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.quoting import quote

KINDS = {words: kind for kind, words in KIND_WORDS.items()}
_EVERYDAY = {
    **dict.fromkeys(("push", "pushes", "pushing"), 'command "git push"'),
    **dict.fromkeys(("commits", "committing"), 'command "git commit"'),
    "installs": KIND_WORDS[Kind.INSTALL],
}
_COMMAND = ("command", "commands")
_JOINING = (",", "and", "or", "in", "from", "to", "outside", "with", "by", "the", "because")
_BY_COMMAND = ("by command", "with command", *_COMMAND)


def sees_acts(cursor: Cursor) -> bool:
    """Whether an act rule comes next. `command` alone, or before a condition, names a tool instead."""
    _respell(cursor)
    if cursor.sees(KINDS):
        return True
    if not (cursor.sees(["command"]) or cursor.is_at(_COMMAND)):
        return False
    after = cursor.tokens[cursor.at + 1 : cursor.at + 2]
    return any(token.quoted or token.text.lower() not in (*KEYWORDS, ",") for token in after)


def _respell(cursor: Cursor) -> None:
    """Put the language's words in the place of everyday ones, which would otherwise be taken for a tool's name."""
    word = cursor.next.text.lower() if cursor.next and not cursor.next.quoted else ""
    if word in ("anything", "everything") and scope_clauses.sees_a_scope(
        Cursor(cursor.tokens[cursor.at + 1 :], cursor.moment)
    ):
        cursor.tokens[cursor.at : cursor.at + 1] = tokenize(KIND_WORDS[None])
    elif word in _EVERYDAY:
        cursor.tokens[cursor.at : cursor.at + 1] = tokenize(_EVERYDAY[word])


def read_acts(cursor: Cursor) -> list[HasAct]:
    """One for each kind that is named."""
    kinds = _kinds(cursor)
    act, is_here = HasAct(None), False
    while True:
        if not act.on and scope_clauses.sees_aims(cursor):
            cursor.at += 1
            act = act._replace(on=scope_clauses.read_aims(cursor))
        elif not act.projects and scope_clauses.takes_here(cursor):
            act, is_here = act._replace(projects=scope_clauses.this_project(cursor)), True
        elif not act.projects and (projects := scope_clauses.read_projects(cursor)):
            act = act._replace(projects=projects)
        elif not act.until and (until := scope_clauses.read_until(cursor)):
            act = act._replace(until=until)
        elif not act.commands and (cursor.takes(_BY_COMMAND[0]) or cursor.takes_unoffered(*_BY_COMMAND)):
            act = act._replace(commands=read_commands(cursor))
        elif not act.flags and cursor.takes("with"):
            act = act._replace(flags=read_flags(cursor))
        elif not act.places and (places := _where(cursor, kinds, by_git=_is_git_remote(act))):
            act = act._replace(places=places)
        else:
            return [
                in_this_project(each) if is_here else each
                for each in (act._replace(kind=kind) for kind in kinds)
            ]


def in_this_project(act: HasAct) -> HasAct:
    """For a kind with paths and no other place, the words also mean inside it."""
    return act._replace(places=(Place.PROJECT.value,)) if act.kind in WITH_PATHS and not act.places else act


def _is_git_remote(act: HasAct) -> bool:
    return any(re.match(r"git (push|pull|fetch)\b", command) for command in act.commands)


def _kinds(cursor: Cursor) -> list[Kind | None]:
    kinds: list[Kind | None] = []
    end = cursor.at
    while words := cursor.take({words: words for words in KINDS}):
        kinds.append(KINDS[words])
        end = cursor.at
        if not cursor.takes(", and", ",", "and", "or"):
            break
    cursor.at = end
    return list(dict.fromkeys(kinds)) or [None]


def _where(cursor: Cursor, kinds: list[Kind | None], *, by_git: bool) -> tuple[str, ...]:
    kind, start = kinds[-1], cursor.at
    if places_of(kind):
        cursor.sees([preposition(kind), "outside", *(name for name in OBJECTS if name in places_of(kind))])
    if kinds == [Kind.USE] and _sees_a_path(cursor):
        return read_places(cursor, kind)
    if not (cursor.takes_unoffered("in", "from", "to") or cursor.is_at(("outside", *OBJECTS))):
        return ()
    # `migrations` would be a folder to one kind and a host to another.
    if len({places_of(each)[:1] for each in kinds}) > 1:
        named = " and ".join(KIND_WORDS[each] for each in kinds)
        raise ArmorError(f"{named.capitalize()} have no places in common. Write a clause for each.")
    if not places_of(kind):
        raise ArmorError(
            f'"{KIND_WORDS[kind]}" has no place, so "{cursor.tokens[start].text}" cannot follow it. '
            "Narrow it by command instead."
        )
    word = cursor.tokens[start].text.lower()
    places = read_places(
        cursor, kind, takes_hosts=kind is None and word in ("to", "from"), by_git=by_git and word != "in"
    )
    for each in kinds:
        _require_parts_of(each, places)
    return places


def _sees_a_path(cursor: Cursor) -> bool:
    if (token := cursor.next) is None:
        return False
    return token.quoted or not (
        cursor.is_at([*KEYWORDS, ",", ";", "don't"]) or re.match("--[a-z-]+=", token.text)
    )


def _require_parts_of(kind: Kind | None, places: tuple[str, ...]) -> None:
    for part in Part:
        if part in places and part not in parts_of(kind):
            fitting = " and ".join(KIND_WORDS[each] for each in KINDS_IN_PART[part])
            raise ArmorError(
                f'"{PART_WORDS[part]}" is a place for {fitting}, not for {KIND_WORDS[kind]}. '
                f"Use {place_in_words(WHOLES[part])} or a path."
            )


def read_places(
    cursor: Cursor, kind: Kind | None, *, takes_hosts: bool = False, by_git: bool = False
) -> tuple[str, ...]:
    """With `takes_hosts` a bare word is read as a host, and with `by_git` a word with a slash too."""
    is_outside = cursor.takes_unoffered("outside of", "outside")
    places = _any_of(cursor, partial(_place, kind=kind, takes_hosts=takes_hosts, by_git=by_git))
    _require_parts_of(kind, places)
    if not is_outside:
        return places
    if not (set(places) <= set(FOLDERS) or set(places) <= set(NETWORK)):
        raise ArmorError(
            f'"outside" takes {", ".join(FOLDERS)}, or {", ".join(NETWORK)}. '
            "To spare a path, put a rule for it above this one."
        )
    return all_but(places)


def read_commands(cursor: Cursor) -> tuple[str, ...]:
    commands = _any_of(cursor, partial(_text, wanted='a command, such as rm or "git push"'))
    if slip := next(
        filter(None, (re.fullmatch(r"git push to (?:branch )?(\S+)", text) for text in commands)), None
    ):
        raise ArmorError(f'No command reads so. Did you mean: command "git push" to branch {quote(slip[1])}')
    return commands


def read_flags(cursor: Cursor) -> tuple[str, ...]:
    return _any_of(cursor, partial(_text, wanted="a flag, such as --force or -f", pattern=r"(?s)-.*"))


def _any_of(cursor: Cursor, read_one: Callable[[Cursor], str]) -> tuple[str, ...]:
    items = [read_one(cursor)]
    while cursor.takes(", or", "or") or scope_clauses.takes_listing_comma(cursor):
        items.append(read_one(cursor))
    return tuple(dict.fromkeys(items))


def _text(cursor: Cursor, wanted: str, pattern: str = r"(?s).*\S.*") -> str:
    cursor.split_commas()
    if cursor.is_at(_JOINING):
        raise cursor.failure(wanted)
    return cursor.value(wanted, pattern)


def _place(cursor: Cursor, kind: Kind | None, *, takes_hosts: bool, by_git: bool) -> str:
    cursor.split_commas()
    cursor.sees(map(place_in_words, (*places_of(kind), *parts_of(kind))))
    for part, words in PART_WORDS.items():
        bare = words.removeprefix("the ")
        if cursor.takes_unoffered(f"the {bare}", bare):
            return str(part)
    for place in Place:
        if cursor.takes_unoffered(f"the {place}", place):
            return place.value
    if cursor.is_at(["the"]) and cursor.tokens[cursor.at + 1 :]:
        cursor.at += 1
        raise cursor.failure("the name of a place")
    is_network = Place.WEB in places_of(kind) and kind is not None
    if (token := cursor.next) and not token.quoted and misspelt_place(token.text) in places_of(kind):
        folder = "" if is_network else f" (a folder of that name is {token.text}/)"
        raise cursor.failure(f"a place{folder}")
    if (is_network or kind is None) and cursor.tokens[cursor.at + 1 :] and cursor.takes_unoffered("host"):
        return _text(cursor, "a host")
    text = _text(cursor, "a place or a host" if is_network else "a place or a path")
    is_a_host = is_network or by_git or (takes_hosts and not re.search("[/~*]", text))
    if is_a_host and is_bare_host(text):
        named = quote(text)
        folder = ", and a folder: in " + named if kind is None else ""
        raise ArmorError(
            f"{named} is no host: did you mean branch {named}? A host is typed: host {named}{folder}."
        )
    return text
