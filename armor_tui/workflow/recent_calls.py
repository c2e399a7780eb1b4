"""What a change would have done with the hook's latest calls."""

from collections.abc import Sequence

from armor_tui.analysis.replay import Replay, counted, replay
from armor_tui.policy.policies import Policies
from armor_tui.storage.calls.decided import Decided

_RECENT_CALLS = 1000


def replay_recent(newest_first: Sequence[Decided], before: Policies, after: Policies) -> Replay:
    recent = newest_first[:_RECENT_CALLS]
    sessions = {each.entry.get("session") for each in recent} - {None, ""}
    return replay(counted(each.call for each in recent), before, after, len(sessions))
