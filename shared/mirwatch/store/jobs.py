"""Asynchronous jobs: queued in the database, claimed by workers, and kept until they expire."""

import secrets
import time
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeAlias

import msgspec
from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from mirwatch.errors import BusyError
from mirwatch.store.database import Database
from mirwatch.store.leases import LEASE_SECONDS
from mirwatch.store.schema import jobs

State: TypeAlias = Literal["queued", "running", "done", "failed", "cancelled"]
Progress: TypeAlias = Callable[[float], None]  # takes the share done; raises to stop the work

MAX_ATTEMPTS = 5
OPEN_STATES: tuple[State, ...] = ("queued", "running")

_open = jobs.c.state.in_(OPEN_STATES)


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
        waiting = select(func.count()).where(jobs.c.state == "queued", jobs.c.queue == queue)
        if connection.execute(waiting).scalar_one() >= max_queued:
            raise BusyError(f"{max_queued} jobs are already waiting. Try again in a minute.")
        connection.execute(insert(jobs), job._asdict())
    return job


def get(connection: Connection, job_id: str) -> Job | None:
    if not job_id.isprintable():  # PostgreSQL refuses a NUL
        return None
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
    _end(connection, job.attempt, state="done", progress=1, result=msgspec.json.encode(result))


def fail(connection: Connection, job: Job, code: str, message: str) -> None:
    _end(connection, job.attempt, state="failed", error={"code": code, "message": message})


def cancel(connection: Connection, job: Job) -> None:
    _end(connection, (jobs.c.id == job.id) & _open, state="cancelled")


def _end(connection: Connection, which: ColumnElement[bool], **values: Any) -> None:
    connection.execute(update(jobs).where(which).values(ended_at=time.time(), **values))


def expire(connection: Connection, ended_before: float) -> None:
    connection.execute(delete(jobs).where(~_open, jobs.c.ended_at < ended_before))


def open_params(connection: Connection, queue: str) -> list[bytes]:
    return list(connection.scalars(select(jobs.c.params).where(_open, jobs.c.queue == queue)))
