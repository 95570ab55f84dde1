"""Which of several disagreeing documents applies."""

from collections.abc import Sequence
from typing import Literal

from research_agent.library.profiles import Profiles

Reason = Literal[
    "amendment", "later_effective_date", "only_one_dated", "later_edition", "others_not_in_force", "undecided"
]


def leader(sources: Sequence[str], profiles: Profiles) -> tuple[int | None, Reason]:
    """The place of the one that prevails, and why."""
    live = {at: profile for at, profile in enumerate(map(profiles.of, sources)) if profile.in_force}
    if len(live) == 1:
        [(only, profile)] = live.items()
        return only, "amendment" if profile.status == "amendment" else "others_not_in_force"
    amendments = [at for at, profile in live.items() if profile.status == "amendment"]
    dates = {at: profile.effective for at, profile in live.items() if profile.effective}
    last = max(dates.values(), default="")
    if len(amendments) == 1 and dates.get(amendments[0], last) == last:
        return amendments[0], "amendment"
    latest = [at for at, date in dates.items() if date == last]
    # An undated edition or amendment of the same document may well be the newer.
    rivals = {
        at for at in live if at not in dates and latest and sources[at] in profiles.related_to(sources[latest[0]])
    }
    if len(latest) == 1 and not rivals and set(amendments) <= dates.keys():
        return latest[0], "later_effective_date" if len(dates) > 1 else "only_one_dated"
    editions = {profile.edition_of or sources[at] for at, profile in live.items()}
    dated = sorted((profile.dated or "", at) for at, profile in live.items())
    if len(editions) == 1 and dated[0][0] and dated[-1][0] > dated[-2][0]:
        return dated[-1][1], "later_edition"
    return None, "undecided"
