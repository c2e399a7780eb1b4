from armor_tui.acts.calls import line_doings
from armor_tui.acts.ground import Machine, ground_of
from armor_tui.shell.reader import read_line

GROUND = ground_of(Machine())


def all_acts(line, ground=GROUND):
    return [act for doing in line_doings(read_line(line), ground) for act in doing.acts]


def named(acts):
    """As an example writes them. `harmless` is left out beside anything else."""
    names = {f"{act.kind} {act.place or ''}".strip() for act in acts if not act.is_tentative}
    return names - {"harmless"} or names


def acts_of(line, ground=GROUND):
    return named(all_acts(line, ground))


def listed(text):
    names = {name.strip() for name in text.split(",")}
    return names - {"harmless"} or names
