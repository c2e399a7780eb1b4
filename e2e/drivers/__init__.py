"""For each agent: how to start it, the model's side of its API, and the person's side of its prompts."""

from e2e.drivers.claude import Claude
from e2e.drivers.codex import Codex
from e2e.drivers.copilot import Copilot
from e2e.drivers.gemini import Gemini

DRIVERS = {driver.name: driver for driver in (Claude, Codex, Copilot, Gemini)}
