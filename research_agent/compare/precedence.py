"""Which of several disagreeing documents applies."""

from collections.abc import Sequence
from typing import Literal

from research_agent.library.profiles import Profile

Reason = Literal["amendment", "later_effective_date", "others_not_in_force", "undecided"]


def leader(profiles: Sequence[Profile]) -> tuple[int | None, Reason]:
    """Which position prevails, and why."""
    live = [index for index, each in enumerate(profiles) if each.in_force]
    if len(live) == 1:
        return live[0], "amendment" if profiles[live[0]].status == "amendment" else "others_not_in_force"
    amendments = [index for index in live if profiles[index].status == "amendment"]
    dates = [profiles[index].effective or "" for index in live]
    if len(amendments) == 1 and (profiles[amendments[0]].effective or max(dates)) >= max(dates):
        return amendments[0], "amendment"
    dated = [index for index in live if profiles[index].effective]
    if live and set(dated) >= set(amendments or live) and dates.count(max(dates)) == 1:
        return live[dates.index(max(dates))], "later_effective_date"
    return None, "undecided"
