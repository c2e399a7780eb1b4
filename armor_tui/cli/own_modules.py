"""A short cut to our own modules. The hook imports a hundred, and Python's search for them is slow."""

import os
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader


def find_spec(name: str, folders: Sequence[str] | None, _target: object = None) -> ModuleSpec | None:
    """This module is the finder. What is no plain source file is left to Python's own."""
    if not (folders and name.startswith("armor_tui.")):
        return None
    stem = f"{folders[0]}/{name.rpartition('.')[2]}"
    for file, inside in ((f"{stem}.py", None), (f"{stem}/__init__.py", [stem])):
        if os.access(file, os.R_OK):
            spec = ModuleSpec(name, SourceFileLoader(name, file), origin=file)
            spec.submodule_search_locations, spec.has_location = inside, True
            return spec
    return None
