"""What a query worker does when it is woken."""

from functools import partial
from time import sleep

import msgspec

from mirwatch import jobs
from mirwatch.api import catalog
from mirwatch.messages import Task
from mirwatch.runtime import Runtime
from mirwatch.store import manifests
from mirwatch.store.jobs import Job, Progress
from mirwatch.worker import Duty
from mirwatch_query.answering import answer

WAIT_SECONDS = 0.5


def run_job(task: Task, runtime: Runtime) -> bool:
    def work(job: Job, progress: Progress) -> object:
        params = catalog.find(job.query).parse(msgspec.json.decode(job.params))
        while _is_being_rebuilt(runtime):
            sleep(WAIT_SECONDS)
            progress(0)
        return answer(runtime, params, progress)

    return jobs.run_next(runtime, task, work)


def _is_being_rebuilt(runtime: Runtime) -> bool:
    """Whether models have been published, but none of them opens."""
    if runtime.archive.current():
        return False
    with runtime.db.read() as connection:
        return manifests.latest(connection) is not None


DUTIES = [Duty(task, partial(run_job, task)) for task in (Task.QUICK_JOBS, Task.HEAVY_JOBS)]
