"""The commands that take flags, and their help."""

import argparse
import re
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

from armor_tui.agents.dialects import DIALECTS
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import did_you_mean
from armor_tui.policy.judging.verdict import ARMOR, ENFORCERS
from armor_tui.version import __version__

LANGUAGE_WORDS = ("policy", "profile", "mcp", "command-policy", "ticket", "yes", "no", "say", "help", "armor")
_EXAMPLES = """\
changing the policy (each has its own --help):
  policy                add, remove, move and list rules; templates, guards, history
  profile               save the rules under a name, and switch between names
  mcp                   trust, hold or deny an MCP server; `mcp serve` starts ours
  command-policy        regex allow and block lists, mapped to scopes
  ticket                one ticket's own patterns
  yes, no               apply or discard the staged proposal
  say                   the older sentences, such as 'Policy new: deny bash'

examples:
  armor                        open the editor on the active policy
  armor demo                   try the editor on a scratch copy of a sample
  armor test 'git push -f'     judge a shell line, without running it
  armor policy template coding
  armor policy add deny writing in migrations
  armor yes
"""


Handler = Callable[[argparse.Namespace], int]


class _LazyModule:
    """Stands in for a module of handlers, and imports it only when one of them is called."""

    def __init__(self, name: str) -> None:
        self._name = f"armor_tui.cli.{name}"

    def __getattr__(self, handler: str) -> Handler:
        return lambda arguments: getattr(import_module(self._name), handler)(arguments)


if TYPE_CHECKING:
    from armor_tui.cli import (
        access,
        approving,
        catalogue,
        editor,
        enforcing,
        judging,
        log,
        recovering,
        replaying,
        reviewing,
        sandbox_run,
        sandboxing,
        sharing,
    )
else:
    approving, log = map(_LazyModule, ("approving", "log"))
    recovering, sandboxing, sandbox_run = map(_LazyModule, ("recovering", "sandboxing", "sandbox_run"))
    catalogue, editor, enforcing, judging = map(_LazyModule, ("catalogue", "editor", "enforcing", "judging"))
    access, replaying, reviewing, sharing = map(_LazyModule, ("access", "replaying", "reviewing", "sharing"))


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if unknown := re.match(r"argument COMMAND: invalid choice: '(.*?)' \(choose from (.*)\)", message):
            choices = [*re.findall(r"[\w-]+", unknown[2]), *LANGUAGE_WORDS]
            raise ArmorError(
                f'There is no command "{unknown[1]}".{did_you_mean(unknown[1], choices)} See `armor --help`.'
            )
        raise ArmorError(f"{message}. See `{self.prog} --help`.")


class _Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self.subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command")

    def add(self, name: str, handler: Handler, purpose: str, *examples: str) -> argparse.ArgumentParser:
        command = self.subparsers.add_parser(
            name,
            help=purpose,
            description=f"{purpose[0].upper()}{purpose[1:]}.",
            epilog="examples:\n" + "\n".join(f"  armor {name} {example}" for example in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        command.set_defaults(handler=handler)
        _add_policy(command, argparse.SUPPRESS)
        return command


def _add_policy(parser: argparse.ArgumentParser, default: str | None) -> None:
    parser.add_argument(
        "--policy", metavar="FILE", default=default, help="the policy file; side files go beside it"
    )


def _flag(command: argparse.ArgumentParser, name: str, purpose: str) -> None:
    command.add_argument(name, action="store_true", help=purpose)


def _add_opening(commands: _Commands) -> None:
    edit = commands.add("edit", editor.edit, "open the editor", "team/policy.json")
    edit.add_argument("file", nargs="?", metavar="FILE", help="by default, the active policy")
    demo = commands.add("demo", editor.demo, "open the editor on a scratch copy of a sample", "read-only")
    demo.add_argument("sample", nargs="?", metavar="SAMPLE")

    test = commands.add(
        "test",
        judging.test,
        "judge calls without running them",
        "'git push -f'",
        """--tool mcp__db__query --input '{"sql": "drop table t"}'""",
        "--calls calls.jsonl --json",
    )
    test.add_argument("line", nargs="?", metavar="LINE", help="a shell line; with none, the saved tests run")
    test.add_argument("--tool", metavar="NAME", help="judge a call of this tool")
    test.add_argument("--input", metavar="JSON", help="that call's input")
    test.add_argument("--calls", metavar="FILE", help="judge a call a line; - is standard input")
    test.add_argument("--enforcer", choices=ENFORCERS, default=ARMOR, help="armorcodex predicts the plugin")
    _flag(test, "--pending", "judge under the waiting proposal")
    test.add_argument("--cwd", metavar="FOLDER", help="the folder the call runs in")
    test.add_argument("--root", metavar="FOLDER", help="the project; by default, the work tree around --cwd")
    for scope in ("workspace", "project", "ticket"):
        test.add_argument(f"--{scope}", metavar="NAME", help=f"the call's {scope}, for Command Policies")
    test.add_argument(
        "--plan", metavar="TOOLS", action="append", help="the intent plan: tools, with commas between"
    )
    _flag(test, "--all", "trace every rule, and say where the plugin would disagree")
    _flag(test, "--json", "print a JSON line for each call")

    grid = commands.add("access", access.access, "show what the agent may do, and where", "", "--pending")
    _flag(grid, "--pending", "under the waiting proposal")
    _flag(grid, "--json", "print JSON")

    known = commands.add(
        "catalogue", catalogue.catalogue, "show what programs are known to do", "", "git push"
    )
    known.add_argument("words", nargs="*", metavar="PROGRAM", help="a program, and perhaps a subcommand")
    _flag(known, "--json", "print JSON")


def _add_reviewing(commands: _Commands) -> None:
    check = commands.add(
        "check",
        reviewing.check,
        "run the checks and the saved tests; exit 1 on a risk",
        "--policy team/policy.json",
    )
    _flag(check, "--pending", "check the waiting proposal")
    _flag(check, "--all", "list the accepted findings too")
    check.add_argument(
        "--enforcer", choices=ENFORCERS, default=ARMOR, help="armorcodex: as if the plugin alone enforced"
    )
    diff = commands.add(
        "diff",
        reviewing.show_diff,
        "prove what a change does to every call",
        "",
        "old.json new.json --no-new-access",
        "--base origin/main --policy .armor-policy.json --format markdown",
    )
    diff.add_argument(
        "files", nargs="*", metavar="OLD NEW", help="by default, the active policy and the proposal"
    )
    _flag(diff, "--no-new-access", "exit 1 on new access, a newly accepted risk or a failing test")
    diff.add_argument("--base", metavar="REF", help="compare --policy FILE with this git revision of it")
    diff.add_argument("--format", choices=("text", "markdown"), default="text", help="markdown: as a comment")
    check.add_argument("--format", choices=("text", "sarif"), default="text", help="sarif: for code scanning")
    replay = commands.add(
        "replay", replaying.replay, "judge the calls in the agents' logs", "", "--pending ~/.codex/sessions"
    )
    _flag(replay, "--pending", "show what the waiting proposal would change")
    suggest = commands.add(
        "suggest", replaying.suggest, "propose narrow allow rules from the logs", "--stage"
    )
    _flag(suggest, "--stage", "stage them as a proposal")
    for command in (replay, suggest):
        command.add_argument(
            "paths", nargs="*", metavar="PATH", help="log files or folders; by default, the usual ones"
        )
    for command in (check, diff, replay, suggest):
        _flag(command, "--json", "print JSON")


def _add_enforcing(commands: _Commands) -> None:
    install = commands.add(
        "install", enforcing.install, "add the hook and the MCP server to an agent (a person only)", "codex"
    )
    uninstall = commands.add("uninstall", enforcing.uninstall, "take them out again (a person only)", "codex")
    hook = commands.add(
        "hook", enforcing.hook, "answer one hook event from standard input", "codex --wait 60 < event.json"
    )
    for command in (install, uninstall, hook):
        command.add_argument("agent", choices=list(DIALECTS))
    for command in (install, uninstall):
        _flag(command, "--dry-run", "only show what would change")
    for command in (install, hook):
        _flag(command, "--auto-approve", "answer the agent's prompt for commands that Command Policies allow")
        _flag(command, "--skip-prompts", "spare the agent's prompt for calls that act rules allow")
        _flag(command, "--allow-acp", "let an editor start Gemini CLI, though no call is checked there")
        _flag(command, "--no-sandbox", "leave the code that a call runs unbound by the rules")
    _flag(hook, "--sandbox", "start a call that runs code in a sandbox")
    hook.add_argument(
        "--wait", metavar="SECONDS", help="how long a held call waits; by default 120 while an editor is open"
    )
    recover = commands.add(
        "recover",
        recovering.recover,
        "put your rules back in force after the plugin rewrote their file (a person only)",
        "",
    )
    for command in (hook, recover):
        command.add_argument(
            "--data", metavar="FOLDER", help="the side files' folder, if it is not the policy file's"
        )
    doctor = commands.add("doctor", enforcing.doctor, "say what is enforcing what, and what is wrong", "")
    _flag(doctor, "--json", "print JSON")


def _add_approving(commands: _Commands) -> None:
    approvals = commands.add("approvals", approving.list_held, "list the calls that are held", "", "--given")
    _flag(approvals, "--given", "only those that are approved for their whole session")
    _flag(approvals, "--json", "print JSON")
    approve = commands.add(
        "approve", approving.approve, "let a held call through (a person only)", "3fa9c21e"
    )
    _flag(approve, "--for-ticket", "each time, for the rest of its session or ticket")
    reject = commands.add(
        "reject", approving.reject, "refuse a held call, or take an approval back (a person only)", "3fa9c21e"
    )
    for command in (approve, reject):
        command.add_argument("id", metavar="ID")
    away = commands.add(
        "away", approving.away, "queue what would be asked (a person only)", "", "for 8 hours"
    )
    away.add_argument("words", nargs="*", metavar="for TIME", help="by default, until `armor back`")
    commands.add("back", approving.back, "be asked again (a person only)", "")
    logged = commands.add(
        "log", log.log, "show what the agents did, by session", "--since 8h", "--session 54d0ada6"
    )
    logged.add_argument("--since", metavar="TIME", help="only the last 30m, 8h or 2d")
    logged.add_argument(
        "--session", metavar="ID", help="every call of this session; the start of its id will do"
    )
    _flag(logged, "--json", "print JSON")


def _add_needs(commands: _Commands) -> None:
    # The hook has done all the work by the time that it runs.
    needs = commands.add(
        "needs",
        lambda _: 0,
        "ask that the rest of a line have more open in its sandbox",
        ".env ~/lib && pytest",
        "--read ~/data --env API_TOKEN --docker && make test",
    )
    needs.add_argument("paths", nargs="*", metavar="PATH", help="a secret to use, or another path to write")
    needs.add_argument("--read", metavar="PATH", action="append", help="a path to read")
    needs.add_argument("--env", metavar="NAME", action="append", help="a secret variable to use")
    _flag(needs, "--docker", "Docker's socket")


def _add_sharing(commands: _Commands) -> None:
    shared = commands.add(
        "shared",
        sharing.shared,
        "list a team's policy files; trust, add or remove one (a person only)",
        "list",
        "trust",
        "add ~/team/base.armor-policy.json",
    )
    shared.add_argument("action", nargs="?", choices=("list", "trust", "add", "remove"), default="list")
    shared.add_argument("file", nargs="?", metavar="FILE", help="for trust, by default this project's")
    _flag(shared, "--json", "print the list as JSON")


def _add_sandbox(commands: _Commands) -> None:
    sandbox = commands.add(
        "sandbox",
        sandboxing.show,
        "show what the code that a call runs may write and read",
        "show",
        "show 'npm test' --json",
        "run 'npm test'",
    )
    sandbox.set_defaults(line=None, json=False)
    actions = sandbox.add_subparsers(title="actions", metavar="ACTION")
    show = actions.add_parser("show", help="print what is writable, read-only and hidden", allow_abbrev=False)
    show.add_argument("line", nargs="?", metavar="LINE", help="a shell line; by default, any allowed script")
    _flag(show, "--json", "print JSON")
    _add_policy(show, argparse.SUPPRESS)
    trying = actions.add_parser("run", help="run a line as an allowed call would be", allow_abbrev=False)
    trying.add_argument("line", metavar="LINE", help="a shell line, in quotes")
    trying.set_defaults(handler=sandbox_run.run)
    _add_policy(trying, argparse.SUPPRESS)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="armor",
        description="Edit the policy that decides what an AI coding agent may run.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"armor-tui {__version__}")
    _add_policy(parser, None)
    parser.set_defaults(handler=editor.edit, file=None)
    commands = _Commands(parser)
    _add_opening(commands)
    _add_reviewing(commands)
    _add_sharing(commands)
    _add_enforcing(commands)
    _add_approving(commands)
    _add_sandbox(commands)
    _add_needs(commands)
    return parser
