"""Seeded shell lines, and a way to see what a real shell runs for one.

The lines name only stubs that log, and wrappers that can start only those. No piece can form a path
outside the scratch folder: a slash stands only inside a piece that is whole in itself.
"""

import os
import random
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

STUBS = ("aa", "bb", "zap")
WRAPPERS = ("bash", "sh", "env", "find", "nice", "nohup", "timeout", "xargs")
# Each runs zap if the shell ever evaluates it.
TRAPS = {"v": "a[$(zap)]", "w": "path[$(zap)]", "p": "$(zap)", "c": "zap", "o": "-v", "l": "($(zap))"}
TRAPS |= {"t": "x -o -v a[$(zap)]", "e": "-exec zap ;", "s": "-c zap", "q": "*(e:zap:)", "k": "1 zap"}
NAMES = [*TRAPS, "u", "u", "n", "n", "_", "a"]

WORDS = r"""
x¦x¦y¦1¦2¦zap¦-x¦-v¦''¦""¦'a b'¦"a b"¦a\ b¦\;¦\#¦a#b¦*¦?x¦[ab]¦{a,b}¦{1..2}¦{}¦~¦a=b¦%d¦%s¦--¦=
$N¦"$N"¦${N}¦"${N}"¦"x $N y"¦${N:-W}¦"${N:-W}"¦${N#W}¦"${N%%W}"¦${N/x/W}¦${#N}¦"${a[@]}"¦${N:=W}¦${N:1:2}¦$?¦"$@"
$(L)¦"$(L)"¦"x $(L) y"¦`C`¦"`C`"¦<(L)¦>(L)¦$((1+2))¦$((N+1))¦$'a\nb'¦$'\''¦'$(zap)'¦"\$(zap)"¦'a[$(zap)]'¦WW¦"W"¦'W'
"""
ODD_WORDS = r"""
${!N}¦${N@P}¦${N:N}¦${a[N]}¦$[N]¦$N[N]¦"$path[N]"¦$~N¦${~N}¦${(e)N}¦$=N¦$N:F:N:h¦=(zap)¦*(e:zap:)¦$"x"¦{$,}{N@P}
{Z..a}'$(zap)'¦"$ $(zap)"¦\ #¦${N:-$'$(zap)'}¦"${N:-'$(zap)'}"¦${N#{}¦$'\c'¦$$(zap)¦=zap¦<1-2>¦"${N:-<(zap)}"¦${N:-<(zap)}
"""
COMMANDS = r"""
P A¦P A¦P A¦P A¦P¦P A R¦R P A¦N=W¦N=W P A¦n=1¦a=(A)¦N+=W¦echo A¦: A¦true¦false¦[ A ]¦[ W = W ]¦[ -n W ]¦test A
[[ W == W ]]¦[[ -n W && W != W ]]¦[[ W -eq W ]]¦[[ W =~ W ]]¦[[ -v W ]]¦[ -t W ]¦((N+1))¦printf A¦printf '%s %d' A
read A¦read -r N¦export A¦export N=W¦declare A¦declare -a N=W¦local N=W¦readonly N=W¦unset A¦shift W¦set -eu¦set -x¦set -- A
wait W¦getopts x N A¦mapfile -t A¦type A¦hash A¦jobs A¦cd W¦(exit W)¦kill -0 W¦umask W¦ulimit W¦dirs W¦pushd W¦which W
eval Q¦eval C¦trap Q EXIT¦bash -c Q¦sh -c Q¦bash A¦bash <<< Q¦bash¦sh¦source W¦exec R¦bash /dev/stdin R
env C¦env A C¦env N=W C¦nice C¦nice -n W C¦nohup C¦timeout 5 C¦timeout W C¦command C¦command -v P¦builtin C¦time C¦(exec C)
xargs C¦xargs -I W C¦xargs -n W C¦find . -exec C \;¦find . -exec C {} +¦find A¦find . -name W -exec C \;
( L )¦{ L; }¦{ L; } R¦! C¦time { L; }¦if L; then L; fi¦if C; then C; elif C; then C; else L; fi¦while C; do L; break; done
for N in A; do L; done¦for n in 1 2; do L; done¦for ((n=0; n<2; n++)); do L; done¦case W in W) L;; *) L;; esac
f() { L; }; f A¦function f { L; }; f
"""
ODD_COMMANDS = r"""
let W¦declare -i N=W¦declare -n N=W¦alias aa=zap¦shopt -s expand_aliases¦mapfile -C zap -c 1¦compgen -W W¦PS4=W¦OPTIND=W
RANDOM=W¦COLUMNS=W¦NULLCMD=zap¦BASH_ENV=W bash -c aa¦a[W]=1¦printf -v W x¦repeat 1 C¦noglob C¦- C¦coproc C¦print -P W¦R
functions=(aa zap)¦1=x C¦integer N=W¦jobs -x C¦env -S Q¦IFS=W¦HOME=W¦{ C } always { C }¦{C}¦select N in x; do C; done
"""
REDIRECTS = r"""> W¦>> f¦< W¦2>&1¦ 2>/dev/null ¦&> f¦<<< W¦>&2¦>&W¦>&-¦3<<< Q¦<&3¦H¦H¦H¦{N}> f¦>| f¦>! f"""
HEADS = ("<<E", "<<'E'", "<<-E", '<<"E"', "<<\\E")
BODIES = (
    "x",
    "zap",
    "$(zap)",
    "`zap`",
    "'",
    '"',
    "\\",
    "x\\",
    "\tE",
    " E",
    "E)",
    ")",
    "\\$(zap)",
    "$((v))",
    "${u:-'$(zap)'}",
)
NOISE = [
    *" \t\n;&|()<>{}[]`'\"\\#$=!*",
    "\\\n",
    "zap",
    " zap ",
    "$(",
    "${",
    "$'",
    "\r",
    "\nE\n",
    "((",
    "[[ ",
    " ]]",
]


def _choices(table):
    return re.split("[¦\n]", table.strip("\n"))


class Lines:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self._bodies = []

    def line(self):
        pieces = [*self._list(3), *self._line_end()]
        for _ in range(self._random.choice((0, 0, 1, 1, 2))):
            at = self._random.randrange(len(pieces))
            pieces[at : at + self._random.randrange(2)] = self._random.choices(
                NOISE, k=self._random.randrange(3)
            )
        return "".join(pieces)

    def _line_end(self):
        bodies, self._bodies = self._bodies, []
        return ["\n", *bodies]

    def _list(self, depth):
        pieces = self._fill("C", depth)
        for _ in range(self._random.choice((0, 0, 1, 2)) if depth > 1 else 0):
            joint = self._random.choice(("; ", "; ", " && ", " || ", " | ", " & ", "\n", " # x\n"))
            pieces += [joint.rstrip("\n"), *self._line_end()] if joint.endswith("\n") else [joint]
            pieces += self._fill("C", depth)
        return pieces

    def _fill(self, template, depth):
        pieces = []
        for piece in re.findall(r"\S*/\S* ?|EXIT|[A-Z_]{3,}\d?|-[A-Z]\b|@P|:F|Z\.\.|zap|.", template):
            pieces += self._expand(piece, depth) if piece in "ACHLNPQRW" else [piece.replace("N/", "u/")]
        return pieces

    def _expand(self, kind, depth):
        pick, is_odd = self._random.choice, self._random.random() < 0.06
        if kind in "NP" or (depth <= 0 and kind in "CLQWA"):
            return [pick(NAMES if kind == "N" else STUBS)]
        if kind == "H":
            self._bodies += [f"{pick(BODIES)}\n" for _ in range(pick((0, 1, 2)))] + ["E\n"]
            return [pick(HEADS)]
        if kind == "A":
            return self._fill(" ".join("W" * pick((1, 1, 2, 3))), depth)
        if kind in "LQ":
            pieces = self._list(depth - 1)
            return pieces if kind == "L" else [shlex.quote("".join(pieces))]
        tables = {"C": (COMMANDS, ODD_COMMANDS), "W": (WORDS, ODD_WORDS), "R": (REDIRECTS, REDIRECTS)}
        return self._fill(pick(_choices(tables[kind][is_odd])), depth - (kind != "R"))


def make_stubs(folder):
    for name in STUBS:
        # -b is set only when the stub runs as a program, and not when a shell reads it as a script file.
        (folder / name).write_text(
            f"#!/bin/sh -b\ncase $- in *b*) echo {name} >> {folder}/log; esac\necho zap\n"
        )
        (folder / name).chmod(0o755)
    for name in WRAPPERS:
        if real := shutil.which(name):
            (folder / name).symlink_to(real)


def stubs_run(shell, line, stubs):
    """The stubs that the shell starts for this line."""
    (stubs / "log").write_text("")
    with tempfile.TemporaryDirectory() as empty:
        environment = {"PATH": str(stubs), "HOME": empty, "FUNCNEST": "4", "LANG": "C.UTF-8", **TRAPS}
        process = subprocess.Popen(
            [shell, "-c", line],
            cwd=empty,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        with process, suppress(ProcessLookupError):
            with suppress(subprocess.TimeoutExpired):
                process.communicate(timeout=0.5)
            os.killpg(process.pid, signal.SIGKILL)
    return set(Path(stubs, "log").read_text().split())
