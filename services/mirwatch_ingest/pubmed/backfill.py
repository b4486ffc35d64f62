"""Listing all that PubMed already had when we began to follow a query, newest first."""

from datetime import date
from typing import Self

import structlog
from msgspec import Struct, field

from mirwatch_ingest.pubmed.client import Client
from mirwatch_ingest.pubmed.replies import RefusedError
from mirwatch_ingest.pubmed.windows import DAY, FIRST_DAY, OVERLAP, Window, search_last

log = structlog.get_logger()


class Backfill(Struct, kw_only=True):
    total: int
    done: int = 0
    # Polls search the same days, and a day cannot say which of its records came before we began.
    # So these windows are listed at the start, and their PMIDs kept as `old`.
    recent: list[Window]
    earlier: list[Window]
    old: set[int] = field(default_factory=set)
    pending: list[int] = field(default_factory=list)

    @classmethod
    def begin(cls, client: Client, search: str, since: date, today: date) -> Self:
        """`since` is the first day that may still be running somewhere."""
        return cls(
            total=_count(client, search, today),
            recent=[Window(search, (since - OVERLAP, today + DAY))],
            earlier=[Window(search, (FIRST_DAY, since - OVERLAP - DAY))],
        )

    @property
    def finished(self) -> bool:
        return not (self.recent or self.earlier or self.pending)

    @property
    def must_search(self) -> bool:
        return bool(self.recent or not self.pending)

    def search(self, client: Client, today: date) -> None:
        windows = self.recent or self.earlier
        found = search_last(client, windows, today)
        if windows is self.recent:
            self.old |= found
        self.pending += sorted(found, reverse=True)


def _count(client: Client, search: str, today: date) -> int:
    hits = client.search(Window(search, (FIRST_DAY, today + DAY)).term, limit=0)
    if hits.total and hits.dropped:
        unknown = ", ".join(hits.dropped)
        # With every term dropped, the dates alone would match all of PubMed.
        if not client.search(search, limit=0).total:
            raise RefusedError.because(f"it knows no term of MIRWATCH_PUBMED_QUERY: {unknown}")
        log.warning("PubMed ignores terms of the query that it does not know", terms=unknown)
    return hits.total
