"""Programs that run other programs, and where in their arguments the other one starts."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from armor_tui.shell.words import Word

SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "mksh", "ash", "csh", "tcsh", "fish"})
RESERVED_WORDS = frozenset(
    "! [[ ]] case coproc do done elif else esac fi for function if in select then until while { }".split()
)


class Prefix(NamedTuple):
    """How to step over a program's own arguments."""

    # The options that take a value: letters, and long names.
    letters: str = ""
    names: str = ""
    operands: int = 0
    # For a wrapper that needs no allow of its own: what its arguments must look like for that.
    harmless: str | None = None


PREFIXES = {
    "time": Prefix("fo", "format output", harmless=r"(-p )?(-- )?"),
    "timeout": Prefix(
        "ks",
        "kill-after signal",
        1,
        r"((-[ks] ?|--(kill-after|signal)[= ])[\w.]+ |--(foreground|preserve-status|verbose) |-v )*(-- )?[\d.]+[smhd]? ",
    ),
    "nice": Prefix("n", "adjustment", harmless=r"((-n ?|--adjustment[= ]|-)[+-]?\d+ )?(-- )?"),
    "nohup": Prefix(harmless="(-- )?"),
    "command": Prefix(harmless="(-p )?(-- )?"),
    "sudo": Prefix(
        "CDghpRrTtUu", "chdir chroot close-from command-timeout group host other-user prompt role type user"
    ),
    "doas": Prefix("Cu"),
    "pkexec": Prefix("", "user"),
    "env": Prefix("aCPSu", "argv0 chdir split-string unset"),
    "exec": Prefix("a"),
    "stdbuf": Prefix("eio", "error input output"),
    "ionice": Prefix("cn", "class classdata"),
    "strace": Prefix("eopsu"),
    "caffeinate": Prefix("tw"),
    "chroot": Prefix("", "groups userspec", 1),
    "chrt": Prefix(operands=1),
    "taskset": Prefix(operands=1),
    "flock": Prefix("Ew", "conflict-exit-code timeout", 1),
    **dict.fromkeys(("builtin", "busybox", "noglob", "setsid", "unbuffer", "unshare"), Prefix()),
    # The grammar takes these for programs when they follow `time` or `coproc`.
    **dict.fromkeys(("!", "{", "coproc", "do", "elif", "else", "if", "then", "until", "while"), Prefix()),
}
_XARGS = Prefix("adEILnPs", "arg-file delimiter max-args max-chars max-procs process-slot-var")
_WATCH = Prefix("nq", "interval equexit")
WRAPPERS = SHELLS | {"eval"} | {name for name, prefix in PREFIXES.items() if prefix.harmless is not None}


def program_name(word: Word) -> str:
    return word.value.rpartition("/")[2]


def after_options(words: Sequence[Word], prefix: Prefix) -> int:
    """Where the command starts that `words[0]` runs."""
    at = 1
    while at < len(words) and (option := words[at].value).startswith("-"):
        at += 1
        if option == "--":
            break
        if option.startswith("--"):
            at += any(name.startswith(option[2:]) for name in prefix.names.split())
        else:
            at += next(
                (place == len(option) - 1 for place, letter in enumerate(option) if letter in prefix.letters),
                0,
            )
    return at + prefix.operands


def _joined(words: Sequence[Word]) -> Word:
    text = " ".join(word.value for word in words)
    return Word(text, text, any(word.expands or word.globs for word in words))


class ShellUse(NamedTuple):
    script: Word | None = None
    reads_input: bool = False
    # False if an option could make it run something else as well.
    is_plain: bool = True


def shell_use(words: Sequence[Word]) -> ShellUse:
    """How a shell is called."""
    at, letters, is_plain = 1, "", True
    while at < len(words) and re.match("[-+]", option := words[at].value):
        at += 1
        if option in ("-", "--"):
            break
        if option in ("--version", "--help"):
            return ShellUse()
        is_plain &= bool(re.fullmatch("--(login|noprofile|norc|posix)|[-+][ceflnosuvx]+", option))
        if option.startswith("--"):
            letters += "c" * (option == "--command")
            at += option in ("--rcfile", "--init-file")
        else:
            letters += option
            at += option.lower().count("o")
    is_plain &= not any(word.expands or word.globs for word in words[:at])
    operand = words[at] if at < len(words) else None
    if "c" in letters:
        return ShellUse(operand and _joined([operand]), operand is None, is_plain)
    return ShellUse(
        None,
        operand is None or "s" in letters or is_a_pipe(operand),
        is_plain and (operand is None or "s" in letters),
    )


def is_a_pipe(word: Word) -> bool:
    return (
        word.source.startswith("<(")
        or re.fullmatch(r"/dev/stdin|/(dev|proc/\w+)/fd/\d+", word.value) is not None
    )


def script_argument(words: Sequence[Word]) -> Word | None:
    """The text that a program other than a shell hands to one."""
    name = program_name(words[0])
    if name in ("eval", "watch"):
        rest = words[after_options(words, _WATCH) :]
        return _joined(rest) if rest else None
    if name == "trap":
        rest = words[after_options(words, Prefix()) :]
        return _joined(rest[:1]) if len(rest) > 1 else None
    flag = {"env": "-[i0v]*S|--split-string=?"}.get(name) or (
        name in ("su", "runuser", "script", "flock") and "-[a-z]*c|--command=?"
    )
    for at, word in enumerate(words) if flag else ():
        if at and (found := re.match(str(flag), word.value)):
            attached = [word._replace(value=word.value[found.end() :])] if word.value[found.end() :] else []
            rest = [*attached, *words[at + 1 :]]
            return _joined(rest if name == "env" else rest[:1]) if rest else None
        if at and name == "env" and not word.value.startswith("-") and not word.is_assignment:
            break
    return None


class Run(NamedTuple):
    start: int
    stop: int | None
    # The text that the outer program replaces by something only known at run time.
    placeholder: str = ""


def commands_run(words: Sequence[Word]) -> Iterator[Run]:
    """The commands among the arguments of `xargs` and `find`."""
    name, values = program_name(words[0]), [word.value for word in words]
    if name == "xargs" and (start := after_options(words, _XARGS)) < len(words):
        found = re.search(r" (?:-\w*I ?|-i|--replace=?)(\S*)", " ".join(values[:start]))
        yield Run(start, None, (found[1] or "{}") if found else "")
    if name == "find":
        start = 0
        for at, value in enumerate([*values, ";"]):
            if start and (value == ";" or (value == "+" and values[at - 1] == "{}")):
                if start < at:
                    yield Run(start, at, "{}")
                start = 0
            elif not start and value in ("-exec", "-execdir", "-ok", "-okdir"):
                start = at + 1
