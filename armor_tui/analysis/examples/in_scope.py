"""Calls that are on a branch, cluster or account, in a project, or at a time."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from armor_tui.acts.act import Kind, Sort
from armor_tui.acts.location import location_of
from armor_tui.acts.machine import Machine
from armor_tui.policy.call import Call
from armor_tui.policy.rules.conditions import DEFAULT_BRANCH, HasAct
from armor_tui.policy.rules.rule import Rule
from armor_tui.policy.rules.scopes import is_in_force

_LINES: dict[Sort, dict[Kind, tuple[str, ...]]] = {
    Sort.BRANCH: {
        Kind.SEND: ("git push origin {}", "git push https://example.com/r.git {}"),
        Kind.WRITE: ("git switch {} && git commit -m wip", "git rebase v1 {}"),
        Kind.DELETE: ("git branch -D {}",),
    },
    Sort.CLUSTER: {
        Kind.SEND: ("kubectl --context {} delete pod web",),
        Kind.FETCH: (
            "kubectl --context {} get pods",
            "kubectl --context {} diff -f https://example.com/a.yml",
        ),
        Kind.ADMIN: ("kubectl --context {} port-forward web 80",),
        Kind.READ: ("kubectl --context {} get secret db",),
        Kind.UNKNOWN: ("kubectl --context {} plugin run",),
    },
    Sort.ACCOUNT: {
        Kind.SEND: ("aws --profile {} s3 rm s3://data/a.csv",),
        Kind.FETCH: ("aws --profile {} s3 ls",),
        Kind.READ: ("aws --profile {} secretsmanager get-secret-value --secret-id db",),
        Kind.UNKNOWN: ("aws --profile {} myservice run",),
    },
}
_FLAGS = {
    "kubectl": "--context",
    "helm": "--kube-context",
    "aws": "--profile",
    "gcloud": "--project",
    "az": "--subscription",
}
_MOST_TIMES = 3


def _name_like(text: str) -> str:
    """A name that this text under `on` covers."""
    pattern = "main" if text == DEFAULT_BRANCH else text.partition(":")[2]
    return (pattern.replace("/*", "/topic") if "/*" in pattern else pattern).replace("*", "") or "topic"


def lines_on(
    texts: Iterable[str], kinds: Iterable[Kind], starts: Sequence[str] = (), word: str = ""
) -> Iterator[str]:
    """`texts` stand under `on`. `starts` are commands with their flags. `word` stands in for each name."""
    kinds = list(kinds)
    for text in texts:
        name = word or shlex.quote(_name_like(text))
        for start in starts:
            if start.startswith("git push"):
                yield f"{start} origin {name}"
            elif start.startswith("git "):
                yield f"git switch {name} && {start}"
            elif flag := _FLAGS.get(start.split()[0]):
                yield f"{start} {flag} {name}"
        usual = _LINES[Sort(text.partition(":")[0])]
        yield from (line.format(name) for kind in usual if kind in kinds for line in usual[kind])


def in_its_project(call: Call, acts: Iterable[HasAct], machine: Machine) -> Call:
    """The call, made in a project that these rules are for."""
    for act in acts:
        if act.projects and not is_in_force(act._replace(until=""), location_of(machine), is_allow=True):
            folder = act.projects[0].replace("**", "*").replace("*", "project")
            return call._replace(scope=call.scope._replace(cwd=folder, root=folder))
    return call


def on_occasions(
    call: Call, pair: Iterable[Rule], scoped: Sequence[HasAct], machine: Machine
) -> Iterator[Call]:
    """Where the pair's rules are in force, and then where or when the other `scoped` ones are not."""
    yield (placed := in_its_project(call, (rule.act for rule in pair if rule.act), machine))
    if placed is call and any(act.projects for act in scoped):
        yield call._replace(scope=call.scope._replace(cwd="~/another-project"))
    yield from (
        placed._replace(at=until) for until in sorted({act.until for act in scoped} - {""})[-_MOST_TIMES:]
    )
