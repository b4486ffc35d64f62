"""The Prometheus metrics that processes count themselves. The web server reads the rest from the
database at each scrape."""

import atexit

from prometheus_client import Counter, Histogram, start_http_server

from mirwatch import run_files
from mirwatch.settings import Settings

_SLOW = (0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3600)

TASK_SECONDS = Histogram(
    "mirwatch_task_seconds", "Time that a task took for one piece of work.", ["task"], buckets=_SLOW
)
TASK_FAILURES = Counter("mirwatch_task_failures", "Pieces of work that failed.", ["task"])
WAKINGS = Counter("mirwatch_wakings", "Messages that reached a task.", ["task"])
JOBS_FAILED = Counter("mirwatch_jobs_failed", "Jobs that failed by no fault of their input.")
PAPERS_TAGGED = Counter("mirwatch_papers_tagged", "Papers tagged.")
REFRESH_SECONDS = Histogram("mirwatch_refresh_seconds", "Time to build a model.", buckets=_SLOW)
STORED_TO_SERVED_SECONDS = Histogram(
    "mirwatch_stored_to_served_seconds",
    "Time from fetching a refresh's oldest paper to publishing it.",
    buckets=_SLOW,
)
HTTP_SECONDS = Histogram(
    "mirwatch_http_seconds", "Time to answer a request.", ["route", "method", "status"]
)


def export(service: str, settings: Settings) -> int:
    """Serve this process's metrics. Returns the port."""
    server, _ = start_http_server(settings.metrics_port, settings.metrics_host)
    target = run_files.list_target(settings, service, settings.metrics_host, server.server_port)
    atexit.register(run_files.remove, target)
    return server.server_port
