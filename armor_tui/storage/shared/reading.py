"""Reading a shared file, which anyone with a branch may have written."""

import errno
import os
import stat

from armor_tui.base.errors import ArmorError
from armor_tui.policy.rules.from_json import read_rules, respell_keys
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.storage.decoding import decode, parse_json

MAX_BYTES, MAX_RULES = 2**20, 2000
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
    return read_rules({"rules": listed})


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
    except ArmorError as error:
        return RuleSet(fault=str(error))
