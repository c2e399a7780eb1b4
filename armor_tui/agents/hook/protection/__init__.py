"""Self-protection: an agent may not write our files or its own hook settings, or act as a person.

Like the rest of the shell reading, this reads text. It cannot see what a script does.
"""

import os

from armor_tui.agents.hook.protection.guarded import Guarded
from armor_tui.agents.hook.protection.person_only import acts_as_a_person, removes_armor
from armor_tui.agents.hook.protection.writes import written_by_commands, written_by_tool
from armor_tui.policy.call import Call
from armor_tui.shell.reader import read_line
from armor_tui.storage.paths import Paths


def objection(call: Call, paths: Paths) -> str | None:
    guarded = Guarded(paths, call.scope.cwd or os.getcwd())
    if call.line is None:
        target = next(filter(guarded.hit, written_by_tool(call)), None)
        return target and f"it would write {target}"
    commands = read_line(call.line).commands
    if any(acts_as_a_person(command, call.line) for command in commands):
        return "that armor command is for a person only"
    if any(map(removes_armor, commands)):
        return "it would turn armor off"
    target = next(written_by_commands(commands, guarded), None)
    return target and f"it could change {target}"
