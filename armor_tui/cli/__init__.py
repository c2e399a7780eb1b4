"""The `armor` command. A command's code is imported only when it runs."""

import gc
import os
import sys

# More objects than a review of a long policy makes. With Python's own 700, collecting is a tenth of a command's time.
_OBJECTS_BEFORE_COLLECTING = 500_000


def _hook(name: str, flags: list[str], *, owns_the_process: bool) -> int | None:
    """None if there is no such agent."""
    if owns_the_process:
        from armor_tui.cli.direct_import import import_directly

        import_directly()
    from armor_tui.agents.dialects import DIALECTS
    from armor_tui.hook.main import main as answer_event

    if name not in DIALECTS:
        return None
    code = answer_event(DIALECTS[name], flags)
    if owns_the_process:
        # The hook has closed every file that it wrote, and has no time for Python's shutdown.
        sys.stdout.flush()
        os._exit(code)
    return code


def main(argv: list[str] | None = None) -> int:
    """With no `argv`, this is the program itself, and the hook does not return."""
    if argv is not None:
        return _run(argv, owns_the_process=False)
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    code = _run(sys.argv[1:], owns_the_process=True)
    # Or Python would go through every object again as it shuts down.
    gc.freeze()
    return code


def _run(words: list[str], *, owns_the_process: bool) -> int:
    is_hook = words[:1] == ["hook"] and words[1:] and not {"-h", "--help"} & set(words)
    if is_hook and (code := _hook(words[1], words[2:], owns_the_process=owns_the_process)) is not None:
        return code
    from armor_tui.base.errors import ArmorError
    from armor_tui.base.text import visible

    try:
        from armor_tui.cli.dispatch import run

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
