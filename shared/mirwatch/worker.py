"""A service's Celery worker: each task works its duty until the database has no more for it."""

import threading
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import structlog
from celery import signals
from celery.exceptions import SecurityWarning

from mirwatch import logs, metrics, watchdog
from mirwatch.errors import MirwatchError
from mirwatch.messages import Task
from mirwatch.runtime import Runtime
from mirwatch.store import outages

LONGEST_REST_SECONDS = 20

log = structlog.get_logger()
_stopping = threading.Event()


@dataclass(frozen=True)
class Duty:
    task: Task
    turn: Callable[[Runtime], bool]  # does one piece of work; False if there was none
    wakes: tuple[Task, ...] = ()  # after each piece; its own task calls in other workers


class Shift:
    """A worker runs one copy of a duty at a time, so that none crowds out another."""

    def __init__(self, duty: Duty, runtime: Runtime) -> None:
        self._duty, self._runtime = duty, runtime
        self._busy, self._woken = threading.Lock(), threading.Event()
        self._rest, self._rested_at = 0.0, 0.0
        # They exist from now on, since an alert cannot see a series rise from nothing.
        self._wakings = metrics.WAKINGS.labels(duty.task.value)
        self._seconds = metrics.TASK_SECONDS.labels(duty.task.value)
        metrics.TASK_FAILURES.labels(duty.task.value)

    def work(self) -> None:
        self._wakings.inc()
        self._woken.set()
        while self._woken.is_set() and self._busy.acquire(blocking=False):
            try:
                self._woken.clear()
                while self._is_ready() and self._take_turn():
                    for task in self._duty.wakes:
                        self._runtime.broker.wake(task)
            finally:
                self._busy.release()

    def _is_ready(self) -> bool:
        return not _stopping.is_set() and time.monotonic() >= self._rested_at

    def _take_turn(self) -> bool:
        """What a turn binds to the log's context stays until the next, so its failure has it."""
        structlog.contextvars.clear_contextvars()
        structlog.contextvars.bind_contextvars(task=self._duty.task.value)
        started = time.monotonic()
        try:
            worked = self._duty.turn(self._runtime)
        except Exception as error:  # the work is still in the database, for a later try
            self._rest = min(2 * self._rest + 1, LONGEST_REST_SECONDS)
            self._rested_at = time.monotonic() + self._rest
            report_failure(self._duty.task, error)
            return False
        self._rest = 0
        if worked:
            self._seconds.observe(time.monotonic() - started)
        return worked


def report_failure(task: Task, error: Exception) -> None:
    """A failure with a plain cause takes one line. Only a bug gets a traceback."""
    metrics.TASK_FAILURES.labels(task.value).inc()
    if outages.is_outage(error):
        outages.report(error)
    elif logs.is_news(task, type(error)):
        is_plain = isinstance(error, MirwatchError | OSError)
        log.error(
            "task failed", task=task.value, cause=str(error), exc_info=None if is_plain else error
        )


def serve(service: str, duties: Sequence[Duty], runtime: Runtime) -> None:
    """Consume the duties' queues until told to stop."""
    app = runtime.broker.app
    for duty in duties:
        app.task(name=duty.task.value, shared=False, lazy=False)(Shift(duty, runtime).work)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # logging is already set up
    signals.worker_shutting_down.connect(lambda **_: _stopping.set(), weak=False)
    # Running as root is the operator's choice, and a message is JSON that holds nothing to run.
    warnings.filterwarnings("ignore", category=SecurityWarning)
    watchdog.start()
    log.info("worker started", metrics_port=metrics.export(service, runtime.settings))
    # Threads, because neither BLAS nor database connections survive a fork.
    app.Worker(
        pool="threads",
        concurrency=len(duties) + 1,
        prefetch_multiplier=0,
        queues=[duty.task.value for duty in duties],
        quiet=True,
        without_mingle=True,
        without_gossip=True,
        without_heartbeat=True,
        redirect_stdouts=False,
    ).start()
