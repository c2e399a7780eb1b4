"""Reading a shared file, which anyone with a branch may have written."""

import errno
import json
import os
import stat

from armor_tui.base import js
from armor_tui.base.errors import MAX_NESTING, ArmorError
from armor_tui.policy.rules.from_json import read_rules, respell_keys
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.storage.decoding import BadText, decode, parse_json

MAX_BYTES, MAX_RULES = 2**20, 2000
# Compiling a regex cannot be interrupted, and takes time by the square of its length.
MAX_RULE_CHARACTERS = 20_000
_PLAIN = "Put a plain file in its place, or remove it."


def read_plain_file(path: str) -> bytes | None:
    """None if there is none. A link is not followed, and a pipe not waited for."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        if error.errno == errno.ELOOP:
            raise ArmorError(f"it is a symbolic link. {_PLAIN}") from error
        raise ArmorError(f"it cannot be read: {error.strerror}. Check its permissions.") from error
    try:
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            raise ArmorError(f"it is no plain file. {_PLAIN}")
        with open(descriptor, "rb", closefd=False) as file:
            data = file.read(MAX_BYTES + 1)
    finally:
        os.close(descriptor)
    if len(data) > MAX_BYTES:
        raise ArmorError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB. Shorten it.")
    return data


def rules_in(data: bytes) -> RuleSet:
    """The rules alone: a change to the tests, or to the plugin's envelope, changes no verdict and so no trust."""
    document = parse_json(decode(data))
    top = respell_keys(document, ("rules", "policy")) if isinstance(document, dict) else {}
    if "rules" in top and top.get("policy") is not None:
        raise ArmorError('"rules" stands beside "policy". Keep only what is inside "policy".')
    body = top.get("policy", top)
    listed = respell_keys(body, ("rules",)).get("rules") if isinstance(body, dict) else None
    if isinstance(listed, list) and len(listed) > MAX_RULES:
        raise ArmorError(f"{len(listed):,} rules are more than the limit of {MAX_RULES:,}. Merge some.")
    if js.nests_deeper(listed, MAX_NESTING):
        raise ArmorError(f"the rules nest deeper than the limit of {MAX_NESTING} levels. Flatten them.")
    for number, rule in enumerate(listed if isinstance(listed, list) else (), 1):
        if len(json.dumps(rule, ensure_ascii=False)) > MAX_RULE_CHARACTERS:
            raise ArmorError(
                f"rule #{number} is longer than the limit of {MAX_RULE_CHARACTERS:,} characters. Split it."
            )
    require_no_projects(rules := read_rules({"rules": listed}))
    return rules


def require_no_projects(rules: RuleSet) -> None:
    for rule in rules.act_rules:
        if rule.act and rule.act.projects:
            raise ArmorError(
                f"rule #{rules.positions[rule]} names projects, which a shared file cannot: "
                "each clone lies in another folder. Take them out, or keep the rule in your own policy."
            )


def has_envelope(path: str) -> bool:
    try:
        document = parse_json(decode(read_plain_file(path) or b""))
        return isinstance(document, dict) and respell_keys(document, ("policy",)).get("policy") is not None
    except ArmorError:
        return False


def read_shared(path: str) -> RuleSet | None:
    """None if there is no such file. What cannot be understood is recorded in `errors`."""
    try:
        data = read_plain_file(path)
        return None if data is None else rules_in(data)
    except BadText as error:
        place = f"line {error.line}" if error.line else "it"
        return RuleSet(fault=str(error), wordless_fault=f"{place} is not valid JSON. Correct it.")
    except ArmorError as error:
        # Nothing else that is raised here quotes the file.
        return RuleSet(fault=str(error), wordless_fault=str(error))
