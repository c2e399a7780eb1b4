"""Where and when a rule is typed or shown, for "this project" and "for 1 hour"."""

from armor_tui.acts.disk import escaped
from armor_tui.acts.location import Location, is_within
from armor_tui.base.named_tuple import NamedTuple

# In UTC, so that two times compare as texts.
TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"
EXPIRED = "expired"
UNITS = {"day": 86400, "hour": 3600, "minute": 60}


class Moment(NamedTuple):
    # As a rule's `projects` has it. Empty outside a project.
    project: str = ""
    # As a rule's `until` has it. Empty where the time is not known.
    now: str = ""

    def after(self, seconds: float) -> str:
        from datetime import datetime, timedelta

        return (datetime.fromisoformat(self.now) + timedelta(seconds=seconds)).strftime(TIME_FORMAT)

    def time_left(self, until: str) -> str:
        """Such as "59 min left"."""
        if not self.now:
            return f"until {until}"
        from datetime import datetime

        minutes = (datetime.fromisoformat(until) - datetime.fromisoformat(self.now)).total_seconds() / 60
        if minutes <= 0:
            return EXPIRED
        if minutes < 100:
            return f"{max(round(minutes), 1)} min left"
        return f"{minutes / 60:.0f} hours left" if minutes < 48 * 60 else f"{minutes / 1440:.0f} days left"


NO_MOMENT = Moment()


def moment_at(location: Location) -> Moment:
    """A work tree counts as its repository."""
    project = location.main_checkout or location.real_root or ""
    if project and is_within(project, location.real_home):
        project = "~" + project[len(location.real_home) :]
    return Moment(escaped(project), location.machine.now())
