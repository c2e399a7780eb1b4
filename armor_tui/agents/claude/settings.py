"""The settings with which Claude Code, started in the current folder, would not run the user's hooks."""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from armor_tui.agents.layers import DISABLE, project_folders, read_layer, switched_off_by
from armor_tui.base.js import Json
from armor_tui.base.text import shorten
from armor_tui.storage.paths import short_path

MANAGED = Path("/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code")
_SWITCH, _TEXT, _NUMBER, _COUNT = "true or false", "a text", "a number", "a whole number from 1"
_OBJECT, _LIST, _TEXTS = "an object", "a list", "a list of texts"
_MODE = "one of default, manual, acceptEdits, plan, auto, dontAsk and bypassPermissions"
_FITS: dict[str, Callable[[Json], bool]] = {
    _SWITCH: lambda value: isinstance(value, bool),
    _TEXT: lambda value: isinstance(value, str),
    _NUMBER: lambda value: type(value) in (int, float),
    _COUNT: lambda value: type(value) in (int, float) and value >= 1 and value % 1 == 0,
    _OBJECT: lambda value: isinstance(value, dict),
    _LIST: lambda value: isinstance(value, list),
    _TEXTS: lambda value: isinstance(value, list) and all(isinstance(item, str) for item in value),
    _MODE: lambda value: value in _MODE.replace(" and", ",").removeprefix("one of ").split(", "),
}
# The settings for which one wrong value makes Claude Code skip the whole file.
STRICT = {
    _SWITCH: """
        alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled disableAllHooks enableAllProjectMcpServers
        fastMode includeCoAuthoredBy includeGitInstructions prefersReducedMotion promptSuggestionEnabled
        respectGitignore showThinkingSummaries showTurnDuration skipDangerousModePermissionPrompt
        skipWebFetchPreflight spinnerTipsEnabled syntaxHighlightingDisabled terminalProgressBarEnabled verbose
        voiceEnabled sandbox.enabled sandbox.autoAllowBashIfSandboxed sandbox.allowUnsandboxedCommands
        sandbox.network.allowLocalBinding""",
    _TEXT: """
        agent apiKeyHelper autoMemoryDirectory autoUpdatesChannel awsAuthRefresh awsCredentialExport
        defaultShell editorMode effortLevel forceLoginMethod language minimumVersion model otelHeadersHelper outputStyle
        plansDirectory theme attribution.commit attribution.pr statusLine.command fileSuggestion.command
        permissions.disableBypassPermissionsMode""",
    _NUMBER: "feedbackSurveyRate statusLine.padding",
    _COUNT: "cleanupPeriodDays",
    _OBJECT: """
        attribution enabledPlugins env extraKnownMarketplaces fileSuggestion modelOverrides permissions sandbox
        spinnerVerbs statusLine worktree sandbox.network sandbox.filesystem""",
    _LIST: "permissions.allow permissions.ask permissions.deny",
    _TEXTS: """
        availableModels claudeMdExcludes companyAnnouncements disabledMcpjsonServers enabledMcpjsonServers
        permissions.additionalDirectories sandbox.excludedCommands sandbox.network.allowedDomains""",
    _MODE: "permissions.defaultMode",
}


def _managed_files() -> list[Path]:
    """A later one wins."""
    return [MANAGED / "managed-settings.json", *sorted(MANAGED.glob("managed-settings.d/*.json"))]


def _project_files(folder: Path) -> list[Path]:
    return [folder / ".claude" / name for name in ("settings.json", "settings.local.json")]


def deciding_files(user: Path) -> list[Path]:
    in_project = (file for folder in project_folders() for file in _project_files(folder))
    return list(dict.fromkeys([user, *in_project, *_managed_files()]))


def _wrong_values(settings: dict[str, Json]) -> Iterator[str]:
    for kind, names in STRICT.items():
        for name in names.split():
            *above, key = name.split(".")
            holder: Json = settings
            for part in above:
                holder = holder.get(part) if isinstance(holder, dict) else None
            if isinstance(holder, dict) and key in holder and not _FITS[kind](holder[key]):
                # A text that belongs in an object, such as `env`, may be a secret.
                shown = "" if kind == _OBJECT else f", not {shorten(json.dumps(holder[key]), 30)}"
                yield f"{name} must be {kind}{shown}"


def _setter(files: list[Path], switch: str) -> Path | None:
    """The file that leaves a switch on. One that Claude Code would skip cannot turn it off again."""
    for path in reversed(files):
        settings = read_layer(path)
        if settings.get(switch) is True:
            return path
        if settings.get(switch) is False and not any(_wrong_values(settings)):
            break
    return None


def switched_off(user: Path) -> str | None:
    if wrong := next(_wrong_values(read_layer(user)), None):
        return f"is skipped with all of {short_path(user)}, where {wrong}. Correct it"
    managed = _managed_files()
    if path := _setter(managed, "allowManagedHooksOnly"):
        return switched_off_by("allowManagedHooksOnly", path)
    # The session may begin in any of these, and each has its own settings.
    for folder in project_folders():
        if path := _setter([user, *_project_files(folder), *managed], DISABLE):
            return switched_off_by(DISABLE, path)
    return None
