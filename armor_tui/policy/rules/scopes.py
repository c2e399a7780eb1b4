"""What an act rule's aims, projects and time mean. A change here must keep `analysis/proof/acts/` true."""

from armor_tui.acts.act import WITH_PATHS, Aim, Kind, Place
from armor_tui.acts.location import Location, folders_above
from armor_tui.policy.rules.act_patterns import fits
from armor_tui.policy.rules.conditions import DEFAULT_BRANCH, HasAct

# The flags of `git push` that overwrite or remove a branch, each with its other spelling.
FORCING = {
    "--force": "-f",
    "-f": "--force",
    "--delete": "-d",
    "-d": "--delete",
    "--force-with-lease": "",
    "--mirror": "",
    "--prune": "",
}


def is_on(text: str, aim: Aim, *, is_allow: bool) -> bool:
    """An aim that is not known meets every deny and hold of its sort, and no allow."""
    sort, _, pattern = text.partition(":")
    if sort != aim.sort or not aim.name:
        return sort == aim.sort and not is_allow
    if text == DEFAULT_BRANCH:
        return aim.is_default
    return fits(pattern, aim.name) if is_allow else fits(pattern.lower(), aim.name.lower())


def may_allow_at(allow: HasAct, kind: Kind, place: Place | None) -> bool:
    """An aim or a project must not open more than the rule seems to say."""
    if allow.on:
        if kind in (Kind.WRITE, Kind.DELETE):
            return place is Place.PROJECT
        # `kubectl exec` administers, and a rule must name that.
        return place is Place.SERVICE or (allow.kind is kind and (place is None or place in allow.places))
    is_confined = allow.projects and not (allow.kind or allow.places) and kind in WITH_PATHS
    return place is Place.PROJECT if is_confined else True


def unnamed_forcing(allow: HasAct, flags: frozenset[str]) -> list[str]:
    return sorted(
        flag
        for flag in flags & FORCING.keys()
        if flag not in allow.flags and FORCING[flag] not in allow.flags
    )


def is_expired(wanted: HasAct, now: str) -> bool:
    return bool(wanted.until) and now >= wanted.until


def is_in_force(wanted: HasAct, location: Location, *, is_allow: bool) -> bool:
    """In this session's project, and now."""
    if wanted.until and is_expired(wanted, location.machine.now()):
        return False
    return not wanted.projects or any(_is_the_project(text, location, is_allow) for text in wanted.projects)


def _is_the_project(text: str, location: Location, is_allow: bool) -> bool:
    """A deny or hold also covers the projects under a folder, and minds neither links nor letter case."""
    from armor_tui.acts.homes import folded

    folders = [location.real_root, location.main_checkout]
    if not is_allow:
        folders += (location.root, location.began_in, location.machine.resolve(location.began_in))
        folders += [above for folder in filter(None, folders) for above in ("/", *folders_above(folder))]
    fold = str if is_allow else folded
    return any(
        _fits_a_folder(fold(pattern).split("/"), fold(folder).rstrip("/").split("/"))
        for pattern in _spellings(text, location)
        for folder in filter(None, folders)
    )


def _spellings(text: str, location: Location) -> set[str]:
    """The pattern from the root, as it is written and with the links of its plain start followed."""
    from armor_tui.acts.disk import escaped, plain_start

    home = location.machine.home
    whole = (escaped(home) + text[1:] if text.startswith("~") else text).rstrip("/")
    start = plain_start(whole)
    return {whole, escaped(location.machine.resolve(start)).rstrip("/") + whole[len(start.rstrip("/")) :]}


def _fits_a_folder(pattern: list[str], names: list[str]) -> bool:
    from fnmatch import fnmatchcase

    # How many of the names the pattern so far may have taken.
    taken = {0}
    for segment in pattern:
        if segment == "**":
            taken = set(range(min(taken, default=len(names) + 1), len(names) + 1))
        else:
            taken = {at + 1 for at in taken if at < len(names) and fnmatchcase(names[at], segment)}
    return len(names) in taken
