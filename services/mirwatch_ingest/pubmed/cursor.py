"""Where following PubMed stands. Saved after each step, so a kill repeats at most one."""

from msgspec import Struct, field
from sqlalchemy import Connection

from mirwatch.store import following, state
from mirwatch.store.following import Following
from mirwatch_ingest.pubmed.backfill import Backfill
from mirwatch_ingest.pubmed.polling import Listed, Poll


class Cursor(Struct, kw_only=True):
    search: str  # the query, in brackets
    backfill: Backfill | None = None  # None until PubMed has first answered
    poll: Poll | None = None  # the one under way
    covered: float = 0  # every change before this moment is stored
    polled_at: float | None = None
    listed: Listed = field(default_factory=dict)  # by the last poll
    absent: dict[int, int] = field(default_factory=dict)  # listed but not delivered, and how often
    problem: str = ""
    failures: int = 0
    failed_at: float = 0

    @property
    def report(self) -> Following:
        backfill = self.backfill
        if backfill is None:
            return Following(problem=self.problem)
        return Following(
            backfill_total=backfill.done
            if backfill.finished
            else max(backfill.total, backfill.done),
            backfill_done=backfill.done,
            complete=backfill.finished,
            polled_at=self.polled_at,
            problem=self.problem,
        )


def load(connection: Connection, query: str) -> Cursor:
    """The stored cursor, or a new one if the query has changed."""
    stored, new = state.get(connection, "pubmed.cursor", Cursor), Cursor(search=f"({query})")
    return stored if stored and stored.search == new.search else new


def save(connection: Connection, cursor: Cursor) -> None:
    state.put(connection, "pubmed.cursor", cursor)
    following.put(connection, cursor.report)
