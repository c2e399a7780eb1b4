"""Where Gemini CLI keeps its files, and how our command line ends there."""

import os
from pathlib import Path

HOME_VARIABLE = "GEMINI_CLI_HOME"
# Gemini CLI runs the call after status 1, which is Python's for a crash, and after any failure without a message.
BLOCK_ON_FAILURE = " || { echo 'armor: denied, because its hook failed. Run: armor doctor' >&2; exit 2; }"


def home_folder() -> Path:
    """The variable names the folder above."""
    return Path(os.environ.get(HOME_VARIABLE) or Path.home(), ".gemini").absolute()
