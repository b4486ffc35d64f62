"""Running a queued job: its claim, progress, time limit, cancellation and outcome."""

import time
from collections.abc import Callable

import structlog
from sqlalchemy import Connection

from mirwatch import metrics, watchdog
from mirwatch.errors import MirwatchError
from mirwatch.messages import Task
from mirwatch.runtime import Runtime
from mirwatch.store import jobs
from mirwatch.store.database import Database
from mirwatch.store.jobs import Job, Progress
from mirwatch.store.leases import LeaseLostError, heartbeat
from mirwatch.store.outages import is_outage

PROGRESS_SECONDS = 0.25
GRACE_SECONDS = 15  # past its limit, after which a job that will not stop takes its worker down

log = structlog.get_logger()


class _WithdrawnError(Exception):
    """The job was cancelled, or another worker has it now."""


class JobTimeoutError(MirwatchError):
    code = "timeout"


def submit(runtime: Runtime, task: Task, query: str, params: object) -> Job:
    limit = runtime.settings.max_queued_jobs
    job = jobs.submit(runtime.db, task.value, query, params, max_queued=limit)
    runtime.broker.wake(task)
    return job


def run_next(
    runtime: Runtime,
    task: Task,
    work: Callable[[Job, Progress], object],
    seconds: float | None = None,
) -> bool:
    """Run the oldest job in a task's queue, if there is one, within `seconds` or the setting."""
    db = runtime.db
    with db.read() as connection:
        waiting = task.value in jobs.queues_with_work(connection)
    if not (job := jobs.claim(db, task.value) if waiting else None):
        return False
    # The whole id would let a reader of the log fetch the result.
    structlog.contextvars.bind_contextvars(job=job.id[:6], query=job.query)
    try:
        _Attempt(db, job, seconds or runtime.settings.job_seconds).run(work)
    except _WithdrawnError:
        pass
    except Exception as error:
        if is_outage(error) or isinstance(error, LeaseLostError):
            raise  # the claim lapses and the job runs again
        if not isinstance(error, MirwatchError):
            metrics.JOBS_FAILED.inc()
            log.exception("job failed")
            error = MirwatchError("The job failed. The worker's log has the cause.")
        with db.write() as connection:
            jobs.fail(connection, job, error.code, str(error))
    return True


class _Attempt:
    def __init__(self, db: Database, job: Job, seconds: float) -> None:
        self._db, self._job, self._seconds = db, job, seconds
        self._started = self._reported = time.monotonic()

    def run(self, work: Callable[[Job, Progress], object]) -> None:
        limit = watchdog.limit(self._seconds + GRACE_SECONDS, f"a job of {self._job.query}")
        with limit, heartbeat(self._db, self._keep_up):
            result = work(self._job, self._report)
        self._check_time()
        with self._db.write() as connection:
            jobs.finish(connection, self._job, result)

    def _check_time(self) -> None:
        if time.monotonic() - self._started > self._seconds:
            raise JobTimeoutError(f"The job ran past its limit of {self._seconds:g} seconds.")

    def _keep_up(self, connection: Connection) -> None:
        """The heartbeat, which also ends a job that is too busy to look at the clock."""
        try:
            self._check_time()
        except JobTimeoutError as error:
            jobs.fail(connection, self._job, error.code, str(error))
        else:
            jobs.renew(connection, self._job)

    def _report(self, share: float) -> None:
        self._check_time()
        if time.monotonic() - self._reported > PROGRESS_SECONDS:
            self._reported = time.monotonic()
            with self._db.write() as connection:
                if not jobs.renew(connection, self._job, progress=share):
                    raise _WithdrawnError
