"""Running a queued job: its claim, progress, time limit, cancellation and outcome."""

import time
from collections.abc import Callable

import structlog
from sqlalchemy.exc import OperationalError

from mirwatch.errors import MirwatchError
from mirwatch.messages import Task
from mirwatch.runtime import Runtime
from mirwatch.store import jobs
from mirwatch.store.jobs import Job, Progress
from mirwatch.store.leases import heartbeat

PROGRESS_SECONDS = 0.25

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


def run_next(runtime: Runtime, task: Task, work: Callable[[Job, Progress], object]) -> bool:
    """Run the oldest job in a task's queue, if there is one."""
    db = runtime.db
    with db.read() as connection:
        waiting = task.value in jobs.queues_with_work(connection)
    if not (job := jobs.claim(db, task.value) if waiting else None):
        return False
    try:
        with heartbeat(db, lambda connection: jobs.renew(connection, job)):
            result = work(job, _reporter(runtime, job))
    except _WithdrawnError:
        return True
    except OperationalError:  # the database is away: the claim lapses and the job runs again
        raise
    except Exception as error:
        if not isinstance(error, MirwatchError):
            log.exception("job failed", query=job.query)
            error = MirwatchError("The job failed. The worker's log has the cause.")
        with db.write() as connection:
            jobs.fail(connection, job, error.code, str(error))
    else:
        with db.write() as connection:
            jobs.finish(connection, job, result)
    return True


def _reporter(runtime: Runtime, job: Job) -> Progress:
    started = reported = time.monotonic()
    limit = runtime.settings.job_seconds

    def report(share: float) -> None:
        nonlocal reported
        now = time.monotonic()
        if now - started > limit:
            raise JobTimeoutError(f"The job ran past its limit of {limit:g} seconds.")
        if now - reported > PROGRESS_SECONDS:
            reported = now
            with runtime.db.write() as connection:
                if not jobs.renew(connection, job, progress=share):
                    raise _WithdrawnError

    return report
