"""Running mirwatch as its users do."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import psutil

from benchmarks.measuring import wait_until
from mirwatch.client import Client
from mirwatch.errors import UnavailableError
from mirwatch.runtime import Runtime
from mirwatch.settings import Settings
from mirwatch_cli.launcher import MIRWATCH
from mirwatch_query import warming


def runtime_at(home: Path, **settings: Any) -> Runtime:
    return Runtime(Settings(home=home, **settings))


def program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise UnavailableError(f"This row needs the program {name}, which is not installed.")
    return path


def start(home: Path, *words: object, cores: int = 0, **settings: str) -> psutil.Popen:
    """A command, on so many cores or on all."""
    pinning = []
    if cores:
        chosen = psutil.Process().cpu_affinity()[:cores]
        pinning = [program("taskset"), "--cpu-list", ",".join(map(str, chosen))]
    chosen_settings = {"home": str(home), "poll": "0", "log_level": "warning"} | settings
    return psutil.Popen(
        [*pinning, *MIRWATCH, *map(str, words)],
        env=os.environ | {f"MIRWATCH_{k.upper()}": v for k, v in chosen_settings.items()},
        stdout=subprocess.PIPE,
    )


def run_import(home: Path, files: Sequence[Path], cores: int = 0) -> dict[str, Any]:
    """`mirwatch import`, which returns once its papers are in a published model."""
    return summary_of(start(home, "import", *files, "--format", "json", cores=cores))


def summary_of(importer: psutil.Popen) -> dict[str, Any]:
    printed, _ = importer.communicate()
    if importer.returncode:
        raise subprocess.CalledProcessError(importer.returncode, importer.args)
    return msgspec.json.decode(printed, type=dict[str, Any])


@contextmanager
def stopping(process: psutil.Popen) -> Iterator[psutil.Popen]:
    with process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def redis(folder: Path) -> Iterator[str]:
    """A server of its own; gives its URL."""
    path = folder / "redis.sock"
    command = [program("redis-server"), "--port", "0", "--unixsocket", str(path), "--save", ""]
    with stopping(psutil.Popen(command, stdout=subprocess.DEVNULL)):
        wait_until(path.exists, 10)
        yield f"redis+socket://{path}"


def memory_of(process: psutil.Process) -> int:
    """The proportional set size of a process and all its descendants, in bytes."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += each.memory_full_info().pss
    return total


@dataclass(frozen=True)
class Stack:
    """`mirwatch up`, with its Redis."""

    launcher: psutil.Process
    client: Client

    def is_idle(self) -> bool:
        with suppress(UnavailableError):
            status = self.client.status()
            return bool(status["model"]) and not status["pending"]
        return False

    def rest(self) -> None:
        """Wait out the warming that follows a new model, and the return of its memory."""
        time.sleep(warming.SETTLED_SECONDS + warming.PAUSE_SECONDS)
        wait_until(lambda: self._busy_cores(warming.LOOKS_PER_TRIM * warming.PAUSE_SECONDS) < 0.2)

    def _busy_cores(self, seconds: float) -> float:
        running = self.launcher.children(recursive=True)
        before = sum(sum(each.cpu_times()[:2]) for each in running)
        time.sleep(seconds)
        return float(sum(sum(each.cpu_times()[:2]) for each in running) - before) / seconds


@contextmanager
def stack(home: Path, **settings: str) -> Iterator[Stack]:
    program("redis-server")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    token = Settings(home=home).access_token()
    with (
        stopping(start(home, "up", "--port", port, cores=0, **settings)) as launcher,
        Client(f"http://127.0.0.1:{port}", token) as client,
    ):
        running = Stack(launcher, client)
        wait_until(running.is_idle, 120)
        yield running
