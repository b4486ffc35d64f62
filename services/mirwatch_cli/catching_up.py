"""Taking stored papers through to a published model in this process, beside any workers."""

import time
from collections.abc import Callable

from mirwatch.runtime import Runtime
from mirwatch.store import backlog, changes, manifests
from mirwatch_alerts.recording import record_events
from mirwatch_modeling.publishing import refresh
from mirwatch_tagging.backlog import tag_batch

WAIT_SECONDS = 0.1
PAPERS_PER_COUNT = 50_000  # counting reads the whole backlog, so a longer one is counted less often


def catch_up(runtime: Runtime, progress: Callable[[str, int, int], None] = lambda *_: None) -> None:
    """Return once all that is stored by now is in the served model, and watches have heard it."""
    _tag(runtime, lambda done, total: progress("Tagging", done, total))
    progress("Modeling", 0, 1)
    _model(runtime)
    while record_events(runtime):
        pass
    progress("Modeling", 1, 1)


def await_model(runtime: Runtime) -> None:
    """Return once a model opens, having built it unless another process was at it."""
    while runtime.archive.current() is None:
        time.sleep(WAIT_SECONDS)
        refresh(runtime)


def _tag(runtime: Runtime, progress: Callable[[int, int], None]) -> None:
    tag_batch(runtime)  # which queues a retag, if one is due
    started, total = time.time(), 0
    while True:
        with runtime.db.read() as connection:
            left = backlog.size(connection, queued_by=started)
        total = max(total, left)
        progress(total - left, total)
        if not left:
            return
        batches = 1 + left // PAPERS_PER_COUNT
        if not all(tag_batch(runtime) for _ in range(batches)):  # other workers hold the rest
            time.sleep(WAIT_SECONDS)


def _model(runtime: Runtime) -> None:
    with runtime.db.read() as connection:
        goal = changes.last_id(connection)
    while True:
        refresh(runtime)
        with runtime.db.read() as connection:
            manifest = manifests.latest(connection)
        if manifest and manifest.last_change >= goal:
            manifests.await_readers(manifest)
            return
        time.sleep(WAIT_SECONDS)
