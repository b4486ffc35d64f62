"""Tagging on a machine's other cores while `mirwatch import` reads on one."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from select import select

from mirwatch.store import backlog
from mirwatch.store.database import Database
from mirwatch_cli.target import local, use_one_blas_thread

WAITING_PER_TAGGER = 3000  # fewer papers are tagged in about the time that a process takes to start
REST_SECONDS = 0.2


@contextmanager
def taggers(db: Database) -> Iterator[Callable[[], None]]:
    """Gives a function that starts one more, if the backlog is worth it and a core is free."""
    with ExitStack() as running:
        started = 0

        def keep_up() -> None:
            nonlocal started
            if started + 1 < (os.cpu_count() or 1) and _waiting(db) // WAITING_PER_TAGGER > started:
                running.enter_context(_start())
                started += 1

        yield keep_up


def _waiting(db: Database) -> int:
    with db.read() as connection:
        return backlog.size(connection)


def _start() -> subprocess.Popen[bytes]:
    """Out of reach of Ctrl-C: it finishes its batch, so that no claim is left to lapse."""
    command = [sys.executable, "-P", "-m", __name__]
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)


def _tag_until_input_ends() -> None:
    """It ends when the import does, even if that is killed."""
    use_one_blas_thread()
    from mirwatch_tagging.backlog import tag_batch

    runtime, rest = local("cli"), 0.0
    while not select([sys.stdin], [], [], rest)[0]:
        rest = 0 if tag_batch(runtime) else REST_SECONDS


if __name__ == "__main__":
    _tag_until_input_ends()
