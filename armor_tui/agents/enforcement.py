"""What is really enforcing a policy. An untrusted hook counts as nothing."""

import hashlib
import json
import os
import re
import shlex
import shutil
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from armor_tui.agents.homes import AGENTS, CLAUDE, CODEX, TITLES, hooks_file, servers_file
from armor_tui.agents.hook import PRE_TOOL_USE
from armor_tui.agents.hook.request import HOOK_TIMEOUT, read_flags
from armor_tui.agents.hook_settings import Hook, hooks_in, read_settings
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.storage.decoding import decode
from armor_tui.storage.files import read_bytes
from armor_tui.storage.paths import Paths, find_paths

PLUGIN = "plugin"
_UNTRUSTED = "is installed but not trusted, so Codex skips it in silence. Trust it with /hooks in Codex"


class Status(NamedTuple):
    # An agent, for our hook in it, or PLUGIN.
    name: str
    enforces: bool
    detail: str
    is_installed: bool = True


class Enforcement(NamedTuple):
    statuses: tuple[Status, ...] = ()

    @property
    def by_hook(self) -> bool:
        return any(status.enforces and status.name != PLUGIN for status in self.statuses)

    @property
    def by_plugin(self) -> bool:
        return any(status.enforces and status.name == PLUGIN for status in self.statuses)

    @property
    def summary(self) -> str:
        return (("nothing", "plugin"), ("hook", "both"))[self.by_hook][self.by_plugin]


def codex_config() -> dict[str, Json]:
    try:
        return tomllib.loads(decode(read_bytes(servers_file(CODEX)) or b""))
    except (tomllib.TOMLDecodeError, ArmorError) as error:
        raise ArmorError(f"{servers_file(CODEX)}: {error}") from error


def _table(config: Json, *keys: str) -> dict[str, Json]:
    for key in keys:
        config = config.get(key) if isinstance(config, dict) else None
    return config if isinstance(config, dict) else {}


def trust_entry(hook: Hook) -> tuple[str, str]:
    """The key under which Codex keeps its trust in a hook, and the hash of the definition that it covers."""
    event = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", hook.event).lower()
    definition = {"event_name": event, "hooks": [{"async": False, "timeout": HOOK_TIMEOUT, **hook.handler}]}
    definition |= {key: hook.group[key] for key in ("matcher",) if key in hook.group}
    text = json.dumps(definition, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return (
        f"{hooks_file(CODEX)}:{event}:{hook.place[0]}:{hook.place[1]}",
        f"sha256:{hashlib.sha256(text.encode()).hexdigest()}",
    )


def _distrust(hook: Hook, config: dict[str, Json]) -> str | None:
    key, digest = trust_entry(hook)
    state = _table(config, "hooks", "state", key) or _table(config, "hooks", "state", os.path.realpath(key))
    if state.get("enabled") is False:
        return "is switched off. Switch it on with /hooks in Codex"
    if state.get("trusted_hash") not in (None, digest):
        return "is not trusted as it now stands, or was trusted by an older Codex. Check /hooks in Codex"
    return None if state.get("trusted_hash") else _UNTRUSTED


def _switched_off(agent: str, settings: dict[str, Json]) -> str | None:
    if agent == CLAUDE:
        return "is switched off by disableAllHooks" if settings.get("disableAllHooks") else None
    features = _table(codex_config(), "features")
    return (
        "is switched off under [features] in config.toml"
        if False in (features.get("hooks"), features.get("codex_hooks"))
        else None
    )


def _is_same(left: Paths, right: Paths) -> bool:
    return list(map(os.path.realpath, left)) == list(map(os.path.realpath, right))


def _obstacle(agent: str, hook: Hook, paths: Paths) -> str | None:
    flags = read_flags(hook.our_flags or [])
    pinned = find_paths(flags.get("--policy"), data=flags.get("--data"))
    if not _is_same(pinned, paths):
        return f"enforces another policy: {pinned.policy}"
    if not shutil.which(hook.words[0]):
        return f"runs {hook.words[0]}, which is gone. Run `armor install {agent}` again"
    if hook.group.get("matcher", "*") not in ("*", "", ".*"):
        return f"sees only some tools. Run `armor install {agent}` again"
    return _distrust(hook, codex_config()) if agent == CODEX else None


def _hook_status(agent: str, paths: Paths) -> Status:
    title = f"armor's hook for {TITLES[agent]}"
    settings = read_settings(agent)
    hook = next(
        (hook for hook in hooks_in(settings) if hook.event == PRE_TOOL_USE and hook.our_flags is not None),
        None,
    )
    if hook is None:
        return Status(
            agent, False, f"{title} is not installed. `armor install {agent}` adds it.", is_installed=False
        )
    if obstacle := _switched_off(agent, settings) or _obstacle(agent, hook, paths):
        return Status(agent, False, f"{title} {obstacle}.")
    auto_approve = "--auto-approve" in hook.words
    detail = f"{title} enforces this policy{', with --auto-approve' * auto_approve}."
    if hook.handler.get("onFailure") != "block":
        elsewhere = "" if _is_same(find_paths(), paths) else f" --policy {shlex.quote(str(paths.policy))}"
        again = f"armor install {agent}{' --auto-approve' * auto_approve}{elsewhere}"
        detail += (
            f" It is an older install: if the hook crashes or is missing, the call runs. Run `{again}` again."
        )
    return Status(agent, True, detail)


def _plugin_status(paths: Paths) -> Status:
    config, settings = codex_config(), read_settings(CODEX)
    hooks = [
        hook
        for hook in hooks_in(settings)
        if hook.our_flags is None and "armorcodex" in " ".join(hook.words).lower()
    ]
    names = [
        name
        for name in _table(config, "plugins")
        if name.lower().startswith("armorcodex")
        and _table(config, "plugins", name).get("enabled") is not False
    ]
    if not hooks and not names:
        return Status(PLUGIN, False, "The ArmorCodex plugin is not installed.", is_installed=False)
    states = (
        _table(config, "hooks", "state", key)
        for key in _table(config, "hooks", "state")
        if key.startswith(tuple(names)) and ":pre_tool_use:" in key
    )
    is_trusted = any(state.get("trusted_hash") and state.get("enabled") is not False for state in states)
    is_trusted |= any(hook.event == PRE_TOOL_USE and not _distrust(hook, config) for hook in hooks)
    obstacle = _switched_off(CODEX, settings) or (None if is_trusted else _UNTRUSTED)
    if not obstacle and os.path.realpath(find_paths().policy) != os.path.realpath(paths.policy):
        obstacle = f"enforces another policy: {find_paths().policy}"
    return Status(
        PLUGIN,
        not obstacle,
        f"The ArmorCodex plugin {obstacle or 'enforces these rules, but no Command Policies'}.",
    )


def is_plugin_installed() -> bool:
    with suppress(ArmorError):
        return _plugin_status(find_paths()).is_installed
    return False


def survey(paths: Paths) -> Enforcement:
    statuses = []
    for name in (*AGENTS, PLUGIN):
        try:
            statuses.append(_plugin_status(paths) if name == PLUGIN else _hook_status(name, paths))
        except ArmorError as error:
            statuses.append(Status(name, False, str(error)))
    return Enforcement(tuple(statuses))


def settings_files() -> list[Path]:
    """Every file that `survey` reads."""
    return [*map(hooks_file, AGENTS), servers_file(CODEX)]
