"""`armor`, `armor edit` and `armor demo`."""

import json
import sys
from argparse import Namespace

from armor_tui.agents.context import full_context
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import visible
from armor_tui.storage.paths import Paths, find_paths
from armor_tui.workflow.actor import current_actor
from armor_tui.workflow.demo import DEFAULT_SAMPLE, scratch_sample
from armor_tui.workflow.session import Session


def edit(arguments: Namespace) -> int:
    return _open(find_paths(arguments.file or arguments.policy))


def demo(arguments: Namespace) -> int:
    name = arguments.sample or DEFAULT_SAMPLE
    with scratch_sample(name) as paths:
        return _open(paths, name)


def _open(paths: Paths, sample: str | None = None) -> int:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ArmorError(
            "The editor needs a terminal. `armor --help` lists the commands that work without one."
        )
    from armor_tui.ui.app import run_editor

    session = Session(full_context(paths, current_actor()))
    code = run_editor(session, sample)
    unkept = session.keep_drafts()
    for open_policy in unkept:
        print(json.dumps(open_policy.draft.policy.to_json(), indent=2), flush=True)
        command = "policy" if open_policy is session.rules else "command-policy"
        print(
            f"armor: Your draft of the {open_policy.format.title} could not be kept. {visible(open_policy.keep_error)} "
            f"It is printed above: save it to a file, which `armor {command} import` takes.",
            file=sys.stderr,
        )
    if unkept:
        return code or 1
    if not sample and any(open_policy.draft.is_dirty for open_policy in session.open_policies.values()):
        print("Your draft is not enforced. It is kept, and the editor will offer it next time.")
    return code
