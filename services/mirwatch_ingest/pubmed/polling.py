"""Finding the records that are new, revised, newly indexed or retracted since the last poll.

PubMed's dates are whole days, so a second revision on one day moves none of them. Records revised
or indexed on a day that was still running at the last poll are therefore always fetched. Of every
other search, only the PMIDs are fetched that the same search did not list last time.
"""

from datetime import UTC, date, datetime, timedelta
from typing import Self

from msgspec import Struct, field

from mirwatch_ingest.pubmed.client import Client
from mirwatch_ingest.pubmed.windows import DAY, OVERLAP, Window, dated, search_last

Listed = dict[str, set[int]]  # PMIDs by search

_CHANGES = ("lr", "mhda")
_FLAGS = ("hasretractionin", "hasexpressionofconcernin")


def first_running_day(moment: float) -> date:
    """The earliest day that has not yet ended in every time zone."""
    return (datetime.fromtimestamp(moment, UTC) - timedelta(hours=12)).date()


class Poll(Struct, kw_only=True):
    began: float
    windows: list[Window]
    running: list[str]  # the searches on running days
    listed: Listed = field(default_factory=dict)
    pending: list[int] = field(default_factory=list)

    @classmethod
    def begin(cls, search: str, since: date, today: date, now: float) -> Self:
        running = [dated(search, since, today + DAY, each) for each in _CHANGES]
        ended = [dated(search, since - OVERLAP, since - DAY, each) for each in _CHANGES]
        flagged = [f"{search} AND {flag}" for flag in _FLAGS]
        # Searched last, so that a paper which appears meanwhile is never taken for an old one.
        created = Window(search, (since - OVERLAP, today + DAY))
        return cls(
            began=now, windows=[created, *map(Window, running + ended + flagged)], running=running
        )

    def search(self, client: Client, today: date) -> None:
        search = self.windows[-1].search
        self.listed.setdefault(search, set()).update(search_last(client, self.windows, today))

    def changed_since(self, before: Listed) -> set[int]:
        return set().union(*(pmids - before.get(s, set()) for s, pmids in self.listed.items()))

    @property
    def settled(self) -> Listed:
        """What the next poll need not fetch again."""
        return {
            search: pmids for search, pmids in self.listed.items() if search not in self.running
        }
