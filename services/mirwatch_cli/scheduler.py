"""The sweep that starts polls, and finds whatever a lost message or a dead worker left behind."""

import signal
import threading
import time

from prometheus_client import Gauge

from mirwatch import metrics
from mirwatch.messages import Task
from mirwatch.runtime import Runtime

SWEEP_SECONDS = 2
SLOW_TASKS = {Task.TIDY: 60, Task.INSPECT: 60}  # seconds between their wakings

POLL_INTERVAL = Gauge("mirwatch_poll_interval_seconds", "Time between polls; 0 if there are none.")


def run(runtime: Runtime, *, poll: bool) -> None:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    POLL_INTERVAL.set(runtime.settings.poll_seconds if poll else 0)
    metrics.export("scheduler", runtime.settings)
    due = {task: 0.0 for task in Task if poll or task is not Task.FOLLOW}
    while not stop.is_set():
        for task in due:
            if due[task] <= time.monotonic():
                runtime.broker.wake(task)
                due[task] = time.monotonic() + SLOW_TASKS.get(task, 0)
        stop.wait(min(SWEEP_SECONDS, runtime.settings.poll_seconds))
