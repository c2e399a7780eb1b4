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
    # Since 0.1.0
    GuardForm("force-push", Effect.DENY, "bash", 1020, "4bebc4e8df1393b3d41a3c427cef3caf"),
    GuardForm("wipe", Effect.DENY, "bash", 2365, "42d2f2eeccc6ea9abb86a0d61ba05a4d"),
    GuardForm("secrets", Effect.DENY, "bash", 1232, "3c567a8c0ca5488dd1ec70faef3a96f9"),
    GuardForm("secrets", Effect.DENY, "*", 1044, "958833194576bbe4b0f53db579b1d4e5"),
    GuardForm("pipe-to-shell", Effect.DENY, "bash", 1331, "bc9927666b8fec0c56de7b793ad5a96c"),
    GuardForm("interactive-shell", Effect.HOLD, "bash", 1301, "22d4d9780e77fb1e48ed30b72f81b2c4"),
    GuardForm("discard-work", Effect.DENY, "bash", 1498, "9790cc2b7b645bf9036ed54722f22565"),
    GuardForm("sudo", Effect.DENY, "bash", 675, "618987fc25d3334a9c519188991530f8"),
)
_LENGTHS = {form.length for form in FORMS}


def digest_of(pattern: str) -> str:
    import hashlib  # Here, since the hook seldom needs it.

    return hashlib.sha256(pattern.encode(errors="surrogatepass")).hexdigest()[:32]


def recorded_forms(pattern: str) -> list[GuardForm]:
    digest = digest_of(pattern) if len(pattern) in _LENGTHS else None
    return [form for form in FORMS if form.digest == digest]
