"""The `armor` command. A command's code is imported only when it runs."""

import os
import sys

from armor_tui.agents import hook
from armor_tui.agents.registry import AGENTS
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import visible


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if words[:1] == ["hook"] and words[1:] and words[1] in AGENTS and not {"-h", "--help"} & set(words):
        return hook.main(AGENTS[words[1]], words[2:])
    try:
        from armor_tui.cli.arguments import run

        code = run(words)
        sys.stdout.flush()
    except ArmorError as error:
        print(f"armor: {visible(str(error))}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Otherwise Python reports the closed pipe once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if os.environ.get("ARMOR_DEBUG"):
            raise
        print(f"armor: unexpected {visible(repr(error))}. Set ARMOR_DEBUG=1 to see where.", file=sys.stderr)
        return 2
    return code
