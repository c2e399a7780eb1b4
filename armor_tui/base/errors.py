"""The errors that a user reads, and the limits past which input is refused."""

MAX_FILE_BYTES = 64 * 2**20
MAX_RULES = 20_000
MAX_CALL_BYTES = 8 * 2**20
MAX_NESTING = 64
MAX_NAME = 500


class ArmorError(Exception):
    """Bad usage or input. The message names the place and the cure."""

    exit_code = 2


class Refusal(ArmorError):
    """A well-formed request that is not granted."""

    exit_code = 1
