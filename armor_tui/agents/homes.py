"""Where each agent keeps its files."""

import os
from pathlib import Path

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
