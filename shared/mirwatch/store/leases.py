"""Leases, for work that only one process may do at a time. A killed holder's lease lapses."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, delete, select, update
from sqlalchemy.exc import DBAPIError

from mirwatch.errors import UnavailableError
from mirwatch.store.database import Database, upsert
from mirwatch.store.schema import leases

LEASE_SECONDS = 20.0


class LeaseLostError(UnavailableError):
    """Another process took the work over while this one was stalled."""


@dataclass(frozen=True)
class Lease:
    name: str
    holder: str

    @property
    def row(self) -> ColumnElement[bool]:
        return (leases.c.name == self.name) & (leases.c.holder == self.holder)

    def confirm(self, connection: Connection) -> None:
        """Call within the write that must happen only under this lease; it also renews it."""
        renewal = update(leases).where(self.row).values(held_until=time.time() + LEASE_SECONDS)
        if not connection.execute(renewal).rowcount:
            raise LeaseLostError(f"The lease on {self.name} has passed to another process.")


@contextmanager
def hold(db: Database, name: str) -> Iterator[Lease | None]:
    """The lease, kept up until the block ends, or None if another process has it."""
    lease = _acquire(db, name)
    if lease is None:
        yield None
        return
    try:
        with heartbeat(db, lease.confirm):
            yield lease
    finally:
        with db.write() as connection:
            connection.execute(delete(leases).where(lease.row))


def _acquire(db: Database, name: str) -> Lease | None:
    with db.write() as connection:
        now = time.time()
        if (connection.scalar(select(leases.c.held_until).where(leases.c.name == name)) or 0) > now:
            return None
        holder = secrets.token_hex(8)
        row = {"name": name, "holder": holder, "held_until": now + LEASE_SECONDS}
        upsert(connection, leases, [row])
    return Lease(name, holder)


@contextmanager
def heartbeat(db: Database, renew: Callable[[Connection], object]) -> Iterator[None]:
    """Run `renew` in a write of its own several times per lease period, until the block ends."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(LEASE_SECONDS / 4):
            # The work itself finds out about either when it next writes.
            with suppress(DBAPIError, LeaseLostError), db.write() as connection:
                renew(connection)

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
