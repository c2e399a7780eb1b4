"""The hook's copy of the policies, kept for as long as their files and our code are unchanged.

Checking the rules compiles every regex, the user's catalogue takes pydantic, and a long history must be
parsed. Each can cost more than the whole hook may take. A check that looks at anything but those files must not
be left to the copy: it would not run again.
"""

import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from armor_tui.acts import catalogue
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.command_policies.model import read_command_policies, read_tickets
from armor_tui.policy.rules.from_json import read_on_demand, respell
from armor_tui.policy.rules.rule import Rule, RuleSet
from armor_tui.storage.files import private_folder, read_with_checksum, write_with_checksum
from armor_tui.storage.paths import COMMANDS, TICKETS, Paths, catalogue_files
from armor_tui.storage.policies.own_place import rules_file
from armor_tui.version import PACKAGE_FOLDER, __version__
from armor_tui.workflow.loader import Parsed

# A file written this recently could be written again without its times changing.
_SETTLED_NS = 50_000_000
# These have no part in the copy: the import contracts keep the hook from loading them.
_FRONT_ENDS = (f"{PACKAGE_FOLDER}/cli", f"{PACKAGE_FOLDER}/ui")


def _source_times(folder: str) -> Iterator[int]:
    """When each module or TOML file last changed. No installer can set this time back."""
    for entry in os.scandir(folder):
        if entry.name.endswith((".py", ".toml")):
            yield entry.stat().st_ctime_ns
        elif entry.path not in _FRONT_ENDS and entry.name != "__pycache__" and entry.is_dir():
            yield from _source_times(entry.path)


def _signature(paths: Paths) -> list[list[Json]]:
    """A list for our code and one for each file. Each ends with the time of its last change."""
    try:
        times = list(_source_times(PACKAGE_FOLDER))
    except OSError:
        times = []
    # Code that cannot be listed counts as changed just now.
    signature: list[list[Json]] = [[__version__, sum(times), max(times, default=time.time_ns())]]
    for path in (rules_file(paths), paths.folder / COMMANDS, paths.folder / TICKETS, *catalogue_files()):
        try:
            found = os.stat(path)
            # A shared file is refused once it is a link, even to the very file that was checked.
            identity = [str(path), os.path.islink(path), found.st_ino]
            signature.append([*identity, found.st_size, found.st_mtime_ns, found.st_ctime_ns])
        except OSError as error:
            signature.append([str(path), error.errno, 0])
    return signature


def _write_copy(paths: Paths, file: Path, body: bytes) -> None:
    private_folder(paths, "checked")
    write_with_checksum(file, body)


def _use_parsed_catalogue(paths: Paths, code: list[Json], *, is_settled: bool) -> None:
    """The bundled catalogue as a line of JSON for each program, so that a call parses only those that it names."""
    file, heading = paths.private / "checked" / "catalogue", json.dumps(code).encode()
    with suppress(OSError, ValueError):
        if (lines := read_with_checksum(file)).startswith(heading + b"\n"):
            catalogue.use_parsed(lines)
            return
    with suppress(ArmorError):
        if is_settled:
            _write_copy(paths, file, heading + catalogue.parsed() + b"\n")


def read_checked(paths: Paths, check: Callable[[], Parsed]) -> tuple[Parsed, dict[Rule, list[str]]]:
    """What the files say and, if it comes from the copy, the `telling_literals` of each rule.

    `check` reads and checks the files themselves. Trouble with the copy only means that it is called.
    """
    signature, started = _signature(paths), time.time_ns()
    file = paths.private / "checked" / paths.policy.name
    _use_parsed_catalogue(paths, signature[0], is_settled=abs(started - signature[0][-1]) > _SETTLED_NS)
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, ArmorError):
        if (copy := json.loads(read_with_checksum(file)))["signature"] == signature:
            rules = RuleSet(tuple(map(read_on_demand, copy["rules"])))
            commands, tickets = read_command_policies(copy["commands"]), read_tickets(copy["tickets"])
            literals = dict(zip(rules.entries, copy["literals"], strict=True))
            return Parsed(rules, commands, tickets, copy["catalogue"]), literals
    parsed = check()
    if all(abs(started - part[-1]) > _SETTLED_NS for part in signature):
        from armor_tui.policy.judging.index import telling_literals

        copy = {
            "catalogue": parsed.catalogue,
            "signature": signature,
            "rules": [respell(rule.raw) for rule in parsed.rules.entries],
            "literals": list(map(sorted, telling_literals(parsed.rules.entries))),
            "commands": parsed.commands.to_json(),
            "tickets": {name: ticket.to_json() for name, ticket in parsed.tickets.items()},
        }
        with suppress(ArmorError):
            _write_copy(paths, file, json.dumps(copy).encode())
    return parsed, {}
