"""Which variables hold a secret, and the shell's options that print or export them."""

import re
from collections.abc import Iterator

from armor_tui.acts.act import MADE, Act, Kind, Place
from armor_tui.acts.arguments import INHERITED, Arg, Values, expand
from armor_tui.acts.location import Location
from armor_tui.acts.machine import Machine
from armor_tui.acts.program_call import ProgramCall
from armor_tui.acts.sensitive import is_secret_variable
from armor_tui.acts.state import ShellState
from armor_tui.shell.command import Command

# An option is kept among the variables, under a name that no variable can have.
_TRACES, _ECHOES, _EXPORTS = "-x", "-v", "-a"
_LONG_NAMES = {"xtrace": _TRACES, "verbose": _ECHOES, "allexport": _EXPORTS}
_ON, _OFF = Arg("on"), Arg("off")
# Each text that `credentials.is_credential` accepts has one of these.
_SIGNS = (
    "ghp_ gho_ ghu_ ghs_ ghr_ _pat_ glpat- npm_ pypi- xox sk- k_live_ hf_ AIza AKIA ASIA eyJ KEY-".split()
)
_ANY_CASE = ("://", "authorization:", "token:", "key:", "cookie:")
_TRACING_SHELL = r"(?:^|[\s/])(?:ba|z|da|k)?sh(?: +[-+]\w+| +--\w+| +[a-z]+)*? +(?:-[a-z]*x|-[a-z]*o +xtrace)"


def _is_credential(value: str) -> bool:
    # Most values have no sign of one, and the hook then imports nothing.
    has_a_sign = any(sign in value for sign in _SIGNS) or any(sign in value.lower() for sign in _ANY_CASE)
    if len(value) < 12 or not has_a_sign:
        return False
    from armor_tui.acts.credentials import is_credential

    return is_credential(value)


def is_secret_in(name: str, machine: Machine) -> bool:
    """By its name, or by its value there."""
    return is_secret_variable(name) or _is_credential(machine.variables(name) or "")


def inherits_a_secret(name: str, location: Location) -> bool:
    """For a variable that the line has not set."""
    if is_secret_variable(name):
        return True
    if not name.isidentifier() or name == "_":
        return False
    return location.disk.has_used_a_secret or _is_credential(location.machine.variables(name) or "")


def marked(name: str, values: tuple[Arg, ...], location: Location) -> tuple[Arg, ...]:
    """The values that a variable may have, with `has_secret` on those that are one."""
    return tuple(
        value._replace(has_secret=True)
        if (inherits_a_secret(name, location) if value == INHERITED else _is_credential(value.text))
        else value
        for value in values
    )


def _is_on(option: str, state: ShellState) -> bool:
    return _ON in state.variables.get(option, ())


def after_set(command: Command, call: ProgramCall, state: ShellState) -> ShellState:
    """After `set` or `shopt`. Only the builtin itself, plainly written, is trusted to turn an option off."""
    if any(arg.is_made for arg in call.args) and call.args[0].text != "--":
        return state.having(_TRACES, [_ON]).having(_EXPORTS, [_ON])
    is_the_builtin = command.stages == (0,) and command.words[0].value == "set" and not command.wrappers
    turns_on = True
    for text in (arg.text for arg in call.args):
        if text.startswith(("-", "+")) and text.strip("-"):
            turns_on = text.startswith("-")
            options = [f"-{letter}" for letter in text[1:]]
        elif text.isalpha():
            options = [_LONG_NAMES.get(text, "")]
        else:
            break
        for option in set(options) & set(_LONG_NAMES.values()):
            if turns_on or is_the_builtin:
                state = state.having(option, [_ON if turns_on else _OFF])
    return state


def exports_all(state: ShellState) -> bool:
    return _is_on(_EXPORTS, state)


def options_of(state: ShellState) -> dict[str, tuple[Arg, ...]]:
    return {name: state.variables[name] for name in _LONG_NAMES.values() if name in state.variables}


def shown_secrets(
    command: Command, acts: list[Act], values: Values, state: ShellState, location: Location
) -> Iterator[Act]:
    """The secrets that a command with these acts prints, through a trace or with the whole environment."""
    traces = _is_on(_TRACES, state) or any(
        "sh " in text and re.search(_TRACING_SHELL, text) for text in command.wrappers
    )
    if traces and any(
        arg.has_secret for word in command.all_words for arg in expand(word, values, in_one_piece=True)
    ):
        yield Act(Kind.READ, Place.SECRETS)
    is_sourced = bool(command.words) and command.words[0].value in ("source", ".")
    for act in acts:
        if act.kind is Kind.USE and is_sourced and (traces or _is_on(_ECHOES, state)):
            yield act._replace(kind=Kind.READ)
        # Such as `env`, or `docker compose config`. MADE marks a secret that is only handed on as an argument.
        is_any_variable = act.kind is Kind.READ and act.place is Place.UNKNOWN and not act.target
        if is_any_variable and act.flag != MADE and location.disk.has_used_a_secret:
            yield act._replace(place=Place.SECRETS)
