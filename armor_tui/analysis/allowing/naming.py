"""An act in a rule's terms: its command, its path or host, and whether a rule so written meets it."""

import posixpath
import re
from itertools import takewhile

from armor_tui.acts.act import MADE, Act, Invocation, Kind, Place
from armor_tui.acts.arguments import Arg
from armor_tui.acts.disk import escaped
from armor_tui.acts.location import Location, is_within, location_of
from armor_tui.acts.program_call import ProgramCall
from armor_tui.analysis.allowing.blockers import allow_rule
from armor_tui.base import regex
from armor_tui.base.errors import ArmorError
from armor_tui.policy.call import Call
from armor_tui.policy.judging.act_matching import REMOTE_KINDS, ActSubject
from armor_tui.policy.policies import Policies
from armor_tui.policy.rules.conditions import COMMAND, HasAct, HasText, Operator, Test
from armor_tui.policy.rules.rule import Rule
from armor_tui.policy.tools import SHELL

_PLAIN_WORD = re.compile(r"[\w./@][\w./:@=+-]*").fullmatch


def location_for(policies: Policies, call: Call) -> Location:
    return location_of(policies.machine, call.scope.cwd, call.scope.root, call.scope.session_folder)


def path_pattern(path: str, location: Location, *, is_glob: bool = False) -> str:
    """A pattern for this path alone, and what is under it. Empty if there is none."""
    if not path.startswith("/") or MADE in path or path in ("/", location.root, location.machine.home):
        return ""
    written = (lambda text: text) if is_glob else escaped
    if location.root and is_within(path, location.root):
        inside = written(path[len(location.root) + 1 :])
        # A bare name would match at any depth.
        return inside if "/" in inside and inside[0] not in "!~$" else f"./{inside}"
    home = location.machine.home
    return f"~{written(path[len(home) :])}" if is_within(path, home) else written(path)


def target_of(act: Act, location: Location) -> str:
    if act.kind in REMOTE_KINDS:
        return act.target
    return path_pattern(act.target, location, is_glob=act.is_glob) if act.place else ""


def folder_of(act: Act, location: Location) -> str:
    """Empty for a folder above the project or the home folder, since a pattern covers all that is under it."""
    folder = posixpath.dirname(act.target)
    if not folder or any(is_within(each, folder) for each in (location.root, location.machine.home) if each):
        return ""
    return path_pattern(folder, location, is_glob=act.is_glob)


def command_words(act: Act, location: Location) -> tuple[str, ...]:
    """The script, or the program with its subcommands and task. Empty where no rule can name it."""
    if (invocation := act.invocation) is None or act.is_apart:
        return ()
    if invocation.script:
        words: tuple[str, ...] = (path_pattern(invocation.script, location),)
    else:
        use = ProgramCall(
            invocation.program, list(map(Arg, invocation.words[:20])), (location.cwd,), location
        )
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


def act_rule(
    act: Act, location: Location, where: str | None, words: tuple[str, ...] = (), on: str = ""
) -> Rule | None:
    """The allow for acts of this kind there, by that command. None unless it meets this very act."""
    if act.place is Place.UNKNOWN or (act.place and not where):
        return None
    commands = (" ".join(words),) if words else ()
    flags = (act.flag,) if words and act.flag else ()
    wanted = HasAct(act.kind, (str(where),) if where else (), commands, flags)
    if on:
        # An allow with an aim covers only the service in any case.
        wanted = wanted._replace(kind=None if words else act.kind, places=(), on=(on,))
    try:
        rule = allow_rule(wanted.tool, wanted)
    except ArmorError:
        return None
    return rule if MADE not in "".join(flags) and ActSubject(act, location).matches(rule) else None


def in_scope(rule: Rule, projects: tuple[str, ...], until: str = "") -> Rule:
    """A text rule can have no scope, and stays as it is."""
    return allow_rule(rule.tool, rule.act._replace(projects=projects, until=until)) if rule.act else rule


def lone_command_rule(words: tuple[str, ...]) -> Rule:
    """For the plugin, which matches a line as a whole: nothing may be chained to the command, or redirected."""
    pattern = f"^{' '.join(map(regex.escape, words))}( [^;&|<>$`()\\n]*)?$"
    return allow_rule(SHELL, HasText(COMMAND, (Test(Operator.MATCHES, pattern),)))
