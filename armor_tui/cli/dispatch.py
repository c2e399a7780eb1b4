"""From the words of a command line to the code that carries them out."""

import argparse
import gc
import os
import signal

from armor_tui.cli import progress
from armor_tui.cli.arguments import LANGUAGE_WORDS, build_parser

_DOING = {
    "test": "Judging calls",
    "access": "Working out access",
    "check": "Checking",
    "diff": "Proving",
    "shared": "Reviewing",
}


def _is_language(words: list[str]) -> bool:
    skipped = 2 if words[:1] == ["--policy"] else 1 if words and words[0].startswith("--policy=") else 0
    first = " ".join(words[skipped:]).lower().split()[:1]
    return bool(first) and first[0] in LANGUAGE_WORDS


def run(words: list[str]) -> int:
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        return _dispatch(words)
    finally:
        if signal.getsignal(signal.SIGINT) is not on_interrupt:
            signal.signal(signal.SIGINT, on_interrupt)


def _parse(words: list[str]) -> argparse.Namespace:
    parser = build_parser()
    arguments, rest = parser.parse_known_args(words)
    if rest:
        problem = f"unrecognized arguments: {' '.join(rest)}"
        if getattr(arguments, "line", None):
            problem += ". A shell line goes in quotes, as in 'npm test'"
        parser.error(problem)
    return arguments


def _dispatch(words: list[str]) -> int:
    if _is_language(words):
        with progress.showing("Working"):
            from armor_tui.cli.language import run_words

            return run_words(words)
    if words[:1] == ["needs"]:
        # Its paths may stand between its flags, which argparse cannot sort in a subcommand.
        arguments, rest = build_parser().parse_known_args(words)
        if all(not word.startswith("-") for word in rest):
            return int(arguments.handler(arguments))
    arguments = _parse(words)
    if arguments.command in (None, "edit", "demo"):
        # Start-up makes no garbage worth collecting. The editor turns the collector on after its first frame.
        gc.disable()
        # Spares pydantic a search through every installed package.
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    elif arguments.command != "hook":
        with progress.showing(_DOING.get(arguments.command, "Working")):
            return int(arguments.handler(arguments))
    return int(arguments.handler(arguments))
