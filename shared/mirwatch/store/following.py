"""How following PubMed is going, as ingest reports it to the other services."""

from msgspec import Struct
from sqlalchemy import Connection

from mirwatch.store import state


class Following(Struct, frozen=True, kw_only=True):
    backfill_total: int = 0
    backfill_done: int = 0
    complete: bool = False  # a backfill has finished
    polled_at: float | None = None  # the last good poll
    problem: str = ""  # one sentence for users, while PubMed cannot be followed

    @property
    def backfilling(self) -> bool:
        return self.backfill_total > 0 and not self.complete


def get(connection: Connection) -> Following:
    return state.get(connection, "following", Following) or Following()


def put(connection: Connection, following: Following) -> None:
    state.put(connection, "following", following)
