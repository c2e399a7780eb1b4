"""JSON values as JavaScript sees them, since the file format is defined by a Node program."""

import json
import re
from collections.abc import Iterator
from json.encoder import encode_basestring
from typing import Any

Json = Any
# Loading `math` for this alone would cost the hook as much as one of our modules.
INFINITY = float("inf")

SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)


def trim(text: str) -> str:
    return text.strip(SPACE)


def is_number(value: Json) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


def as_double(number: float) -> float:
    try:
        return float(number)
    except OverflowError:
        return INFINITY if number > 0 else -INFINITY


def number_text(number: float) -> str:
    value = as_double(number)
    if value == 0:
        return "0"
    if value < 0:
        return "-" + number_text(-value)
    if value == INFINITY:
        return "Infinity"
    mantissa, _, exponent = repr(value).partition("e")
    whole, _, fraction = mantissa.partition(".")
    digits = (whole + fraction).lstrip("0")
    point = len(digits) - len(fraction) + int(exponent or 0)
    digits = digits.rstrip("0")
    if len(digits) <= point <= 21:
        return digits.ljust(point, "0")
    if 0 < point <= 21:
        return f"{digits[:point]}.{digits[point:]}"
    if -6 < point <= 0:
        return "0." + "0" * -point + digits
    return f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{point - 1:+d}"


def to_text(value: Json) -> str:
    """`String(value)`."""
    if isinstance(value, str):
        return value
    if is_number(value):
        return number_text(value)
    if isinstance(value, list):
        return ",".join("" if item is None else to_text(item) for item in value)
    return "[object Object]" if isinstance(value, dict) else json.dumps(value)


def strictly_equal(left: Json, right: Json) -> bool:
    if is_number(left) and is_number(right):
        return as_double(left) == as_double(right)
    return type(left) is type(right) and bool(left == right)


def ordered_keys(mapping: dict[str, Json]) -> list[str]:
    """Array indexes first and ascending, then the rest as written."""
    if not (numbers := list(filter(str.isdigit, mapping))):
        return list(mapping)
    indexes = {key for key in numbers if re.fullmatch("0|[1-9][0-9]{0,9}", key) and int(key) < 2**32 - 1}
    return sorted(indexes, key=int) + [key for key in mapping if key not in indexes]


def stringify(value: Json) -> str:
    """`JSON.stringify(value)`."""
    return _encodable(_stringified(value))


def _stringified(value: Json) -> str:
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, dict):
        pairs = [f"{encode_basestring(key)}:{_stringified(value[key])}" for key in ordered_keys(value)]
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_stringified, value)) + "]"
    if is_number(value):
        return number_text(value) if abs(as_double(value)) < INFINITY else "null"
    return json.dumps(value)


def _encodable(text: str) -> str:
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


def dumps(value: Json, indent: int | None = None) -> str:
    """Readable JSON that always encodes as UTF-8: only lone surrogates are escaped."""
    return _encodable(json.dumps(value, indent=indent, ensure_ascii=False))


def fingerprint(value: Json) -> str:
    """A hash of the whole content, whatever its key order and layout."""
    import hashlib

    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def leaves(value: Json, key: str = "") -> Iterator[tuple[str, Json]]:
    """Every value that is no container, with the nearest key above it."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from leaves(item, name)
    elif isinstance(value, list):
        for item in value:
            yield from leaves(item, key)
    else:
        yield key, value


def strings(value: Json) -> list[str]:
    return [leaf for _, leaf in leaves(value) if isinstance(leaf, str)]


def texts(value: Json) -> list[str]:
    """Everything that a matcher could be applied to."""
    return [to_text(leaf) for _, leaf in leaves(value) if isinstance(leaf, str) or is_number(leaf)]


def nests_deeper(value: Json, limit: int) -> bool:
    level = [value]
    for _ in range(limit + 1):
        level = [
            child
            for item in level
            if isinstance(item, (dict, list))
            for child in (item.values() if isinstance(item, dict) else item)
            if isinstance(child, (dict, list))
        ]
        if not level:
            return False
    return True
