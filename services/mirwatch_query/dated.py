"""Getting the model of the papers up to a year, which the modeling workers build on request."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import msgspec

from mirwatch.errors import BadInputError, BusyError, UnavailableError
from mirwatch.messages import Task
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.runtime import Runtime
from mirwatch.snapshot import dated
from mirwatch.snapshot.model import Model
from mirwatch.store import jobs
from mirwatch_query.context import Context

PATIENCE_SECONDS = 20  # of a plain request
POLL_SECONDS = 0.1
MAX_QUEUED = 3

# Only so many plain requests of a process wait at once, so that its other threads stay free.
_waiting_room = threading.BoundedSemaphore(2)


class BeingBuiltError(UnavailableError):
    code = "being_built"


@dataclass(frozen=True)
class Waiting:
    """How a caller waits for a model that is not built yet."""

    patient: bool = False  # for as long as it takes, unless the context's `progress` raises
    builder: Callable[[Runtime], object] | None = None  # does a modeling worker's turn meanwhile


BRIEFLY = Waiting()


def context_as_of(context: Context, year: int, waiting: Waiting) -> Context:
    if context.model.manifest.as_of:
        context = replace(context, served=context.runtime.archive.current())
    source = context.model
    if not (dated.up_to(source, year) & source.corpus.papers.counted).any():
        raise BadInputError(f"`as_of`: no counted paper among those loaded is as old as {year}.")
    model = _built(context.runtime, source, year) or _await(context, year, waiting)
    model.memos[Vocabularies] = context.vocabularies  # it may outlive those of its first query
    return replace(context, served=model)


def _built(runtime: Runtime, source: Model, year: int) -> Model | None:
    with runtime.db.read() as connection:
        manifest = dated.find(connection, source, year)
    return runtime.archive.dated(manifest) if manifest else None


def _await(context: Context, year: int, waiting: Waiting) -> Model:
    runtime, source, job_id = context.runtime, context.model, ""
    with _deadline(waiting) as deadline:
        while True:
            job = _job(runtime, job_id)
            if model := _built(runtime, source, year):
                return model
            if job and job.error:
                cause = job.error["message"]
                raise UnavailableError(f"The model as of {year} could not be built. {cause}")
            if job is None or job.state not in jobs.OPEN_STATES:
                source = runtime.archive.current() or source
                job_id = _order(runtime, year, waiting)
            if time.monotonic() >= deadline:
                raise BeingBuiltError(
                    f"The model of the papers up to {year} is being built. Ask again in a minute, "
                    "or submit the query as a job, which waits for it."
                )
            context.progress(0)
            if not (waiting.builder and waiting.builder(runtime)):
                time.sleep(POLL_SECONDS)


@contextmanager
def _deadline(waiting: Waiting) -> Iterator[float]:
    if waiting.patient:
        yield float("inf")
    elif _waiting_room.acquire(blocking=False):
        try:
            yield time.monotonic() + PATIENCE_SECONDS
        finally:
            _waiting_room.release()
    else:
        yield time.monotonic()


def _job(runtime: Runtime, job_id: str) -> jobs.Job | None:
    with runtime.db.read() as connection:
        return jobs.get(connection, job_id)


def _order(runtime: Runtime, year: int, waiting: Waiting) -> str:
    """The id of the job, which all who ask for a year share; empty while the queue is full."""
    with runtime.db.read() as connection:
        for job in jobs.recent(connection, dated.JOB, 2 * MAX_QUEUED):
            if job.state in jobs.OPEN_STATES and msgspec.json.decode(job.params) == year:
                return job.id
    try:
        job = jobs.submit(runtime.db, Task.DATED.value, dated.JOB, year, max_queued=MAX_QUEUED)
    except BusyError:
        if waiting.patient:
            return ""
        raise BusyError("Other dated models are being built. Ask again in a minute.") from None
    if not waiting.builder:
        runtime.broker.wake(Task.DATED)
    return job.id
