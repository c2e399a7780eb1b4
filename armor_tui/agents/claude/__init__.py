"""Claude Code."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from armor_tui.agents.agent import Agent

if TYPE_CHECKING:
    from armor_tui.agents.imported import Imported
    from armor_tui.agents.log_reader import LogReader


class Claude(Agent):
    name, title, home_variable = "claude", "Claude Code", "CLAUDE_CONFIG_DIR"
    hooks_name = "settings.json"
    log_folders = ("projects",)
    user_rules, project_rules, rules_marker = "settings.json", ".claude/settings*.json", "permissions"
    project_settings = r"settings[\w.]*\.json"
    can_ask = can_skip_prompt = True

    @property
    def servers_file(self) -> Path:
        return (self.home if os.environ.get(self.home_variable) else Path.home()) / ".claude.json"

    @property
    def doctor_files(self) -> list[Path]:
        from armor_tui.agents.claude.settings import deciding_files

        return deciding_files(self.hooks_file)

    def switched_off(self) -> str | None:
        from armor_tui.agents.claude.settings import switched_off

        return switched_off(self.hooks_file)

    def read_rules(self, path: Path, text: str) -> Imported | None:
        from armor_tui.agents.claude.importer import read
        from armor_tui.storage.decoding import parse_json

        is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
        return read(parse_json(text), path.absolute()) if is_json else None

    def log_reader(self) -> type[LogReader]:
        from armor_tui.agents.claude.logs import TranscriptReader

        return TranscriptReader
