"""The Celery tasks by which services wake each other.

A message carries nothing: the worker asks the database what is to be done. So one that is lost,
doubled or late does no harm, and the scheduler's sweep makes up for the first.
"""

from enum import StrEnum

from msgspec import Struct


class Task(StrEnum):
    """Named SERVICE.WORK. Each has a queue of its own, so none waits behind another."""

    FOLLOW = "ingest.follow"
    IMPORT = "ingest.import"
    TIDY = "ingest.tidy"
    TAG = "tagging.tag"
    REFRESH = "modeling.refresh"
    INSPECT = "modeling.inspect"
    DATED = "modeling.dated"
    QUICK_JOBS = "query.quick"
    HEAVY_JOBS = "query.heavy"
    RECORD = "alerts.record"
    DELIVER = "alerts.deliver"


UPLOADS = "upload/"


class ImportOrder(Struct, frozen=True):
    """The parameters of an import job: an upload, or paths that the worker can open."""

    name: str
    blob: str = ""
    paths: tuple[str, ...] = ()
