"""Scratch copies of the sample policies."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from armor_tui.base.errors import ArmorError
from armor_tui.storage.paths import Paths, bundled, find_paths

DEFAULT_SAMPLE = "everyday"


def sample_names() -> list[str]:
    return sorted(folder.name for folder in bundled("sample_policies").iterdir() if folder.is_dir())


@contextmanager
def scratch_sample(name: str) -> Iterator[Paths]:
    if name not in sample_names():
        raise ArmorError(f"There is no sample {name}. Use one of: {', '.join(sample_names())}.")
    with tempfile.TemporaryDirectory(prefix="armor-demo-") as folder:
        for file in (bundled("sample_policies") / name).glob("*.json*"):
            shutil.copyfile(file, Path(folder, file.name))
        yield find_paths(folder)
