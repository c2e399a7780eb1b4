"""Where each agent keeps its files."""

import os
from pathlib import Path

CODEX, CLAUDE = AGENTS = ("codex", "claude")
TITLES = {CODEX: "Codex", CLAUDE: "Claude Code"}


def home_of(agent: str) -> Path:
    named = os.environ.get("CODEX_HOME" if agent == CODEX else "CLAUDE_CONFIG_DIR")
    return Path(os.path.expanduser(named or f"~/.{agent}")).absolute()


def hooks_file(agent: str) -> Path:
    return home_of(agent) / ("hooks.json" if agent == CODEX else "settings.json")


def servers_file(agent: str) -> Path:
    """The file that lists its MCP servers."""
    if agent == CODEX:
        return home_of(agent) / "config.toml"
    return (home_of(agent) if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"
