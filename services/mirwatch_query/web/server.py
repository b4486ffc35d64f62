"""Running the application under gunicorn."""

import os
import socket
import threading
import time
from typing import TYPE_CHECKING, Any

import structlog
from flask import Flask
from gunicorn.app.base import BaseApplication

from mirwatch import logs, run_files
from mirwatch.errors import UnavailableError
from mirwatch.settings import Settings
from mirwatch_query.web.worker import MAX_ADDRESS_BYTES, EvenWorker, give_seat, vacate_seat

if TYPE_CHECKING:
    from mirwatch.runtime import Runtime

log = structlog.get_logger()


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        self._worker: Any = None
        super().__init__()

    def load_config(self) -> None:
        for name, value in (self.options | {"post_fork": self._enter}).items():
            self.cfg.set(name, value)

    def _enter(self, _: object, worker: Any) -> None:
        self._worker = worker

    def count_by_seat(self) -> None:
        """A new worker goes on with the counts of the one that it replaces, in the same files."""
        from prometheus_client import values

        values.ValueClass = values.MultiProcessValue(lambda: getattr(self._worker, "seat", "main"))

    def load(self) -> object:
        """Runs in each worker after the fork, which connections and BLAS would not survive.

        It waits for a database that is away: a worker that fails to start stops all the others.
        """
        from mirwatch.runtime import runtime
        from mirwatch_query.web.app import create_app

        while self._worker.alive and self._worker.ppid == os.getppid():
            try:
                app = create_app(runtime())
                threading.Thread(target=_warm, args=(app, runtime()), daemon=True).start()
                return app
            except UnavailableError as error:
                if logs.is_news(str(error)):
                    log.warning("waiting for the database", cause=str(error))
            self._worker.notify()
            time.sleep(1)
        raise SystemExit


def _warm(app: Flask, runtime: "Runtime") -> None:
    from mirwatch_query.warming import keep_warm
    from mirwatch_query.web.app import warm_pages

    warm_pages(app)
    keep_warm(runtime)


def serve(settings: Settings, bind: str) -> None:
    """Serve on `HOST:PORT` or `fd://NUMBER` until told to stop."""
    counters = run_files.own(settings, "counters", "web")
    counters.mkdir()
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(counters)
    files = [counters]

    def list_target(arbiter: Any) -> None:
        listener: socket.socket = arbiter.LISTENERS[0]
        files.append(run_files.list_target(settings, "web", *listener.getsockname()[:2]))

    options = {
        "bind": bind,
        "workers": settings.web_workers,
        "worker_class": EvenWorker,
        "threads": 4,
        "graceful_timeout": 3,
        "loglevel": "warning",
        "limit_request_line": MAX_ADDRESS_BYTES,
        "control_socket_disable": True,
        "on_starting": _join_our_log,
        "when_ready": list_target,
        "pre_fork": give_seat,
        "child_exit": vacate_seat,
        "on_exit": lambda _: list(map(run_files.remove, files)),
    }
    server = _Server(options)
    server.count_by_seat()  # before any metric is made
    from mirwatch_query.web.preloading import preload

    preload()
    server.run()


def _join_our_log(arbiter: Any) -> None:
    """gunicorn quotes a malformed request, which may hold the token."""
    arbiter.log.error_log.handlers.clear()
    arbiter.log.error_log.propagate = True
