"""Named sets of rules, in the plugin's `policy-profiles.json`."""

from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.base.text import did_you_mean
from armor_tui.policy.rules.from_json import read_rules
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.storage.files import read_json, write_json
from armor_tui.storage.locking import locked
from armor_tui.storage.paths import PROFILES, Paths
from armor_tui.storage.schemas import Profiles, checked


def _read(paths: Paths) -> dict[str, Json]:
    content = read_json(paths.personal.folder / PROFILES, {})
    try:
        profiles = checked(Profiles, content).profiles
    except ArmorError as error:
        raise ArmorError(f"{paths.personal.folder / PROFILES}: {error}") from error
    return {**content, "profiles": dict(profiles)}


def read_profiles(paths: Paths) -> dict[str, RuleSet]:
    profiles = {}
    for name, body in _read(paths)["profiles"].items():
        try:
            profiles[name] = read_rules(body)
        except ArmorError as error:
            profiles[name] = RuleSet(fault=str(error))
    return profiles


def _require_known(name: str, names: list[str]) -> None:
    if name not in names:
        raise ArmorError(
            f'There is no profile "{name}".{did_you_mean(name, names) or " `armor profile list` shows them."}'
        )


def read_profile(paths: Paths, name: str) -> RuleSet:
    profiles = read_profiles(paths)
    _require_known(name, list(profiles))
    if errors := profiles[name].errors:
        raise ArmorError(f'{paths.personal.folder / PROFILES}: profile "{name}": {errors[0]}')
    return profiles[name]


def save_profile(paths: Paths, name: str, rules: RuleSet) -> None:
    with locked(paths.personal):
        content = _read(paths)
        content["profiles"][name] = content["profiles"].get(name, {}) | {"rules": rules.to_json()["rules"]}
        write_json(paths.personal.folder / PROFILES, content)


def delete_profile(paths: Paths, name: str) -> None:
    with locked(paths.personal):
        content = _read(paths)
        _require_known(name, list(content["profiles"]))
        del content["profiles"][name]
        write_json(paths.personal.folder / PROFILES, content)
