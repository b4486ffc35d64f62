"""What an ingest worker does when it is woken."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from time import sleep, time
from typing import Any

import msgspec

from mirwatch import jobs
from mirwatch.messages import UPLOADS, ImportOrder, Task
from mirwatch.runtime import Runtime
from mirwatch.store import backlog, blobs
from mirwatch.store import jobs as stored_jobs
from mirwatch.store.jobs import Job, Progress
from mirwatch.worker import Duty
from mirwatch_ingest import importing
from mirwatch_ingest.pubmed import following
from mirwatch_ingest.pubmed.client import Client

UPLOAD_GRACE_SECONDS = 300  # an upload is stored before its job is
IMPORT_SECONDS = 24 * 3600  # enough for all of PubMed
WAIT_SECONDS = 0.5


def follow(runtime: Runtime) -> bool:
    settings, wake_tagging = runtime.settings, partial(runtime.broker.wake, Task.TAG)
    return settings.poll and following.follow(runtime.db, settings, wake_tagging)


def run_import(runtime: Runtime) -> bool:
    return jobs.run_next(runtime, Task.IMPORT, partial(_import, runtime), IMPORT_SECONDS)


def _import(runtime: Runtime, job: Job, progress: Progress) -> importing.ImportSummary:
    order = msgspec.json.decode(job.params, type=ImportOrder)
    throttle = _Throttle(runtime, progress)
    hooks: dict[str, Any] = {
        "fetch": lambda pmids: Client(runtime.settings, runtime.db).fetch(pmids),
        "progress": throttle.report,
        "on_stored": throttle.await_tagging,
    }
    if not order.blob:
        return importing.import_files(runtime.db, list(map(Path, order.paths)), **hooks)
    with TemporaryFile(dir=runtime.settings.folder("run")) as upload:
        blobs.copy(runtime.db, order.blob, upload)
        size = upload.tell()
        upload.seek(0)
        return importing.import_stream(runtime.db, upload, order.name, size=size, **hooks)


@dataclass
class _Throttle:
    """Holds an import back while tagging is behind. It can be cancelled meanwhile."""

    runtime: Runtime
    progress: Progress
    share: float = 0

    def report(self, done: int, total: int) -> None:
        self.share = done / total if total else 0
        self.progress(self.share)

    def await_tagging(self) -> None:
        self.runtime.broker.wake(Task.TAG)
        while self._is_behind():
            sleep(WAIT_SECONDS)
            self.progress(self.share)

    def _is_behind(self) -> bool:
        """A backfill or a retag does not count, since imported papers pass theirs."""
        with self.runtime.db.read() as connection:
            return backlog.ahead_of(connection, backlog.Priority.IMPORT) > following.MAX_BACKLOG


def tidy(runtime: Runtime) -> bool:
    """Delete the jobs that have expired, and the uploads that no open job needs."""
    with runtime.db.write() as connection:
        stored_jobs.expire(connection, time() - runtime.settings.job_expiry_seconds)
        orders = stored_jobs.open_params(connection, Task.IMPORT.value)
        needed = {msgspec.json.decode(order, type=ImportOrder).blob for order in orders}
        uploads = blobs.names(connection, UPLOADS, before=time() - UPLOAD_GRACE_SECONDS)
        blobs.delete(connection, *(uploads - needed))
    return False


DUTIES = [Duty(Task.FOLLOW, follow), Duty(Task.IMPORT, run_import), Duty(Task.TIDY, tidy)]
