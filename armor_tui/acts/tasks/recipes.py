"""The acts that a task gets from its recipe."""

from collections.abc import Callable, Iterator
from importlib import import_module

from armor_tui.acts.act import MADE, Act, Kind, Place
from armor_tui.acts.listings import CannotTell
from armor_tui.acts.location import Location
from armor_tui.acts.program_call import ProgramCall
from armor_tui.acts.runners import TASK_RUNNERS
from armor_tui.acts.tasks.files import Recipe

_MOST_RECIPES = 1000
# Gives the acts of a line in a folder, and the task runners that it calls in turn.
Follow = Callable[[str, str, Location], tuple[list[Act], list[ProgramCall]]]


def _recipes(call: ProgramCall) -> Iterator[Recipe]:
    module, _, function = TASK_RUNNERS[call.name].partition(".")
    of_folder = getattr(import_module(f"armor_tui.acts.tasks.{module}"), function)
    for folder in call.folders:
        if MADE not in folder:
            yield from of_folder(call, folder)
            if call.sorted.subcommands[:2] == ("pkg", "set"):
                call.location.disk.written.add(f"{folder}/package.json")


def _counts(act: Act) -> bool:
    """Whatever else a recipe does is part of running it."""
    reads_a_secret = act.place is Place.SECRETS and act.kind not in (Kind.WRITE, Kind.DELETE)
    return not act.is_tentative and (reads_a_secret or act.kind in (Kind.SEND, Kind.ADMIN))


def _apart(location: Location) -> Location:
    """With the line's changes so far. What a recipe writes is not taken for a file that the line made."""
    old, new = location.disk, location.disk.before_a_line()
    new.written, new.filled, new.unseen = set(old.written), list(old.filled), list(old.unseen)
    # A recipe's lines each start a shell, but a branch that one switches to stays for the next.
    new.switches, new.unsettled = old.switches, set(old.unsettled)
    return location._replace(disk=new)


def task_acts(call: ProgramCall, follow: Follow) -> list[Act]:
    """They are the call's own, so a rule by `command` names the task and not what is in it."""
    location = call.location
    if not location.disk.is_folder(location.cwd):
        return []
    acts: list[Act] = []
    waiting, seen = [call], set[Recipe]()
    while waiting:
        try:
            for recipe in _recipes(waiting.pop()):
                if recipe in seen:
                    continue
                seen.add(recipe)
                if len(seen) > _MOST_RECIPES:
                    raise CannotTell
                found, calls = follow(recipe.line, recipe.folder, _apart(location))
                acts += (
                    act._replace(flag="", is_apart=False, way_round=None) for act in found if _counts(act)
                )
                waiting += calls
        except CannotTell:
            acts.append(Act(Kind.UNKNOWN, target="a task whose recipe cannot be told", flag=MADE))
    invocation = next((act.invocation for act in call.acts), None)
    return [act._replace(invocation=invocation) for act in acts]
