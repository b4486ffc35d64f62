"""What a query worker does when it is woken."""

from functools import partial
from time import sleep

import msgspec

from mirwatch import jobs
from mirwatch.api import catalog
from mirwatch.messages import Task
from mirwatch.runtime import Runtime
from mirwatch.store.jobs import Job, Progress
from mirwatch.worker import Duty
from mirwatch_query.answering import answer

WAIT_SECONDS = 0.5


def run_job(task: Task, runtime: Runtime) -> bool:
    def work(job: Job, progress: Progress) -> object:
        params = catalog.find(job.query).parse(msgspec.json.decode(job.params))
        while runtime.archive.is_lost():
            sleep(WAIT_SECONDS)
            progress(0)
        return answer(runtime, params, progress)

    return jobs.run_next(runtime, task, work)


DUTIES = [Duty(task, partial(run_job, task)) for task in (Task.QUICK_JOBS, Task.HEAVY_JOBS)]
