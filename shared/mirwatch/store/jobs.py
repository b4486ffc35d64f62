"""Asynchronous jobs: queued in the database, claimed by workers, and kept until they expire."""

import secrets
import time
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from mirwatch.errors import BusyError, TooLargeError
from mirwatch.store.database import Database
from mirwatch.store.leases import LEASE_SECONDS
from mirwatch.store.schema import jobs

State: TypeAlias = Literal["queued", "running", "done", "failed", "cancelled"]
Progress: TypeAlias = Callable[[float], None]  # takes the share done; raises to stop the work

MAX_ATTEMPTS = 5
OPEN_STATES: tuple[State, ...] = ("queued", "running")

# Anybody may submit a query, so what a queue can make the database hold is bounded.
MAX_WAITING_BYTES = 256 << 20
MAX_RESULT_BYTES = 256 << 20
MAX_KEPT_JOBS, MAX_KEPT_BYTES = 10_000, 1 << 30  # of those that have ended
BULKY_BYTES = 64 << 10  # this much makes room for itself at once, not at the next tidying

_open = jobs.c.state.in_(OPEN_STATES)
_bytes = func.length(jobs.c.params) + func.coalesce(func.length(jobs.c.result), 0)


class Job(NamedTuple):
    id: str  # unguessable: whoever has it may read the result
    queue: str
    query: str
    state: State
    progress: float
    attempts: int
    claimed_until: float
    created_at: float
    ended_at: float | None
    error: dict[str, str] | None
    params: bytes  # JSON
    result: bytes | None  # JSON

    @property
    def attempt(self) -> ColumnElement[bool]:
        """The job's row, unless it has been cancelled or handed to another worker."""
        return (jobs.c.id == self.id) & (jobs.c.attempts == self.attempts) & _open


def submit(db: Database, queue: str, query: str, params: object, *, max_queued: int) -> Job:
    encoded = msgspec.json.encode(params)
    job_id = secrets.token_urlsafe(18)
    job = Job(job_id, queue, query, "queued", 0, 0, 0, time.time(), None, None, encoded, None)
    with db.write() as connection:
        totals = select(func.count(), func.coalesce(func.sum(_bytes), 0))
        waiting = totals.where(jobs.c.state == "queued", jobs.c.queue == queue)
        number, size = connection.execute(waiting).one()
        if number >= max_queued or size + len(encoded) > MAX_WAITING_BYTES:
            raise BusyError(f"{number} jobs are already waiting. Try again in a minute.")
        if len(encoded) > BULKY_BYTES:
            _trim(connection, queue)
        connection.execute(insert(jobs), job._asdict())
    return job


def get(connection: Connection, job_id: str) -> Job | None:
    row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    return Job._make(row) if row else None


def recent(connection: Connection, query: str, limit: int) -> list[Job]:
    newest = select(jobs).where(jobs.c.query == query).order_by(jobs.c.created_at.desc())
    return [Job._make(row) for row in connection.execute(newest.limit(limit))]


def counts(connection: Connection) -> dict[tuple[str, State], int]:
    """How many jobs there are in each queue and state."""
    groups = (jobs.c.queue, jobs.c.state)
    rows = connection.execute(select(*groups, func.count()).group_by(*groups))
    return {(queue, state): number for queue, state, number in rows}


def _claimable() -> ColumnElement[bool]:
    return _open & (jobs.c.claimed_until < time.time())


def queues_with_work(connection: Connection) -> set[str]:
    return set(connection.scalars(select(jobs.c.queue).where(_claimable()).distinct()))


def unclaimed(connection: Connection) -> dict[str, tuple[int, float]]:
    """By queue, how many jobs wait for a worker, and since when the oldest has."""
    totals = select(jobs.c.queue, func.count(), func.min(jobs.c.created_at)).where(_claimable())
    rows = connection.execute(totals.group_by(jobs.c.queue))
    return {queue: (number, since) for queue, number, since in rows}


def claim(db: Database, queue: str) -> Job | None:
    """The oldest job that waits, or whose worker has died."""
    with db.write() as connection:
        waiting = _claimable() & (jobs.c.queue == queue)
        error = {"code": "crashed", "message": "The job kept stopping its worker."}
        _end(connection, waiting & (jobs.c.attempts >= MAX_ATTEMPTS), state="failed", error=error)
        oldest = select(jobs.c.id).where(waiting).order_by(jobs.c.created_at).limit(1)
        taken = update(jobs).values(
            state="running", attempts=jobs.c.attempts + 1, claimed_until=time.time() + LEASE_SECONDS
        )
        row = connection.execute(
            taken.where(jobs.c.id == oldest.scalar_subquery()).returning(jobs)
        ).first()
    return Job._make(row) if row else None


def renew(connection: Connection, job: Job, **values: float) -> bool:
    """Keep the claim up. False if the job is no longer this worker's to do."""
    renewal = update(jobs).values(claimed_until=time.time() + LEASE_SECONDS, **values)
    return bool(connection.execute(renewal.where(job.attempt)).rowcount)


def finish(connection: Connection, job: Job, result: object) -> None:
    encoded = msgspec.json.encode(result)
    if len(encoded) > MAX_RESULT_BYTES:
        raise TooLargeError(
            f"The result is larger than the limit of {MAX_RESULT_BYTES:,} bytes. Set a `limit`."
        )
    _end(connection, job.attempt, state="done", progress=1, result=encoded)
    if len(encoded) > BULKY_BYTES:
        _trim(connection, job.queue)


def fail(connection: Connection, job: Job, code: str, message: str) -> None:
    _end(connection, job.attempt, state="failed", error={"code": code, "message": message})


def cancel(connection: Connection, job: Job) -> None:
    _end(connection, (jobs.c.id == job.id) & _open, state="cancelled")


def _end(connection: Connection, which: ColumnElement[bool], **values: Any) -> None:
    connection.execute(update(jobs).where(which).values(ended_at=time.time(), **values))


def erase(connection: Connection, job: Job) -> None:
    connection.execute(delete(jobs).where(jobs.c.id == job.id))


def expire(connection: Connection, ended_before: float) -> None:
    connection.execute(delete(jobs).where(~_open, jobs.c.ended_at < ended_before))
    for queue in connection.scalars(select(jobs.c.queue).distinct()).all():
        _trim(connection, queue)


def _trim(connection: Connection, queue: str) -> None:
    """Delete the jobs that ended longest ago, as far as there are too many or too much."""
    newest_first = (jobs.c.ended_at.desc(), jobs.c.id)
    place = func.row_number().over(order_by=newest_first).label("place")
    total = func.sum(_bytes).over(order_by=newest_first).label("total")
    ended = select(jobs.c.id, place, total).where(~_open, jobs.c.queue == queue).subquery()
    too_old = (ended.c.place > MAX_KEPT_JOBS) | (ended.c.total > MAX_KEPT_BYTES)
    connection.execute(delete(jobs).where(jobs.c.id.in_(select(ended.c.id).where(too_old))))


def open_params(connection: Connection, queue: str) -> list[bytes]:
    return list(connection.scalars(select(jobs.c.params).where(_open, jobs.c.queue == queue)))
