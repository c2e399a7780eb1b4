"""From judged areas to the few that a profile needs."""

from collections import Counter

from armor_tui.acts.location import folders_above, is_within
from armor_tui.sandbox.profile import Access, Area, CannotServe, Profile, innermost

# Each area is a mount, and a thousand take seconds.
_MOST_AREAS = 400


def with_fixed(areas: dict[str, Area], fixed: Area) -> dict[str, Area]:
    """A fixed area that closes takes all under it down to its own access, and opens nothing. One that opens replaces."""
    if not fixed.only_closes:
        return {path: area for path, area in areas.items() if not is_within(path, fixed.path)} | {
            fixed.path: fixed
        }
    around = innermost(areas, fixed.path)
    changed = {fixed.path: fixed} if around.access > fixed.access else {}
    for path, area in areas.items():
        if area.access > fixed.access and is_within(path, fixed.path):
            changed[path] = area._replace(access=fixed.access, why=fixed.why)
    return areas | changed


def without_repeats(areas: dict[str, Area]) -> list[Area]:
    """In order from the outside in, without those that the area around them makes needless."""
    kept: dict[str, Area] = {}
    for path in sorted(areas, key=lambda path: path.split("/")):
        if path == "/" or innermost(kept, path).access is not areas[path].access:
            kept[path] = areas[path]
    return list(kept.values())


def few_enough(areas: list[Area]) -> list[Area]:
    """Past the limit, the folder with the most closed files is closed whole."""
    while len(areas) > _MOST_AREAS:
        closed = [area for area in areas if area.access is not Access.WRITABLE]
        counts = Counter(folder for area in closed for folder in folders_above(area.path))
        crowded = [folder for folder, count in counts.items() if count > len(areas) // 10]
        if not crowded:
            raise CannotServe(
                f"the rules open more than {_MOST_AREAS} separate paths. Ask the user to name folders."
            )
        folder = max(crowded, key=len)
        around = Profile(tuple(areas)).area_of(folder)
        inside = min(
            (around, *(area for area in closed if is_within(area.path, folder))), key=lambda area: area.access
        )
        whole = Area(folder, inside.access, f"{inside.why}, for many files in it")
        areas = without_repeats(
            {area.path: area for area in areas if not is_within(area.path, folder)} | {folder: whole}
        )
    return areas


def pinned(areas: list[Area]) -> tuple[str, ...]:
    profile, own = Profile(tuple(areas)), {area.path for area in areas}
    above = {
        folder for area in areas if area.access is not Access.WRITABLE for folder in folders_above(area.path)
    }
    return tuple(sorted(folder for folder in above - own if profile.access_to(folder) is Access.WRITABLE))
