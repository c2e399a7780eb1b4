"""A sift finds what a whole walk does, whatever has changed since the last one."""

import os

import pytest

from armor_tui.acts.disk import INSTALLED
from armor_tui.storage import looking, sifting

TEXTS = (".env", "/id_")


@pytest.fixture
def project(home, monkeypatch):
    monkeypatch.setattr(sifting, "_SETTLED_NS", 0)
    monkeypatch.setattr(sifting, "_kind_of", lambda *_: "ext4")
    for at in range(60):
        (folder := home / "app" / f"part{at}").mkdir(parents=True)
        (folder / "main.py").touch()
    (home / "app/node_modules/lib").mkdir(parents=True)
    (home / "app/part1/.ENV").touch()
    return home / "app"


def sifted(paths, project):
    walk = sifting.sift(paths, str(project), INSTALLED, TEXTS)
    whole = looking.walk(str(project), INSTALLED)
    assert sorted(walk.paths) == sorted(p for p in whole.paths if any(text in p.lower() for text in TEXTS))
    assert (walk.folders, walk.links, walk.skipped) == (whole.folders, whole.links, whole.skipped)
    return sorted(os.path.relpath(path, project) for path in walk.paths)


def listed_by(paths, project, monkeypatch):
    listed, entries_of = [], looking.entries_of
    monkeypatch.setattr(looking, "entries_of", lambda folder: listed.append(folder) or entries_of(folder))
    sifting.sift(paths, str(project), INSTALLED, TEXTS)
    return listed


def test_only_changed_folders_are_listed_again(paths, project, monkeypatch):
    sifted(paths, project)
    (project / "part2/new.py").touch()
    assert listed_by(paths, project, monkeypatch) == [str(project / "part2")]


def test_every_change_is_seen_though_its_time_is_set_back(paths, project):
    assert sifted(paths, project) == ["part1/.ENV"]
    before = os.stat(project / "part2")
    (project / "part2/main.py").rename(project / "part2/id_rsa")
    os.utime(project / "part2", ns=(before.st_atime_ns, before.st_mtime_ns))
    (project / "part3").rename(project / "gone")
    (project / "part1").rename(project / "part3")
    (project / "part4/link").symlink_to("/etc")
    assert sifted(paths, project) == ["part2/id_rsa", "part3/.ENV"]


@pytest.mark.parametrize(("name", "value"), [("_SETTLED_NS", 10**12), ("_kind_of", lambda *_: "nfs")])
def test_a_fresh_or_shared_folder_is_always_listed(paths, project, monkeypatch, name, value):
    monkeypatch.setattr(sifting, name, value)
    sifted(paths, project)
    assert len(listed_by(paths, project, monkeypatch)) == 61


def test_a_damaged_record_is_not_used(paths, project):
    sifted(paths, project)
    (file,) = (paths.private / "sifted").iterdir()
    file.write_bytes(file.read_bytes().replace(b".ENV", b".xyz"))
    assert sifted(paths, project) == ["part1/.ENV"]
