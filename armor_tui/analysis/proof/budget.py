"""A limit on the work of a proof, counted in steps so that an answer does not depend on the machine."""

from collections.abc import Callable


class Unknown(Exception):
    """The question cannot be settled. The message says why."""


class Cancelled(Exception):
    """Nobody wants the answer any more."""


def never() -> bool:
    return False


class Budget:
    def __init__(
        self, steps: int, is_cancelled: Callable[[], bool] = never, whole: "Budget | None" = None
    ) -> None:
        self.left, self.is_cancelled, self._whole = steps, is_cancelled, whole

    def part(self, steps: int) -> "Budget":
        """A smaller budget that draws on this one, so that one hard question cannot starve the rest."""
        return Budget(steps, self.is_cancelled, self)

    def spend(self, steps: int = 1) -> None:
        if self._whole:
            self._whole.spend(steps)
        elif self.is_cancelled():
            raise Cancelled
        self.left -= steps
        if self.left < 0:
            raise Unknown("there are too many cases to go through")
