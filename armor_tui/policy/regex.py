"""JavaScript regexes, run by QuickJS under a time limit."""

import json
import re
import threading
from functools import cache, lru_cache
from typing import Any

TIME_LIMIT = 0.1
_EXTRA_SECONDS_PER_CHAR = 1e-6

_PROGRAM = """(() => {
  const compiled = new Map();
  return (source, flags, text) => {
    let regex = compiled.get(flags + source);
    if (!regex) {
      if (compiled.size > 50000) compiled.clear();
      compiled.set(flags + source, regex = new RegExp(JSON.parse(source), flags));
    }
    return text !== null && regex.test(JSON.parse(text));
  };
})()"""

_threads = threading.local()


class Stalled(Exception):
    """The regex ran out of time or memory."""


@cache
def _quickjs() -> Any:
    # The extension itself: its Python wrapper imports a thread pool that the hook has no time for.
    import _quickjs

    return _quickjs


def _run(pattern: str, flags: str, text: str | None) -> bool:
    if not hasattr(_threads, "context"):
        _threads.context = _quickjs().Context()
        _threads.context.set_memory_limit(512 * 2**20)
        _threads.search = _threads.context.eval(_PROGRAM)
    _threads.context.set_time_limit(TIME_LIMIT + len(text or "") * _EXTRA_SECONDS_PER_CHAR)
    # Text crosses as JSON because a lone surrogate cannot cross as it is.
    return bool(_threads.search(json.dumps(pattern), flags, None if text is None else json.dumps(text)))


@lru_cache(maxsize=65536)
def problem(pattern: str) -> str | None:
    """Why this is no valid regex, if it is not."""
    if "(?" in pattern and (newer := _newer_than_node(pattern)):
        return newer
    try:
        _run(pattern, "i", None)
    except _quickjs().JSException as error:
        return str(error).partition("\n")[0].removeprefix("SyntaxError: ")
    return None


def _newer_than_node(pattern: str) -> str | None:
    """Syntax that QuickJS knows but Node 20 and 22, which run the plugin, reject."""
    bare = re.sub(r"\\.|\[(?:\\.|[^\]\\])*\]", "_", pattern, flags=re.DOTALL)
    if re.search(r"\(\?[ims-]+[:)]", bare):
        return "inline flags such as (?i) are not supported; remove them"
    names = re.findall(r"\(\?<([^=!>][^>]*)>", bare)
    return "two groups have the same name" if len(set(names)) < len(names) else None


def search(pattern: str, text: str, *, ignore_case: bool = True) -> bool:
    """Whether the text has a match. An invalid pattern has none."""
    if problem(pattern):
        return False
    try:
        return _run(pattern, "i" if ignore_case else "", text)
    except _quickjs().JSException as error:
        raise Stalled(pattern) from error


def escape(text: str) -> str:
    return re.sub(r"[\\^$.*+?()\[\]{}|]", r"\\\g<0>", text)
