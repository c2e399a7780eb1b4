"""The files that armor looks at, as an editor on Windows saves them."""

import json
import subprocess

import pytest

from tests.support import armor, typed_rules, write_rules

UPSTREAM = '[remote "origin"]\n\turl = https://example.com/a\n[branch "feat"]\n\tremote = origin\n\tmerge = refs/heads/main\n'
FILES = {
    "package.json": (
        '{\n "scripts": {"reset": "prisma migrate reset"}\n}\n',
        "npm run reset",
        "does",
        "send",
    ),
    "Makefile": ("reset:\n\tkubectl delete ns shop\n", "make reset", "does", "send"),
    "../.kube/config": (
        "current-context: prod-eu\nkind: Config\n",
        "kubectl get pods",
        "on",
        "cluster:prod-eu",
    ),
    ".git/config": (f"[push]\n\tdefault = upstream\n{UPSTREAM}", "git push", "on", "branch:main"),
    ".gitignore": ("dist/\n.env\n", "rm -rf dist", "part", "@disposable"),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("name", FILES)
def test_windows_line_ends_and_a_byte_order_mark_change_nothing(home, paths, monkeypatch, name, encoding):
    text, line, key, expected = FILES[name]
    write_rules(paths, *(each.raw for each in typed_rules("policy template coding").entries))
    subprocess.run(["git", "init", "-q", "-b", "feat", home / "app"], check=True)
    monkeypatch.chdir(home / "app")
    for folder in (home / ".kube", home / "app/dist"):
        folder.mkdir()
    (home / "app" / name).write_text(text, encoding=encoding, newline="\r\n")
    assert expected in [act[key] for act in json.loads(armor("test", "--json", line).stdout)["acts"]]
