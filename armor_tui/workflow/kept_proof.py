"""The last proof that a command showed, kept so that showing the same change again need not prove it again.

It is only ever shown. Whatever applies a change without asking proves it anew.
"""

import json
import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256

from armor_tui.analysis.proof.change import Direction, Proof
from armor_tui.analysis.proof.scenarios import scenarios
from armor_tui.analysis.proof.search import Example
from armor_tui.base.errors import ArmorError
from armor_tui.base.js import Json
from armor_tui.policy.call import Call, Scope
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.editing import without_expired
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.files import read_with_checksum, write_with_checksum
from armor_tui.storage.paths import Paths

# As long as a proposal waits.
_KEPT_SECONDS = 30 * 60


def _key(before: Policies, after: Policies, tests: Sequence[Call]) -> str:
    sides = [
        [
            without_expired(side.rules, side.machine.now()).to_json(),
            side.commands.to_json(),
            side.is_skipping,
            {name: ticket.to_json() for name, ticket in side.tickets.items()},
        ]
        for side in (before, after)
    ]
    installed = os.stat(__file__).st_ctime_ns
    return sha256(json.dumps([installed, sides, [call.to_json() for call in tests]]).encode()).hexdigest()


def _to_json(proof: Proof) -> Json:
    examples = [[each.call.tool, each.call.input, *each[1:], each.call.scope] for each in proof.examples]
    return proof._asdict() | {"examples": examples}


def _from_json(kept: Json) -> Proof:
    examples = [
        Example(Call(tool, fields, Scope(*scope)), enforcer, Effect(was), Effect(now))
        for tool, fields, enforcer, was, now, scope in kept["examples"]
    ]
    return Proof(**kept)._replace(direction=Direction(kept["direction"]), examples=examples)


def _still_holds(example: Example, before: Policies, after: Policies) -> bool:
    """A proof holds on every machine, but an example may turn on a file or on the current folder."""
    verdicts = [decide(side, example.call, example.enforcer).decision for side in (before, after)]
    return verdicts == [example.before, example.after]


def kept_or(
    prove: Callable[[], Proof], paths: Paths, before: Policies, after: Policies, tests: Sequence[Call]
) -> Proof:
    # Shared files, and files that cannot be understood, are not part of the key.
    if before.errors or after.errors or after.rules_are_shared or scenarios(before, after):
        return prove()
    file, key = paths.private / "proof", _key(before, after, tests)
    with suppress(OSError, ValueError, LookupError, TypeError, ArmorError):
        kept = json.loads(read_with_checksum(file))
        if kept["key"] == key and 0 <= time.time() - kept["time"] < _KEPT_SECONDS:
            proof = _from_json(kept["proof"])
            if all(_still_holds(each, before, after) for each in proof.examples):
                return proof
    proof = prove()
    # A command that only reads makes no folder.
    with suppress(OSError, ArmorError):
        if paths.private.is_dir():
            write_with_checksum(
                file, json.dumps({"key": key, "time": time.time(), "proof": _to_json(proof)}).encode()
            )
    return proof
