"""Child processes that restart when they die, and never outlive their parent."""

import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import structlog

STOP_SECONDS = 5
MAX_BACKOFF_SECONDS = 15

log = structlog.get_logger()


@dataclass
class _Child:
    name: str
    command: Sequence[str]
    fds: Sequence[int]
    process: "subprocess.Popen[bytes] | None" = None
    started_at: float = 0
    backoff: float = 0


class Supervisor:
    def __init__(self, environment: Mapping[str, str], lock_fd: int) -> None:
        self._environment = {**os.environ, **environment}
        self._children: list[_Child] = []
        # It leads the children's process group, and ends it when our end of the pipe closes, as it
        # does even on kill -9. Holding the lock, it keeps the next launcher out until then.
        self._lifeline = subprocess.Popen(
            ["/bin/sh", "-c", "read _; kill -s KILL 0"],
            stdin=subprocess.PIPE,
            pass_fds=[lock_fd],
            process_group=0,
        )

    def __enter__(self) -> Self:
        return self

    def start(self, name: str, command: Sequence[str], *, fds: Sequence[int] = ()) -> None:
        self._children.append(_Child(name, command, fds))
        self._spawn(self._children[-1])

    def _spawn(self, child: _Child) -> None:
        child.started_at = time.monotonic()
        child.process = subprocess.Popen(
            child.command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,  # their logs go to standard error
            env=self._environment,
            pass_fds=child.fds,
            process_group=self._lifeline.pid,
        )

    def revive(self) -> None:
        """Restart the dead; one that keeps dying young waits longer each time."""
        now = time.monotonic()
        for child in self._children:
            if child.process and (code := child.process.poll()) is not None:
                young = now - child.started_at < MAX_BACKOFF_SECONDS
                child.backoff = min(2 * child.backoff + 1, MAX_BACKOFF_SECONDS) if young else 0
                child.process = None
                log.warning("restarting a process that stopped", process=child.name, code=code)
            if child.process is None and now >= child.started_at + child.backoff:
                self._spawn(child)

    def __exit__(self, *_: object) -> None:
        """Ask each to stop, the first one started (the broker) last; then end what remains."""
        processes = [child.process for child in self._children if child.process]
        deadline = time.monotonic() + STOP_SECONDS
        for some in (processes[1:], processes[:1]):
            for process in some:
                process.send_signal(signal.SIGTERM)
            for process in some:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(max(0, deadline - time.monotonic()))
        self._lifeline.communicate()
        for process in processes:
            process.kill()
            process.wait()
