"""The agents that armor knows. An import tries the last first, since Codex's reader takes any text."""

from armor_tui.agents.claude import Claude
from armor_tui.agents.codex import Codex
from armor_tui.agents.copilot import Copilot
from armor_tui.agents.gemini import Gemini

AGENTS = {agent.name: agent for agent in (Codex(), Claude(), Copilot(), Gemini())}
