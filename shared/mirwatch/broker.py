"""Celery, over Redis or, where there is none, over files in the data folder."""

import time
from json import JSONDecodeError
from pathlib import Path
from queue import Empty
from typing import Any

import structlog
from celery import Celery
from kombu.exceptions import ChannelError, OperationalError
from kombu.transport import filesystem
from redis import RedisError

from mirwatch.messages import Task
from mirwatch.settings import Settings

EMBEDDED = "filesystem://"
RETRY_SECONDS = 2  # after the broker fails, senders skip it for this long

log = structlog.get_logger()


def broker_file(settings: Settings) -> Path:
    """Where `mirwatch up` leaves the address of its private Redis for other processes."""
    return settings.folder("run") / "broker"


def broker_url(settings: Settings) -> str:
    if settings.redis_url:
        return settings.redis_url.get_secret_value()
    file = broker_file(settings)
    return file.read_text() if file.exists() else EMBEDDED


def _transport_options(settings: Settings, url: str) -> dict[str, Any]:
    if url != EMBEDDED:
        timeouts = {"socket_timeout": 5, "socket_connect_timeout": 2, "health_check_interval": 10}
        return timeouts | {"global_keyprefix": "mirwatch:", "max_retries": 0}
    messages = str(settings.folder("run", "messages"))
    return {
        "data_folder_in": messages,
        "data_folder_out": messages,
        "control_folder": str(settings.folder("run", "exchanges")),
        "polling_interval": 0.05,
    }


class _FileChannel(filesystem.Channel):  # type: ignore[misc]
    def _get(self, queue: str) -> Any:
        """kombu can pick a message up before it is written, which would stop the worker."""
        try:
            return super()._get(queue)
        except (JSONDecodeError, ChannelError):
            raise Empty from None


class FileTransport(filesystem.Transport):  # type: ignore[misc]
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
            worker_enable_remote_control=False,
        )
        self._failed_at = float("-inf")

    def wake(self, task: Task, *, unless_waiting: bool = False) -> None:
        """Call after committing. With the broker away this does nothing, and the work waits."""
        if time.monotonic() - self._failed_at < RETRY_SECONDS:
            return
        try:
            if not (unless_waiting and self._waiting(task)):
                self.app.send_task(task.value, queue=task.value)
        except (OperationalError, ChannelError, RedisError, OSError) as error:
            self._failed_at = time.monotonic()
            log.warning("the broker cannot be reached", cause=type(error).__name__)

    def _waiting(self, task: Task) -> bool:
        with self.app.pool.acquire(block=True) as connection:
            try:
                queue = connection.default_channel.queue_declare(task.value, passive=True)
            except ChannelError:  # Redis has no key for an empty queue
                return False
            return bool(queue.message_count)
