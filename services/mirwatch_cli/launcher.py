"""`mirwatch up`: the broker and every service as processes on this machine."""

import fcntl
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import click
import msgspec
from sqlalchemy.exc import DBAPIError

from mirwatch.broker import broker_file
from mirwatch.errors import BusyError
from mirwatch.messages import ImportOrder, Task
from mirwatch.runtime import Runtime
from mirwatch.settings import Settings
from mirwatch.store import following, jobs
from mirwatch_cli.listening import announce, listen
from mirwatch_cli.output import import_summary
from mirwatch_cli.services import SERVICES
from mirwatch_cli.supervisor import Supervisor

MIRWATCH = (sys.executable, "-P", "-m", "mirwatch_cli")
MAX_SOCKET_PATH = 100  # systems allow 104 to 108 bytes
PATIENCE_SECONDS = 3


def up(runtime: Runtime, files: Sequence[Path], *, port: int | None, poll: bool) -> None:
    settings = runtime.settings
    poll = poll and settings.poll
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    with ExitStack() as stack:
        lock = stack.enter_context(_only_launcher(settings))
        listener = stack.enter_context(listen(settings, port))
        for leftovers in ("targets", "messages"):
            shutil.rmtree(settings.folder("run", leftovers))
        redis = stack.enter_context(_private_redis(settings))
        news = _News(runtime, _submit_import(runtime, files), poll)
        chosen = {"MIRWATCH_PORT": str(listener.getsockname()[1]), "MIRWATCH_POLL": str(poll)}
        supervisor = stack.enter_context(Supervisor(chosen, lock))
        if redis:
            supervisor.start("redis", _redis_command(redis))
            _await(redis)
        fd = listener.fileno()
        supervisor.start("web", [*MIRWATCH, "serve", "--fd", str(fd)], fds=[fd])
        for service in SERVICES:
            supervisor.start(service, [*MIRWATCH, "worker", service])
        supervisor.start("scheduler", [*MIRWATCH, "scheduler"])
        announce(settings, listener)
        while not stop.wait(0.25):
            supervisor.revive()
            news.tell()


@contextmanager
def _only_launcher(settings: Settings) -> Iterator[int]:
    """The kernel holds this lock, so a killed launcher leaves none behind."""
    deadline = time.monotonic() + 1  # enough for a killed one's children to be ended
    with (settings.folder("run") / "up.lock").open("a") as file:
        while time.monotonic() < deadline:
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(0.05)
        else:
            raise BusyError(f"`mirwatch up` is already running on {settings.folder()}.")
        yield file.fileno()


@contextmanager
def _private_redis(settings: Settings) -> Iterator[Path | None]:
    """The socket for a Redis of our own, unless one is configured or none is installed."""
    pointer = broker_file(settings)
    pointer.unlink(missing_ok=True)
    if settings.redis_url:
        yield None
    elif not shutil.which("redis-server"):
        click.echo(
            "redis-server is not installed, so messages go through files: the embedded transport."
        )
        yield None
    else:
        with ExitStack() as stack:
            socket = settings.folder("run") / "redis.sock"
            if len(bytes(socket)) > MAX_SOCKET_PATH:
                socket = Path(stack.enter_context(tempfile.TemporaryDirectory())) / socket.name
            socket.unlink(missing_ok=True)
            pointer.write_text(f"redis+socket://{quote(str(socket))}")
            stack.callback(pointer.unlink, missing_ok=True)
            yield socket


def _redis_command(socket: Path) -> list[str]:
    options = {
        "port": "0",
        "unixsocket": str(socket),
        "unixsocketperm": "600",
        "save": "",  # it holds only wake-up calls
        "dir": str(socket.parent),
        "logfile": "redis.log",
        "loglevel": "warning",
    }
    return ["redis-server", *(word for k, v in options.items() for word in (f"--{k}", v))]


def _await(socket: Path) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not socket.exists() and time.monotonic() < deadline:
        time.sleep(0.01)


def _submit_import(runtime: Runtime, files: Sequence[Path]) -> str | None:
    """Queued before the server starts, so that its first status already counts it as pending."""
    if not files:
        return None
    name = files[0].name if len(files) == 1 else f"{len(files)} files"
    order = ImportOrder(name, paths=tuple(str(file.absolute()) for file in files))
    limit = runtime.settings.max_queued_jobs
    return jobs.submit(runtime.db, Task.IMPORT.value, "import", order, max_queued=limit).id


class _News:
    """Tells the terminal, once each, how the import ended and what is wrong with PubMed."""

    def __init__(self, runtime: Runtime, import_id: str | None, poll: bool) -> None:
        self._db, self._import_id, self._poll, self._problem = runtime.db, import_id, poll, ""

    def tell(self) -> None:
        with suppress(DBAPIError), self._db.read() as connection:
            problem = following.get(connection).problem if self._poll else ""
            if problem != self._problem:
                click.echo(problem or "PubMed is answering again.")
                self._problem = problem
            job = jobs.get(connection, self._import_id) if self._import_id else None
            if job and job.ended_at:
                self._import_id = None
                if job.result:
                    click.echo(import_summary(msgspec.json.decode(job.result)))
                elif job.error:
                    click.echo(f"The import failed. {job.error['message']}", err=True)
