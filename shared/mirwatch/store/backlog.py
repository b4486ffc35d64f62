"""The papers that wait to be tagged, and workers' claims on them."""

import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum

from sqlalchemy import ColumnElement, Connection, case, delete, func, literal, select, true, update

from mirwatch.store.changes import Cause
from mirwatch.store.database import Database, insert
from mirwatch.store.leases import LEASE_SECONDS
from mirwatch.store.schema import records, untagged

# The batch size at each attempt. A paper that crashes the tagger takes its batch down with it, so
# batches shrink until it fails alone; after the last attempt it is set aside.
BATCH_SIZES = (1000, 100, 10, 1, 1)

_waiting = untagged.c.attempts < len(BATCH_SIZES)


class Priority(IntEnum):
    FRESH = 0
    IMPORT = 1
    BULK = 2


@dataclass(frozen=True)
class Claim:
    token: str
    pmids: list[int]

    @property
    def rows(self) -> ColumnElement[bool]:
        """Those still ours: not revised meanwhile, and not taken over by another worker."""
        return untagged.c.pmid.in_(self.pmids) & (untagged.c.claim == self.token)


def add(connection: Connection, pmids: Iterable[int], cause: Cause, priority: Priority) -> None:
    """Queue papers. One that already waits keeps its weightier cause and its earlier turn."""
    if rows := [{"pmid": pmid} for pmid in pmids]:
        statement = insert(connection, untagged).values(**_unclaimed(), **_entry(cause, priority))
        connection.execute(
            statement.on_conflict_do_update(index_elements=["pmid"], set_=_merged(cause, priority)),
            rows,
        )


def add_all(connection: Connection) -> None:
    """Queue every stored paper for retagging, behind all other work."""
    values = _unclaimed() | _entry(Cause.RETAG, Priority.BULK)
    # SQLite needs a WHERE to tell the upsert's ON from a join's.
    everything = select(records.c.pmid, *map(literal, values.values())).where(true())
    statement = insert(connection, untagged).from_select(["pmid", *values], everything)
    connection.execute(
        statement.on_conflict_do_update(
            index_elements=["pmid"], set_=_merged(Cause.RETAG, Priority.BULK)
        )
    )


def _unclaimed() -> dict[str, object]:
    return {"attempts": 0, "claimed_until": 0.0}


def _entry(cause: Cause, priority: Priority) -> dict[str, object]:
    return {"cause": int(cause), "priority": int(priority), "queued_at": time.time()}


def _merged(cause: Cause, priority: Priority) -> dict[str, object]:
    old = untagged.c
    return _unclaimed() | {
        "claim": None,
        "error": None,
        "cause": case((old.cause > int(cause), old.cause), else_=int(cause)),
        "priority": case((old.priority < int(priority), old.priority), else_=int(priority)),
    }


def _claimable() -> ColumnElement[bool]:
    return _waiting & (untagged.c.claimed_until < time.time())


def has_claimable(connection: Connection) -> bool:
    return connection.scalar(select(untagged.c.pmid).where(_claimable()).limit(1)) is not None


def has_waiting(connection: Connection, cause: Cause) -> bool:
    one = select(untagged.c.pmid).where(_waiting, untagged.c.cause == int(cause)).limit(1)
    return connection.scalar(one) is not None


def claim(db: Database) -> Claim | None:
    """The next batch, reserved for one lease period."""
    with db.write() as connection:
        order = (untagged.c.priority, untagged.c.queued_at)
        in_turn = select(untagged.c.pmid, untagged.c.attempts).where(_claimable()).order_by(*order)
        rows = connection.execute(in_turn.limit(BATCH_SIZES[0])).all()
        if not rows:
            return None
        attempts = rows[0].attempts
        pmids = [row.pmid for row in rows if row.attempts == attempts][: BATCH_SIZES[attempts]]
        token = secrets.token_hex(8)
        until = time.time() + LEASE_SECONDS
        taken = update(untagged).values(claim=token, claimed_until=until, attempts=attempts + 1)
        connection.execute(taken.where(untagged.c.pmid.in_(pmids)))
    return Claim(token, pmids)


def release(connection: Connection, claim: Claim, error: str) -> None:
    """Hand back a batch that could not be tagged."""
    failed = update(untagged).where(claim.rows)
    connection.execute(failed.values(claim=None, claimed_until=0, error=error))


def finish(connection: Connection, claim: Claim) -> dict[int, tuple[Cause, float]]:
    """Take the claim's papers off the queue; gives why and when each was queued."""
    columns = (untagged.c.pmid, untagged.c.cause, untagged.c.queued_at)
    rows = connection.execute(delete(untagged).where(claim.rows).returning(*columns))
    return {pmid: (Cause(cause), queued_at) for pmid, cause, queued_at in rows}


def _pending() -> ColumnElement[bool]:
    return _waiting | (untagged.c.claimed_until >= time.time())


def size(connection: Connection, *, queued_by: float | None = None) -> int:
    query = select(func.count()).select_from(untagged).where(_pending())
    if queued_by is not None:
        query = query.where(untagged.c.queued_at <= queued_by)
    return connection.execute(query).scalar_one()


def ahead_of(connection: Connection, priority: Priority) -> int:
    """How many papers would be tagged before one that was queued now."""
    ahead = select(func.count()).where(_pending(), untagged.c.priority <= int(priority))
    return connection.execute(ahead).scalar_one()


def oldest(connection: Connection) -> float | None:
    first: float | None = connection.scalar(
        select(func.min(untagged.c.queued_at)).where(_pending())
    )
    return first


def set_aside(connection: Connection) -> dict[int, str]:
    """The papers that tagging gave up on, each with its last error."""
    rows = connection.execute(select(untagged.c.pmid, untagged.c.error).where(~_pending()))
    return {pmid: error or "It stopped the worker." for pmid, error in rows}


def retry_set_aside(connection: Connection) -> int:
    """Give them all their tries again. Returns how many they are."""
    again = update(untagged).values(**_unclaimed(), error=None, queued_at=time.time())
    return connection.execute(again.where(~_pending())).rowcount
