"""A service's Celery worker: each task works its duty until the database has no more for it."""

import threading
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import structlog
from celery import signals
from celery.exceptions import SecurityWarning

from mirwatch import metrics
from mirwatch.messages import Task
from mirwatch.runtime import Runtime

log = structlog.get_logger()
_stopping = threading.Event()


@dataclass(frozen=True)
class Duty:
    task: Task
    turn: Callable[[Runtime], bool]  # does one piece of work; False if there was none
    wakes: tuple[Task, ...] = ()  # after each piece; its own task calls in other workers


def _shift(duty: Duty, runtime: Runtime) -> Callable[[], None]:
    """The task's body. A worker runs one copy of a duty at a time, so none crowds out another."""
    busy, woken = threading.Lock(), threading.Event()

    def work() -> None:
        woken.set()
        while woken.is_set() and busy.acquire(blocking=False):
            try:
                woken.clear()
                while not _stopping.is_set() and _take_turn(duty, runtime):
                    for task in duty.wakes:
                        runtime.broker.wake(task, unless_waiting=True)
            finally:
                busy.release()

    return work


def _take_turn(duty: Duty, runtime: Runtime) -> bool:
    with structlog.contextvars.bound_contextvars(task=duty.task.value):
        started = time.monotonic()
        try:
            worked = duty.turn(runtime)
        except Exception:  # the work is still in the database, and the next sweep tries again
            metrics.TASK_FAILURES.labels(duty.task.value).inc()
            log.exception("task failed")
            return False
        if worked:
            metrics.TASK_SECONDS.labels(duty.task.value).observe(time.monotonic() - started)
        return worked


def serve(service: str, duties: Sequence[Duty], runtime: Runtime) -> None:
    """Consume the duties' queues until told to stop."""
    app = runtime.broker.app
    for duty in duties:
        app.task(name=duty.task.value, shared=False, lazy=False)(_shift(duty, runtime))
    signals.setup_logging.connect(lambda **_: None, weak=False)  # logging is already set up
    signals.worker_shutting_down.connect(lambda **_: _stopping.set(), weak=False)
    # Running as root is the operator's choice, and a message is JSON that holds nothing to run.
    warnings.filterwarnings("ignore", category=SecurityWarning)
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
