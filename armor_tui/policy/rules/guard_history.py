"""Every regex that a guard has had, so that a policy written by an older release keeps its guards' names."""

from typing import NamedTuple

from armor_tui.policy.rules.rule import Effect


class GuardForm(NamedTuple):
    name: str
    effect: Effect
    tool: str
    length: int
    digest: str


# A changed regex gets a new row. A row that has been in a release is never removed.
FORMS = (
    # 0.1.0
    GuardForm("force-push", Effect.DENY, "bash", 747, "a27ec6351416a2a3847c5b5836e1834b"),
    GuardForm("wipe", Effect.DENY, "bash", 931, "7b7ac8eff30cd37a5d7029482e0bae26"),
    GuardForm("secrets", Effect.DENY, "bash", 599, "13df3240a3d9bf85a2ed2a663ca2a560"),
    GuardForm("secrets", Effect.DENY, "*", 660, "3e0787f36837983b227447745fa7cd0e"),
    GuardForm("pipe-to-shell", Effect.DENY, "bash", 945, "fd5f41e53e63a85df5164ef3289b4b2a"),
    GuardForm("interactive-shell", Effect.HOLD, "bash", 1028, "a68ab07de3ebd57907eded8b54d869d9"),
    GuardForm("discard-work", Effect.DENY, "bash", 1225, "36d997868eefd83aedf474987bf62ad4"),
    GuardForm("sudo", Effect.DENY, "bash", 402, "3bdccf7bc51e4e9d30e096b4f4b79d24"),
)
_LENGTHS = {form.length for form in FORMS}


def digest_of(pattern: str) -> str:
    import hashlib  # Here, since the hook seldom needs it.

    return hashlib.sha256(pattern.encode(errors="surrogatepass")).hexdigest()[:32]


def recorded_forms(pattern: str) -> list[GuardForm]:
    digest = digest_of(pattern) if len(pattern) in _LENGTHS else None
    return [form for form in FORMS if form.digest == digest]
