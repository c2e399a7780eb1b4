"""What a call does, in a person's words."""

from armor_tui.acts.act import Aim, Kind, Sort
from armor_tui.base.text import shorten, visible

_ON_A_SERVICE = {
    Kind.FETCH: "reads from",
    Kind.READ: "reads secrets of",
    Kind.SEND: "changes",
    Kind.ADMIN: "administers",
}


def aim_in_words(kind: Kind, aim: Aim) -> str:
    """Such as "pushes to origin/main"."""
    name = visible(shorten(aim.name, 80))
    named = f"{aim.sort} {name}" if name else f"an unknown {aim.sort}"
    if aim.sort is not Sort.BRANCH:
        return f"{_ON_A_SERVICE.get(kind, 'works on')} {named}"
    if kind is not Kind.SEND:
        return f"{'discards work on' if kind is Kind.DELETE else 'moves'} {named}"
    return f"pushes to {aim.remote}/{name}" if aim.remote and name else f"pushes to {named}"
