"""Where each agent keeps its files."""

import os
from pathlib import Path

from armor_tui.workflow.protection.guarded import AgentFiles

CODEX, CLAUDE = AGENTS = ("codex", "claude")
TITLES = {CODEX: "Codex", CLAUDE: "Claude Code"}
HOME_VARIABLES = {CODEX: "CODEX_HOME", CLAUDE: "CLAUDE_CONFIG_DIR"}


def home_of(agent: str) -> Path:
    named = os.environ.get(HOME_VARIABLES[agent])
    return Path(os.path.expanduser(named or f"~/.{agent}")).absolute()


def hooks_file(agent: str) -> Path:
    return home_of(agent) / ("hooks.json" if agent == CODEX else "settings.json")


def servers_file(agent: str) -> Path:
    """The file that lists its MCP servers."""
    if agent == CODEX:
        return home_of(agent) / "config.toml"
    return (home_of(agent) if os.environ.get(HOME_VARIABLES[agent]) else Path.home()) / ".claude.json"


def agent_files() -> AgentFiles:
    """What self-protection guards besides armor's own files."""
    return AgentFiles(
        files=(*map(hooks_file, AGENTS), *map(servers_file, AGENTS)),
        homes=tuple((HOME_VARIABLES[agent], home_of(agent)) for agent in AGENTS),
        project_settings=r"/\.codex/(hooks\.json|config\.toml)$|/\.claude/settings[\w.]*\.json$",
        project_folders=("/.codex", "/.claude"),
    )
