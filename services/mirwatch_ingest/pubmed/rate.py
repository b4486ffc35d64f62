"""NCBI's rate limit, shared by all our processes through the database.

There are as many slots as requests allowed in a second. A request holds its slot until a second
after its reply begins, so no delay here or on the network can bunch arrivals past the limit.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Connection, extract, func, select

from mirwatch.store import state
from mirwatch.store.database import Database

HOLD_PERIODS = 20  # after which the slot of a killed process is free again


@dataclass(frozen=True)
class RateLimit:
    db: Database
    requests: int
    period_seconds: float

    @contextmanager
    def slot(self) -> Iterator[None]:
        name = self._take()
        try:
            yield
        finally:
            with self.db.write() as connection:
                state.put(connection, name, self._now(connection) + self.period_seconds)

    def _take(self) -> str:
        names = [f"pubmed.slot.{number}" for number in range(self.requests)]
        hold = HOLD_PERIODS * self.period_seconds
        while True:
            with self.db.write() as connection:
                now = self._now(connection)
                waits = {name: (state.get(connection, name, float) or 0) - now for name in names}
                for name, wait in waits.items():
                    if not 0 < wait <= hold:  # longer than that: the clock has been set back
                        state.put(connection, name, now + hold)
                        return name
            time.sleep(min(*waits.values(), self.period_seconds))

    def _now(self, connection: Connection) -> float:
        """The database's clock, since machines' own may disagree."""
        if self.db.file:
            return time.time()
        return float(
            connection.execute(select(extract("epoch", func.clock_timestamp()))).scalar_one()
        )
