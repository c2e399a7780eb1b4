"""What ctrl+c may cut short, and what it says about a change that was made already."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from armor_tui.cli import progress
from armor_tui.storage.paths import Paths
from armor_tui.storage.policies.formats import FORMATS, locate
from armor_tui.storage.watching import Stamp, stamp


def finish_first() -> None:
    """Call before writing files that belong together. From here on it takes a second ctrl+c to stop."""
    if callable(signal.getsignal(signal.SIGINT)):
        signal.signal(signal.SIGINT, lambda *_: signal.signal(signal.SIGINT, signal.default_int_handler))


def _stamps(paths: Paths) -> tuple[list[Stamp], list[Stamp]]:
    places = [locate(paths, policy_format) for policy_format in FORMATS]
    return (
        [stamp(os.path.realpath(place.file)) for place in places],
        [stamp(os.path.realpath(place.pending)) for place in places],
    )


@contextmanager
def saying_what_stands(paths: Paths) -> Iterator[None]:
    """Around a command that may stage or apply a change, and then takes its time to review it."""
    policies, proposals = _stamps(paths)

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # A policy that was just replaced has side files that must follow it.
        if _stamps(paths)[0] == policies:
            raise KeyboardInterrupt
        progress.rename("Applied already; finishing")

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except KeyboardInterrupt:
        progress.stop()
        policies_now, proposals_now = _stamps(paths)
        if policies_now != policies:
            state = "The policy has changed already: `armor policy history` shows how."
        elif any(now and now != was for was, now in zip(proposals, proposals_now, strict=True)):
            state = "The proposal is staged, not applied: `armor policy pending` shows it, `armor no` discards it."
        else:
            state = "The policy is unchanged, and nothing new is staged."
        print(f"armor: Stopped. {state}", file=sys.stderr)
        raise
