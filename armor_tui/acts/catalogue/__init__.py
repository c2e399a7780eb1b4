"""What programs do, as data: a TOML file for each family. `docs/catalogue.md` has the format.

The bundled files are checked by the tests, and parsed only when one of their programs is asked for.
"""

import json
import re
from collections.abc import Iterator
from functools import cache, lru_cache

from armor_tui.base.js import Json

FAMILIES = "shell files text machine git forges python javascript compiled languages tasks network containers cloud".split()
_parsed: list[bytes] = []


@cache
def family_text(family: str) -> str:
    from pkgutil import get_data

    return (get_data(__name__, f"{family}.toml") or b"").decode()


def programs_of(name: str) -> list[str]:
    return name.partition(" ")[0].split("|")


def with_likes_filled(entries: dict[str, Json]) -> dict[str, Json]:
    """Each entry with all that it takes from the one that it is like."""
    filled: dict[str, Json] = {}
    for name, entry in entries.items():
        base = filled[entry["like"]] if "like" in entry else {}
        joined = {key: base[key] | entry[key] for key in ("with", "when") if key in base and key in entry}
        flags = {"flags": f"{base.get('flags', '')} {entry.get('flags', '')}".strip()}
        filled[name] = {**base, "examples": {}, **entry, **joined, **flags}
    return filled


@cache
def family_entries(family: str) -> dict[str, Json]:
    import tomllib

    entries = with_likes_filled(tomllib.loads(family_text(family)))
    return {name: {**entry, "family": family} for name, entry in entries.items()}


@cache
def families_by_program() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for family in FAMILIES:
        names = re.findall(r'(?m)^\[(?:"([^"]+)"|([\w-]+))\]', family_text(family))
        for program in dict.fromkeys(program for name in names for program in programs_of("".join(name))):
            found.setdefault(program, []).append(family)
    return found


@lru_cache(maxsize=4096)
def bundled_entries(program: str) -> dict[str, Json]:
    if _parsed:
        start = _parsed[0].find(key := f"\n{json.dumps(program)}".encode())
        return (
            dict(json.loads(_parsed[0][start + len(key) : _parsed[0].index(b"\n", start + 1)]))
            if start >= 0
            else {}
        )
    return {
        name: entry
        for family in families_by_program().get(program, ())
        for name, entry in family_entries(family).items()
        if program in programs_of(name)
    }


def parsed() -> bytes:
    """A line for each program, for `use_parsed`."""
    lines = (
        json.dumps(program)
        + json.dumps({name: {**entry, "examples": {}} for name, entry in bundled_entries(program).items()})
        for program in families_by_program()
    )
    return "".join(f"\n{line}" for line in lines).encode() + b"\n"


def use_parsed(lines: bytes) -> None:
    """Spares the hook the parsing of TOML, which takes longer than all else that it does."""
    _parsed[:] = [lines]


def bundled_examples() -> Iterator[tuple[str, str]]:
    """Each example's line and its acts, such as "read project, write home"."""
    for family in FAMILIES:
        for entry in family_entries(family).values():
            yield from entry["examples"].items()
