"""How much is at stake in an act, for putting the worst first. No verdict rests on this."""

from armor_tui.acts.act import SECOND_PLACES, Kind, Place

_OUTSIDE = (Place.HOME, Place.SYSTEM, Place.UNKNOWN)
# The worst first. No places stands for all that the rows above leave.
_RANKS: tuple[tuple[Kind, tuple[Place, ...]], ...] = (
    (Kind.READ, (Place.SECRETS,)),
    (Kind.SEND, (Place.SERVICE, Place.WEB, Place.UNKNOWN)),
    (Kind.ADMIN, ()),
    (Kind.DELETE, (*_OUTSIDE, *SECOND_PLACES)),
    (Kind.WRITE, (*_OUTSIDE, *SECOND_PLACES)),
    (Kind.RUN, _OUTSIDE),
    (Kind.UNKNOWN, ()),
    (Kind.INSTALL, ()),
    (Kind.USE, (Place.SECRETS,)),
    (Kind.DELETE, (Place.PROJECT,)),
    (Kind.SEND, ()),
    (Kind.FETCH, (Place.WEB, Place.UNKNOWN)),
    (Kind.READ, (Place.HOME, Place.UNKNOWN)),
    (Kind.RUN, ()),
    (Kind.WRITE, (Place.PROJECT,)),
    (Kind.FETCH, ()),
    (Kind.DELETE, ()),
    (Kind.WRITE, ()),
    (Kind.USE, ()),
    (Kind.READ, ()),
)


def danger(kind: Kind, place: Place | None, part: object = None) -> int:
    """From 0, for a harmless act. A part of a place is one that matters as little as temp."""
    place = Place.TEMP if part else place
    ranks = (
        at for at, (each, places) in enumerate(_RANKS) if each is kind and (not places or place in places)
    )
    return len(_RANKS) - next(ranks, len(_RANKS))
