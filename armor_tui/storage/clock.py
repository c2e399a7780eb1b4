"""Times, as the plugin writes them."""

from collections.abc import Callable
from datetime import UTC, datetime

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def local_time(stamp: str | None, pattern: str = "%Y-%m-%d %H:%M") -> str:
    try:
        return datetime.fromisoformat(stamp or "").astimezone().strftime(pattern)
    except (ValueError, OverflowError):
        return stamp or ""
