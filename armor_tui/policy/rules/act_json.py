"""The JSON of an act rule: `@` and a kind as its tool, and lists as its params."""

import re

from armor_tui.acts.act import KINDS_ON, NETWORK, PLACES, Kind, Place, Sort
from armor_tui.base import js
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.base.text import did_you_mean
from armor_tui.policy.rules.act_wording import KIND_WORDS, parts_of, places_of
from armor_tui.policy.rules.conditions import DEFAULT_BRANCH, PLACE_NAMES, HasAct

_LIST_KEYS = ("in", "command", "with", "on", "projects")
ACT_KEYS = (*_LIST_KEYS, "until")
_KINDS: dict[str, Kind | None] = {**{f"@{kind}": kind for kind in Kind}, "@*": None}
_EXAMPLES = {
    "in": "project",
    "command": "git push",
    "with": "--force",
    "on": "branch:main",
    "projects": "~/app",
}


def is_host(text: str) -> bool:
    return bool(re.fullmatch(r"(\*\.)?[\w-]+(\.[\w-]+)*\.?|[0-9a-fA-F]*(:[0-9a-fA-F.]*){2,}", text))


def act_condition(tool: str, params: dict[str, Json]) -> HasAct:
    """It checks nothing, since the plugin's reading of any rule comes here too."""
    lists = (params.get(key) or [] for key in _LIST_KEYS)
    places, commands, flags, on, projects = (
        tuple(map(js.to_text, each if isinstance(each, list) else [each])) for each in lists
    )
    until = js.to_text(params.get("until") or "")
    return HasAct(_KINDS.get(tool), places, commands, flags, on, projects, until)


def act_params(condition: HasAct) -> dict[str, Json]:
    lists = {key: list(texts) for key, texts in zip(_LIST_KEYS, condition.lists, strict=True) if texts}
    return lists | {"until": condition.until} if condition.until else dict(lists)


def checked_params(tool: str, params: dict[str, Json], *, is_allow: bool) -> dict[str, Json]:
    """The params with every value a list, and the time in its one form."""
    if tool not in _KINDS:
        cure = did_you_mean(tool, list(_KINDS)) or f" Use one of {', '.join(_KINDS)}."
        raise ArmorError(f"{tool} is no kind of act.{cure}")
    checked = {key: _texts(key, value) for key, value in params.items() if key != "until"}
    for text in checked.get("in", ()):
        _check_place(_KINDS[tool], text)
    for text in checked.get("with", ()):
        if not re.fullmatch(r"--?[^\s=-][^\s=]*", text):
            raise ArmorError(f'params.with: "{text}" is no flag. Write one such as --force, without a value.')
    for text in checked.get("on", ()):
        _check_aim(_KINDS[tool], text)
    for text in checked.get("projects", ()):
        if not text.startswith(("/", "~/")):
            raise ArmorError(f'params.projects: "{text}" is no full path. Start it with ~/ or /.')
    if "until" not in params:
        return dict(checked)
    if not is_allow:
        raise ArmorError(
            "only an allow can expire: a deny or hold that ran out would loosen the policy unseen."
        )
    return {**checked, "until": _time(params["until"])}


def _check_aim(kind: Kind | None, text: str) -> None:
    sort, _, name = text.partition(":")
    if sort not in tuple(Sort) or not name or (name[0] == "@" and text != DEFAULT_BRANCH):
        raise ArmorError(
            f'params.on: "{text}" is no target. Write branch:NAME, {DEFAULT_BRANCH}, cluster:NAME or account:NAME.'
        )
    if sort == Sort.BRANCH and (prefixed := re.fullmatch(r"(?:origin|refs/heads)/(.+)", name)):
        raise ArmorError(
            f'a branch is named without its remote or "refs/heads": did you mean branch {prefixed[1]}?'
        )
    if kind and kind not in KINDS_ON[Sort(sort)]:
        fitting = " or ".join(KIND_WORDS[each] for each in KINDS_ON[Sort(sort)][:3])
        raise ArmorError(f"{KIND_WORDS[kind]} is never on a {sort}. Use {fitting}, or any act.")


def _time(value: Json) -> str:
    from datetime import UTC, datetime

    try:
        moment = datetime.fromisoformat(value.strip() if isinstance(value, str) else "")
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError) as error:
        raise ArmorError('params.until must be a time in UTC, such as "2030-01-31T18:00:00Z".') from error
    return moment.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def _texts(key: str, value: Json) -> list[str]:
    if key not in ACT_KEYS:
        cure = did_you_mean(key, ACT_KEYS) or " Use in, command, with, on, projects or until."
        raise ArmorError(f'"{key}" is no key of an act rule\'s params.{cure}')
    texts = [value] if isinstance(value, str) else value
    if not (
        isinstance(texts, list) and texts and all(isinstance(each, str) and each.strip() for each in texts)
    ):
        raise ArmorError(f'params.{key} must list one or more texts, such as ["{_EXAMPLES[key]}"].')
    return [each.strip() for each in texts]


def _check_place(kind: Kind | None, text: str) -> None:
    if kind and kind not in PLACES:
        raise ArmorError(f'params.in: an act of the kind {kind} has no place. Remove "in".')
    fitting = (*places_of(kind), *parts_of(kind))
    is_remote = kind is not None and NETWORK[0] in fitting
    if text in PLACE_NAMES or text.lower() in tuple(Place):
        if text in fitting:
            return
        folder = "" if is_remote else f", or {text}/ for a folder of that name"
        raise ArmorError(
            f'params.in: "{text}" is no place for @{kind or "*"}. Use {", ".join(fitting)}{folder}.'
        )
    if text.startswith("!"):
        raise ArmorError(
            f'params.in: "{text}" cannot take a path out. Put a rule for that path above this one.'
        )
    if "://" in text or (is_remote and not is_host(text)):
        cure = "Write a host alone, such as docs.python.org or *.github.com."
        raise ArmorError(f'params.in: "{text}" is no host. {cure}')
    if re.match(r"~[^/]|\$\{?HOME\b", text) and "/" in text:
        raise ArmorError(f'params.in: "{text}" is not expanded. Start the path with ~/ or /.')
