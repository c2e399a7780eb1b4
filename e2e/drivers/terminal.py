"""An agent's own screen, for the prompts that it shows nowhere else."""

import pty
import re
import select
import termios
import time
from contextlib import contextmanager

from e2e.isolation import start

ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
ENTER, ESCAPE = b"\r", b"\x1b"


class Terminal:
    def __init__(self, process, device):
        self.process, self.device, self.shown = process, device, ""

    @property
    def text(self):
        return ESCAPES.sub("", self.shown)

    def wait_for(self, condition):
        while not (found := condition()):
            assert self.process.poll() is None, (
                f"the agent ended, or ran out of time, at:\n{self.text[-4000:]}"
            )
            if select.select([self.device], [], [], 0.2)[0]:
                self.shown += self.device.read(65536).decode(errors="replace")
        return found

    def answer(self, session, question, refused):
        """Answer the dialog that matches `question`. A no is done once the screen matches `refused`."""
        dialog = self.wait_for(lambda: re.search(question, self.text, re.DOTALL))
        time.sleep(1)  # Let the dialog start listening for keys.
        self.shown = ""
        self.device.write(ENTER if session.ask(dialog[0]) else ESCAPE)
        self.wait_for(lambda: session.told or re.search(refused, self.text))


@contextmanager
def in_terminal(command, home, folder, **variables):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, 200))
    with (
        open(ours, "r+b", buffering=0) as device,
        open(theirs),
        start(command, home, folder, theirs, TERM="xterm-256color", **variables) as process,
    ):
        yield Terminal(process, device)
