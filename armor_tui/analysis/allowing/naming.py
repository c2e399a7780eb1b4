"""An act in a rule's terms: its command, its path or host, and whether a rule so written meets it."""

import posixpath
import re
from itertools import takewhile

from armor_tui.acts.act import MADE, Act, Invocation, Kind, Place
from armor_tui.acts.arguments import Arg
from armor_tui.acts.ground import Ground, ground_of, is_within
from armor_tui.acts.use import Use
from armor_tui.analysis.allowing.stops import allow_rule
from armor_tui.base import regex
from armor_tui.base.errors import ArmorError
from armor_tui.policy.call import Call
from armor_tui.policy.judging.act_matching import REMOTE_KINDS, ActSubject
from armor_tui.policy.judging.evaluator import Policies
from armor_tui.policy.rules.conditions import COMMAND, HasAct, HasText, Operator, Test
from armor_tui.policy.rules.rule import Rule
from armor_tui.policy.tools import SHELL

_PLAIN_WORD = re.compile(r"[\w./@][\w./:@=+-]*").fullmatch


def ground_for(policies: Policies, call: Call) -> Ground:
    return ground_of(policies.machine, call.scope.cwd, call.scope.root, call.scope.session_folder)


def path_pattern(path: str, ground: Ground, *, is_glob: bool = False) -> str:
    """A pattern for this path alone, and what is under it. Empty if there is none."""
    if not path.startswith("/") or MADE in path or path in ("/", ground.root, ground.machine.home):
        return ""
    written = (lambda text: text) if is_glob else (lambda text: re.sub(r"[*?\[]", r"[\g<0>]", text))
    if ground.root and is_within(path, ground.root):
        inside = written(path[len(ground.root) + 1 :])
        # A bare name would match at any depth.
        return inside if "/" in inside and inside[0] not in "!~$" else f"./{inside}"
    home = ground.machine.home
    return f"~{written(path[len(home) :])}" if is_within(path, home) else written(path)


def target_of(act: Act, ground: Ground) -> str:
    if act.kind in REMOTE_KINDS:
        return act.target
    return path_pattern(act.target, ground, is_glob=act.is_glob) if act.place else ""


def folder_of(act: Act, ground: Ground) -> str:
    """Empty for a folder above the project or the home folder, since a pattern covers all that is under it."""
    folder = posixpath.dirname(act.target)
    if not folder or any(is_within(each, folder) for each in (ground.root, ground.machine.home) if each):
        return ""
    return path_pattern(folder, ground, is_glob=act.is_glob)


def command_words(act: Act, ground: Ground) -> tuple[str, ...]:
    """The script, or the program with its subcommands and task. Empty where no rule can name it."""
    if (invocation := act.invocation) is None or act.is_apart:
        return ()
    if invocation.script:
        words: tuple[str, ...] = (path_pattern(invocation.script, ground),)
    else:
        use = Use(invocation.program, list(map(Arg, invocation.words[:20])), (ground.cwd,), ground)
        words = (invocation.program, *use.sorted.subcommands)
        is_unlisted = act.kind is Kind.UNKNOWN and not act.flag
        if is_unlisted or use.fields.get("operands", "").startswith("task"):
            following = invocation.operands[len(words) - 1 :][:1]
            words += tuple(word for word in following if re.fullmatch(r"[a-z][\w:-]*", word))
    return words if all(_PLAIN_WORD(word.removeprefix("~")) for word in words) else ()


def with_operands(words: tuple[str, ...], invocation: Invocation) -> tuple[str, ...]:
    """The same command, with as many of its operands as are plain words."""
    rest = invocation.script_words if invocation.script else invocation.operands[len(words) - 1 :]
    return (*words, *takewhile(_PLAIN_WORD, rest))


def act_rule(act: Act, ground: Ground, where: str | None, words: tuple[str, ...] = ()) -> Rule | None:
    """The allow for acts of this kind there, by that command. None unless it meets this very act."""
    if act.place is Place.UNKNOWN or (act.place and not where):
        return None
    commands, flags = (" ".join(words),) * bool(words), (act.flag,) * bool(words and act.flag)
    wanted = HasAct(act.kind, (str(where),) if where else (), commands, flags)
    try:
        rule = allow_rule(wanted.tool, wanted)
    except ArmorError:
        return None
    return rule if MADE not in "".join(flags) and ActSubject(act, ground).matches(rule) else None


def lone_command_rule(words: tuple[str, ...]) -> Rule:
    """For the plugin, which matches a line as a whole: nothing may be chained to the command, or redirected."""
    pattern = f"^{' '.join(map(regex.escape, words))}( [^;&|<>$`()\\n]*)?$"
    return allow_rule(SHELL, HasText(COMMAND, (Test(Operator.MATCHES, pattern),)))
