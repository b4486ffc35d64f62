"""Submitting jobs, and reporting on them."""

import secrets
import time
from typing import IO, Any, cast

import msgspec

from mirwatch import jobs
from mirwatch.api import catalog
from mirwatch.api.base import Params
from mirwatch.api.routes import JobReport, Problem, timestamp
from mirwatch.errors import NotFoundError
from mirwatch.messages import UPLOADS, ImportOrder, Task
from mirwatch.runtime import Runtime
from mirwatch.store import backlog, blobs
from mirwatch.store import jobs as stored_jobs
from mirwatch.store.jobs import Job


def submit_query(runtime: Runtime, params: Params[Any]) -> Job:
    """A job is heavy if its query is, if it is for every row, or if it may wait for a model."""
    is_heavy = params.heavy or not params.limit or params.as_of
    task = Task.HEAVY_JOBS if is_heavy else Task.QUICK_JOBS
    return jobs.submit(runtime, task, catalog.name_of(params), params)


def submit_upload(runtime: Runtime, name: str, content: IO[bytes]) -> Job:
    """The file goes into the database, where an ingest worker on any machine can read it."""
    order = ImportOrder(name, blob=UPLOADS + secrets.token_hex(8))
    blobs.put(runtime.db, order.blob, content)
    return jobs.submit(runtime, Task.IMPORT, "import", order)


def retry_set_aside(runtime: Runtime) -> int:
    """Queue the papers that tagging gave up on. Returns how many they are."""
    with runtime.db.write() as connection:
        papers = backlog.retry_set_aside(connection)
    runtime.broker.wake(Task.TAG)
    return papers


def find(runtime: Runtime, job_id: str) -> Job:
    """A job is gone from the moment that it expires, even before it is deleted."""
    with runtime.db.read() as connection:
        job = stored_jobs.get(connection, job_id)
    if job is None or (_expiry(runtime, job) or float("inf")) < time.time():
        raise NotFoundError("There is no such job. It may have expired.")
    return job


def _expiry(runtime: Runtime, job: Job) -> float | None:
    return job.ended_at and job.ended_at + runtime.settings.job_expiry_seconds


def report(runtime: Runtime, job: Job) -> JobReport:
    expiry = _expiry(runtime, job)
    return {
        "id": job.id,
        "query": job.query,
        "state": job.state,
        "progress": job.progress,
        "created_at": timestamp(job.created_at),
        "expires_at": timestamp(expiry) if expiry else None,
        "result": msgspec.Raw(job.result) if job.result else None,
        "error": cast(Problem | None, job.error),
    }
