"""What may be suggested as an allow. These are lists of the harmless: no list of the harmful is ever complete."""

import re

from armor_tui.shell.wrappers import PREFIXES, WRAPPERS

_PROGRAMS = frozenset(
    "basename cat cd cut df diff dirname du echo eslint file grep head jest jq ls mkdir mypy nl pwd "
    "pytest realpath rg stat tail tr true tsc uname vitest wc which whoami".split()
)
_VERBS = frozenset(
    "blame build check checks clippy describe diff fmt format get info inspect lint list log logs ls "
    "outdated plan ps read search show status test typecheck validate version vet view".split()
)
_GIT_VERBS = frozenset({"add", "commit", "fetch", "ls-files", "merge-base", "rev-parse", "shortlog"})
# Those whose second word names what a third acts on, as in `gh pr view`.
_NOUNS = {
    "gh": r"[a-z]+",
    "docker": "compose|image|container",
    "git": "stash|worktree|remote",
} | dict.fromkeys(("npm", "pnpm", "yarn"), "run")
# After these, the next word is a file, a script or another program, whatever it looks like.
_NO_SUBCOMMANDS = (
    r"python[\d.]*|pypy\d*|node(js)?|deno|bun|bunx|npx|uvx|pipx|tsx|ts-node|ruby|perl|php|lua|java|r|rscript|osascript|pwsh|[gmn]?awk|sed"
    r"|xargs|find|watch|source|su|ssh|scp|rsync|curl|wget|nc|rm|rmdir|mv|cp|ln|dd|tee|touch|shred|truncate|unlink|chmod|chown|p?kill(all)?"
    r"|tar|zip|gzip|unzip|vim?|nano|less|open|psql|mysql|sqlite3|dropdb|trash|mkfs.*"
)
_HARMFUL_WORDS = (
    r"(^|_)(delete|remove|drop|destroy|purge|create|update|write|set"
    r"|run|exec|execute|send|merge|push|secrets?|tokens?)(_|$)"
)


def harmless_prefix(words: list[str]) -> list[str] | None:
    """The program and subcommand that a command may be generalised to."""
    program, second, third = [*words, "", "", ""][:3]
    if program in _PROGRAMS:
        return [program]
    if (
        not re.fullmatch(r"[a-z][\w-]*", program)
        or program in (*WRAPPERS, *PREFIXES)
        or re.fullmatch(_NO_SUBCOMMANDS, program)
    ):
        return None
    if second in _VERBS or (program == "git" and second in _GIT_VERBS):
        return [program, second]
    has_noun = (
        program in _NOUNS
        and re.fullmatch(_NOUNS[program], second)
        and second not in ("api", "auth", "secret")
    )
    return [program, second, third] if has_noun and third in _VERBS else None


def is_harmless_tool(tool: str) -> bool:
    action = tool.rpartition("__")[2].replace("-", "_")
    reads = tool in ("read", "grep", "glob") or (
        tool.startswith("mcp__") and re.search(r"(^|_)(get|list|search|read|view|describe)(_|$)", action)
    )
    return bool(reads) and not re.search(_HARMFUL_WORDS, action) and re.fullmatch(r"[\w-]+", tool) is not None
