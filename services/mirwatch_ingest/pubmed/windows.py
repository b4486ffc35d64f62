"""Searches that are halved until each half fits under PubMed's cap."""

from datetime import date, timedelta

from msgspec import Struct
from msgspec.structs import replace

from mirwatch_ingest.pubmed.client import Client
from mirwatch_ingest.pubmed.replies import CAP, RefusedError

DAY = timedelta(1)
OVERLAP = 7 * DAY  # how late a record may still show up under an earlier day
FIRST_DAY = date(1780, 1, 1)
LAST_PMID = 2**27


class Window(Struct, frozen=True):
    """The hits of a search that were created on certain days and have certain PMIDs."""

    search: str
    created: tuple[date, date] | None = None
    pmids: tuple[int, int] | None = None

    @property
    def term(self) -> str:
        term = dated(self.search, *self.created, "crdt") if self.created else self.search
        return f"{term} AND {self.pmids[0]}:{self.pmids[1]}[uid]" if self.pmids else term

    def halves(self, today: date) -> list["Window"]:
        """The older half, then the newer."""
        first, last = self.created or (FIRST_DAY, today + DAY)
        if first < last:
            day = first + (last - first) // 2
            return [replace(self, created=days) for days in ((first, day), (day + DAY, last))]
        low, high = self.pmids or (1, LAST_PMID)
        if high - low < CAP:
            raise RefusedError.because(f"it cannot list the more than {CAP:,} records of {first}")
        middle = (low + high) // 2
        return [replace(self, pmids=pmids) for pmids in ((low, middle), (middle + 1, high))]


def dated(search: str, first: date, last: date, field: str) -> str:
    return f"{search} AND {first:%Y/%m/%d}:{last:%Y/%m/%d}[{field}]"


def search_last(client: Client, windows: list[Window], today: date) -> set[int]:
    """Take the last window off the list and give its PMIDs, or else leave its halves there."""
    hits = client.search(windows[-1].term)
    fits = hits.total <= CAP
    windows[-1:] = [] if fits else windows[-1].halves(today)
    return hits.pmids if fits else set()
