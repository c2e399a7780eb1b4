"""The reading of a push, held to `git push --dry-run` between made-up repositories on this disk."""

import os
import random
import subprocess

from tests.looking.judging import verdict_on

_BRANCHES = ["main", "dev", "feat/a", "feat/b", "v2"]
_SOURCES = [
    *_BRANCHES,
    "HEAD",
    "@",
    "v1",
    "heads/dev",
    "refs/heads/feat/a",
    "tags/v1",
    "alias",
    "HEAD~0",
    "origin/main",
]
_TARGETS = [*_BRANCHES, "new", "heads/main", "refs/heads/dev", "refs/tags/v9", "refs/for/main", "HEAD"]
_WHOLE = [":", "+:", "refs/heads/*:refs/heads/*", "refs/heads/feat/*:refs/heads/x/*", "tag v1"]
_FLAGS = ["--all", "--mirror", "--tags", "--follow-tags", "-f", "-u", "-d", "--prune", "--repo=other"]
_SETTINGS = {
    "push.default": ["simple", "current", "upstream", "tracking", "matching", "nothing"],
    "push.autoSetupRemote": ["true"],
    "remote.pushDefault": ["other"],
    "remote.origin.mirror": ["true", "false", "false"],
    "remote.origin.push": [
        "HEAD",
        "HEAD:main",
        "+refs/heads/dev:refs/heads/main",
        "refs/heads/feat/*:refs/heads/r/*",
    ],
    "remote.other.push": ["refs/heads/main:refs/heads/live", "dev"],
    "branch.feat/a.pushRemote": ["other"],
    **{f"branch.{name}.remote": ["origin", "origin", "other"] for name in _BRANCHES},
    **{f"branch.{name}.merge": ["refs/heads/main", f"refs/heads/{name}"] for name in _BRANCHES},
}
_MADE_UP = """
git config --global user.name Dev; git config --global user.email dev@example.test
git init -q --bare -b main origin.git; git init -q --bare -b main other.git; git init -q -b main app; cd app
git remote add origin ../origin.git; git remote add other ../other.git
git commit -q --allow-empty -m one; git push -q origin main main:dev main:feat/a; git push -q other main
git commit -q --allow-empty -m two; git tag -am one v1; git tag v2
for name in dev feat/a feat/b v2; do git branch $name; done; git symbolic-ref refs/heads/alias refs/heads/main
"""


def _refspec(draw):
    source, target = draw.choice(_SOURCES), draw.choice(_TARGETS)
    return draw.choice(
        [source] * 4 + [f"{source}:{target}"] * 2 + [f"+{source}", f":{target}", draw.choice(_WHOLE)]
    )


def test_a_branch_that_git_would_update_is_among_ours(home):
    variables = {"HOME": str(home), "PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["bash", "-ec", _MADE_UP], cwd=home, env=variables, check=True)
    config = home / "app/.git/config"
    plain, draw = config.read_text(), random.Random(int(os.environ.get("PUSH_SEED", "1")))
    exact = 0
    for _ in range(rounds := int(os.environ.get("PUSH_ROUNDS", "400"))):
        chosen = {
            key: draw.choice(values)
            for key, values in _SETTINGS.items()
            if draw.random() < (0.7 if key[0] == "b" else 0.3)
        }
        sections = (
            (*key.rpartition(".")[0].partition(".")[::2], key.rpartition(".")[2], value)
            for key, value in chosen.items()
        )
        config.write_text(
            plain
            + "".join(
                f'[{kind} "{name}"]\n{key} = {value}\n'.replace(' ""', "")
                for kind, name, key, value in sections
            )
        )
        (home / "app/.git/HEAD").write_text(f"ref: refs/heads/{draw.choice(_BRANCHES)}\n")
        operands = [
            draw.choice(["origin", "origin", "other"]),
            *(_refspec(draw) for _ in range(draw.choice([0, 1, 1, 2]))),
        ]
        words = " ".join(
            draw.sample(_FLAGS, draw.choice([0, 0, 0, 1])) + operands * (draw.random() < 0.8)
        ).split()
        ours = [each.act for each in verdict_on("git push " + " ".join(f"'{word}'" for word in words)).acts]
        names = {act.on.name for act in ours if act.on}
        command = ["git", "push", "--dry-run", "--porcelain", *words]
        printed = subprocess.run(
            command, cwd=home / "app", env=variables, capture_output=True, text=True
        ).stdout
        refs = [line.split("\t")[1].rpartition(":")[2] for line in printed.splitlines() if "\t" in line]
        branches = {ref.removeprefix("refs/heads/") for ref in refs if ref.startswith("refs/heads/")}
        assert branches <= names or "" in names, (words, chosen)
        exact += bool(branches) and branches == names
    # Calling everything unknown would pass too.
    assert exact > rounds // 4
