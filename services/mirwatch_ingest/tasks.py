"""What an ingest worker does when it is woken."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import msgspec

from mirwatch import jobs
from mirwatch.messages import UPLOADS, ImportOrder, Task
from mirwatch.runtime import Runtime
from mirwatch.store import blobs
from mirwatch.store import jobs as stored_jobs
from mirwatch.store.jobs import Job, Progress
from mirwatch.worker import Duty
from mirwatch_ingest import importing
from mirwatch_ingest.pubmed import following
from mirwatch_ingest.pubmed.client import Client

UPLOAD_GRACE_SECONDS = 300  # an upload is stored before its job is


def follow(runtime: Runtime) -> bool:
    settings = runtime.settings
    return settings.poll and following.follow(runtime.db, settings, partial(_wake_tagging, runtime))


def run_import(runtime: Runtime) -> bool:
    return jobs.run_next(runtime, Task.IMPORT, partial(_import, runtime))


def _import(runtime: Runtime, job: Job, progress: Progress) -> importing.ImportSummary:
    order = msgspec.json.decode(job.params, type=ImportOrder)
    hooks: dict[str, Any] = {
        "fetch": lambda pmids: Client(runtime.settings, runtime.db).fetch(pmids),
        "progress": lambda done, total: progress(done / total if total else 0),
        "on_stored": partial(_wake_tagging, runtime),
    }
    if not order.blob:
        return importing.import_files(runtime.db, list(map(Path, order.paths)), **hooks)
    with TemporaryFile(dir=runtime.settings.folder("run")) as upload:
        blobs.copy(runtime.db, order.blob, upload)
        size = upload.tell()
        upload.seek(0)
        return importing.import_stream(runtime.db, upload, order.name, size=size, **hooks)


def _wake_tagging(runtime: Runtime) -> None:
    runtime.broker.wake(Task.TAG, unless_waiting=True)


def tidy(runtime: Runtime) -> bool:
    """Delete the jobs that have expired, and the uploads that no open job needs."""
    with runtime.db.write() as connection:
        stored_jobs.expire(connection, time.time() - runtime.settings.job_expiry_seconds)
        orders = stored_jobs.open_params(connection, Task.IMPORT.value)
        needed = {msgspec.json.decode(order, type=ImportOrder).blob for order in orders}
        uploads = blobs.names(connection, UPLOADS, before=time.time() - UPLOAD_GRACE_SECONDS)
        blobs.delete(connection, *(uploads - needed))
    return False


DUTIES = [Duty(Task.FOLLOW, follow), Duty(Task.IMPORT, run_import), Duty(Task.TIDY, tidy)]
