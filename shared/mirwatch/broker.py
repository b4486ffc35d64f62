"""Celery, over Redis or, where there is none, over files in the data folder."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from json import JSONDecodeError
from pathlib import Path
from queue import Empty
from typing import Any
from urllib.parse import urlsplit

import structlog
from celery import Celery
from kombu.exceptions import ChannelError
from kombu.transport import filesystem

from mirwatch import logs
from mirwatch.errors import BadInputError
from mirwatch.messages import Task
from mirwatch.settings import Settings

EMBEDDED = "filesystem://localhost"

log = structlog.get_logger()


def broker_file(settings: Settings) -> Path:
    """Where `mirwatch up` leaves the address of its private Redis for other processes."""
    return settings.folder("run") / "broker"


def broker_url(settings: Settings) -> str:
    if settings.redis_url:
        return _checked(settings.redis_url.get_secret_value())
    file = broker_file(settings)
    return file.read_text() if file.exists() else EMBEDDED


def _checked(url: str) -> str:
    """A password that is not escaped would be taken for a host or a port, and shown as one."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme and parts.port != 0 and "@" not in f"{parts.path}{parts.fragment}":
            return url
    raise BadInputError(
        "MIRWATCH_REDIS_URL must be redis://:PASSWORD@HOST:PORT, with any / ? # of the password "
        "written as %2F %3F %23."
    )


def _transport_options(settings: Settings, url: str) -> dict[str, Any]:
    if url != EMBEDDED:
        timeouts = {"socket_timeout": 5, "socket_connect_timeout": 2, "health_check_interval": 10}
        # A message that is lost does no harm, so none is acknowledged.
        return timeouts | {
            "global_keyprefix": "mirwatch:",
            "max_retries": 0,
            "ack_emulation": False,
        }
    messages = str(settings.folder("run", "messages"))
    return {
        "data_folder_in": messages,
        "data_folder_out": messages,
        "control_folder": str(settings.folder("run", "exchanges")),
        "polling_interval": 0.05,
    }


class _FileChannel(filesystem.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """kombu can pick a message up before it is written, which would stop the worker."""
        try:
            return super()._get(queue)  # type: ignore[no-untyped-call]
        except (JSONDecodeError, ChannelError):
            raise Empty from None


class FileTransport(filesystem.Transport):
    Channel = _FileChannel


class Broker:
    def __init__(self, settings: Settings) -> None:
        url = broker_url(settings)
        self.app = Celery("mirwatch", broker=url, set_as_current=False)
        self.app.conf.update(
            accept_content=["json"],
            broker_transport=f"{__name__}:FileTransport" if url == EMBEDDED else None,
            broker_transport_options=_transport_options(settings, url),
            broker_connection_max_retries=None,
            broker_connection_retry_on_startup=True,
            task_ignore_result=True,
            task_publish_retry=False,
            worker_cancel_long_running_tasks_on_connection_loss=True,  # unset, it warns
            worker_enable_remote_control=False,
        )
        self._sender = ThreadPoolExecutor(1, "wake")
        self._unsent: set[Task] = set()

    def wake(self, task: Task) -> None:
        """Call after committing. It returns at once; with the broker away, the work waits."""
        if task not in self._unsent:
            self._unsent.add(task)
            with suppress(RuntimeError):  # the process is ending
                self._sender.submit(self._send, task)

    def _send(self, task: Task) -> None:
        """One waiting message is as good as many, so queues stay short whatever happens."""
        if task not in self._unsent:
            return
        self._unsent.discard(task)
        try:
            if not self._waiting(task):
                self.app.send_task(task.value, queue=task.value)
        except Exception as error:  # Celery, kombu and redis each have their own
            self._unsent.clear()
            if logs.is_news("the broker cannot be reached"):
                log.warning("the broker cannot be reached", cause=str(error))

    def _waiting(self, task: Task) -> bool:
        with self.app.pool.acquire(block=True) as connection:
            try:
                queue = connection.default_channel.queue_declare(task.value, passive=True)
            except ChannelError:  # Redis has no key for an empty queue
                return False
            return bool(queue.message_count)
