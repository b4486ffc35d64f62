"""Running the application under gunicorn."""

import os
import shutil
from pathlib import Path
from typing import Any

from gunicorn.app.base import BaseApplication

from mirwatch.settings import Settings


class _Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self.options.items():
            self.cfg.set(name, value)

    def load(self) -> object:
        """Runs in each worker after the fork, which connections and BLAS would not survive."""
        from mirwatch.runtime import runtime
        from mirwatch_query.web.app import create_app

        return create_app(runtime())


def serve(settings: Settings, bind: str) -> None:
    """Serve on `HOST:PORT` or `fd://NUMBER` until told to stop."""
    counters = _fresh_metrics_folder(settings)
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = str(counters)
    options = {
        "bind": bind,
        "workers": settings.web_workers,
        "worker_class": "gthread",
        "threads": 4,
        "graceful_timeout": 3,
        "loglevel": "warning",
        "limit_request_line": 8190,
        "control_socket_disable": True,
        "on_exit": lambda _: shutil.rmtree(counters, ignore_errors=True),
    }
    _Server(options).run()


def _fresh_metrics_folder(settings: Settings) -> Path:
    """A folder for this server's workers' counts. Those that killed servers left are removed."""
    for folder in settings.folder("run", "counters").iterdir():
        if int(folder.name) == os.getpid() or not _is_running(int(folder.name)):
            shutil.rmtree(folder, ignore_errors=True)
    return settings.folder("run", "counters", str(os.getpid()))


def _is_running(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError:
        return False
    return True
