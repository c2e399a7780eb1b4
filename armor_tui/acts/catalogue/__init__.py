"""What programs do, as data: a TOML file for each family. `docs/catalogue.md` has the format.

The bundled files are checked by the tests, and an entry is parsed only when its program is asked for.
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


def _filled(entry: Json, base: Json) -> Json:
    joined = {key: base[key] | entry[key] for key in ("with", "when") if key in base and key in entry}
    flags = {"flags": f"{base.get('flags', '')} {entry.get('flags', '')}".strip()}
    return {**base, "examples": {}, **entry, **joined, **flags}


def with_likes_filled(entries: dict[str, Json]) -> dict[str, Json]:
    """The entries, each filled in from the entry that its `like` names."""
    filled: dict[str, Json] = {}
    for name, entry in entries.items():
        filled[name] = _filled(entry, filled[entry["like"]] if "like" in entry else {})
    return filled


@cache
def _tables(family: str) -> dict[str, str]:
    """Each entry's own lines."""
    tables = re.split(r"(?m)^(?=\[)", family_text(family))[1:]
    return {table.partition("\n")[0].strip('["]'): table for table in tables}


@cache
def _entry(family: str, name: str) -> Json:
    import tomllib

    entry = tomllib.loads(_tables(family)[name])[name]
    return {**_filled(entry, _entry(family, entry["like"]) if "like" in entry else {}), "family": family}


@cache
def family_entries(family: str) -> dict[str, Json]:
    return {name: _entry(family, name) for name in _tables(family)}


@cache
def entries_by_program() -> dict[str, list[tuple[str, str]]]:
    """The family and the name of each."""
    found: dict[str, list[tuple[str, str]]] = {}
    for family in FAMILIES:
        for name in _tables(family):
            for program in programs_of(name):
                found.setdefault(program, []).append((family, name))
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
    return {name: _entry(family, name) for family, name in entries_by_program().get(program, ())}


def parsed() -> bytes:
    """A line for each program, for `use_parsed`."""
    lines = (
        json.dumps(program)
        + json.dumps({name: {**entry, "examples": {}} for name, entry in bundled_entries(program).items()})
        for program in entries_by_program()
    )
    return "".join(f"\n{line}" for line in lines).encode() + b"\n"


def use_parsed(lines: bytes) -> None:
    """Spares the hook the parsing of TOML, which takes longer than all else that it does."""
    _parsed[:] = [lines]


def examples_of(program: str) -> Iterator[tuple[str, str]]:
    """Those of one program's entries, which spares parsing the rest."""
    for family, name in entries_by_program().get(program, ()):
        yield from _entry(family, name)["examples"].items()


def bundled_examples() -> Iterator[tuple[str, str]]:
    """Each example's line and its acts, such as "read project, write home"."""
    for family in FAMILIES:
        for entry in family_entries(family).values():
            yield from entry["examples"].items()
