"""An act rule in words. `language/act_clauses.py` reads them back."""

import re
from collections.abc import Iterable, Sequence

from armor_tui.acts.act import FOLDERS, KINDS_IN_PART, NETWORK, PLACES, Kind, Part, Place, Sort
from armor_tui.policy.rules.conditions import DEFAULT_BRANCH, PLACE_NAMES, HasAct
from armor_tui.policy.rules.quoting import in_quotes, quote

# None stands for every kind.
KIND_WORDS: dict[Kind | None, str] = {
    Kind.READ: "reading",
    Kind.USE: "using",
    Kind.WRITE: "writing",
    Kind.DELETE: "deleting",
    Kind.RUN: "running",
    Kind.FETCH: "fetching",
    Kind.SEND: "sending",
    Kind.INSTALL: "installing",
    Kind.ADMIN: "administering",
    Kind.HARMLESS: "harmless calls",
    Kind.UNKNOWN: "unknown calls",
    None: "any act",
}
PART_WORDS: dict[str, str] = {
    Part.DISPOSABLE: "disposable files",
    Part.DEPENDENCY_CACHES: "dependency caches",
    Part.AGENT_FILES: "the agent's own files",
}
# These follow a kind with no word between: `reading secrets`.
OBJECTS = (Place.SECRETS, Place.CONTROLS)
# As a path, a host or a command, these are shown in quotes.
KEYWORDS = frozenset(
    "allow and any anywhere ask because block but by command commands containing deny disallow do ending equal "
    "except for forbid from hold in is matching on or outside permit require require_approval starting "
    "the to touching until access at here where with".split()
) | {words.split()[0] for words in KIND_WORDS.values()} - {Place.UNKNOWN.value}
_PLACE_NAMES = frozenset(place.value for place in Place)


def places_of(kind: Kind | None) -> tuple[Place, ...]:
    return tuple(Place) if kind is None else PLACES.get(kind, ())


def parts_of(kind: Kind | None) -> tuple[Part, ...]:
    return tuple(part for part, kinds in KINDS_IN_PART.items() if kind is None or kind in kinds)


def is_direct_object(act: HasAct) -> bool:
    """Whether its places follow the kind with no word between: `reading secrets`, `using .env`."""
    first = act.places[0]
    return act.kind is not None and (first in OBJECTS or (act.kind is Kind.USE and first not in PLACE_NAMES))


def preposition(kind: Kind | None) -> str:
    return "from" if kind is Kind.FETCH else "to" if kind is Kind.SEND else "in"


def misspelt_place(word: str) -> Place | None:
    """The place whose name this is, but for the order of its letters or one that is left out."""
    word = word.lower()
    for place in Place:
        shortened = (place[:at] + place[at + 1 :] for at in range(len(place)) if len(place) > 5)
        if word != place and (sorted(word) == sorted(place) or word in shortened):
            return place
    return None


def all_but(places: Sequence[str]) -> tuple[str, ...]:
    """What lies outside these folders, or these parts of the network."""
    family = FOLDERS if places[0] in FOLDERS else NETWORK
    return tuple(place.value for place in (*family, Place.UNKNOWN) if place not in places)


def _item(text: str) -> str:
    is_misread = text.lower() in KEYWORDS or re.match("--[a-z-]+=", text)
    return in_quotes(text) if is_misread else quote(text)


def place_in_words(place: str) -> str:
    if place in PART_WORDS:
        return PART_WORDS[place]
    if place in _PLACE_NAMES:
        return f"the {place}" if place in (Place.PROJECT, Place.WEB) else place
    return in_quotes(place) if place.lower() in _PLACE_NAMES or misspelt_place(place) else _item(place)


def any_place(places: Iterable[str]) -> str:
    return " or ".join(map(place_in_words, places))


def any_of(texts: Iterable[str]) -> str:
    return " or ".join(map(_item, texts))


def is_bare_host(text: str) -> bool:
    """A name with no dot, which is more often meant as a branch."""
    return text not in PLACE_NAMES and text.lower() != "localhost" and not re.search(r"[.:]", text)


def aims_in_words(act: HasAct, joint: str = " or ") -> str:
    """Such as `to branch main or master`, or `on cluster or account "*prod*"`."""
    names: dict[str, list[str]] = {}
    for text in act.on:
        if text != DEFAULT_BRANCH:
            sort, _, name = text.partition(":")
            names.setdefault(sort, []).append(in_quotes(name) if name in (*Sort, "host") else _item(name))
    sorts: dict[str, list[str]] = {}
    for sort, own in names.items():
        sorts.setdefault(joint.join(own), []).append(sort)
    parts = ["the default branch"] if DEFAULT_BRANCH in act.on else []
    parts += (f"{' or '.join(each)} {own}" for own, each in sorts.items())
    is_a_push = act.kind is Kind.SEND or act.commands == ("git push",)
    word = "to" if is_a_push and names.keys() <= {Sort.BRANCH} else "on"
    return f"{word} {' or '.join(parts)}" if parts else ""


def where_in_words(act: HasAct) -> str:
    if not act.places:
        return ""
    inside = [place for place in FOLDERS if place not in act.places]
    if Place.PROJECT in inside and len(inside) <= 2 and all_but(inside) == tuple(act.places):
        return f"outside {any_place(inside)}"
    is_remote = act.kind in (Kind.FETCH, Kind.SEND)
    places = " or ".join(
        f"host {_item(place)}" if is_remote and is_bare_host(place) else place_in_words(place)
        for place in act.places
    )
    return places if is_direct_object(act) else f"{preposition(act.kind)} {places}"


def act_in_words(act: HasAct) -> str:
    command = f"command {any_of(act.commands)}" if act.commands else ""
    flags = f"with {any_of(act.flags)}" if act.flags else ""
    if act.kind is None and command:
        parts = [command, flags, where_in_words(act)]
    else:
        parts = [KIND_WORDS[act.kind], where_in_words(act), command and f"by {command}", flags]
    parts.append(aims_in_words(act))
    parts.append(f"for project {any_of(act.projects)}" if act.projects else "")
    parts.append(f"until {act.until}" if act.until else "")
    return " ".join(filter(None, parts))
