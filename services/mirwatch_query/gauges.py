"""The metrics that are read from the database at each scrape.

Every series exists from the first scrape on, since an alert on an absent one never fires.
"""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DBAPIError

from mirwatch.messages import Task
from mirwatch.runtime import Runtime
from mirwatch.store import (
    backlog,
    changes,
    following,
    jobs,
    manifests,
    outages,
    papers,
    watch_cursor,
)
from mirwatch.store.manifests import Manifest
from mirwatch.store.watch_schema import events, is_owed, outbox

JOB_STAGES = {
    Task.IMPORT: "imports",
    Task.QUICK_JOBS: "quick_jobs",
    Task.HEAVY_JOBS: "heavy_jobs",
    Task.DATED: "dated_models",
}


class _Backlog(NamedTuple):
    size: int = 0
    since: float | None = None


class StoreCollector(Collector):
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            with self.runtime.db.read() as connection:
                gauges = list(_gauges(connection))
        except DBAPIError as error:
            outages.report(error)
            gauges = []
        yield _gauge("database_up", "Whether the database answers.", bool(gauges))
        yield from gauges


def _gauges(connection: Connection) -> Iterator[GaugeMetricFamily]:
    model, pubmed = manifests.latest(connection), following.get(connection)
    yield _gauge("papers", "Papers stored.", papers.count(connection))
    yield _gauge("set_aside", "Papers that tagging gave up on.", len(backlog.set_aside(connection)))
    yield _gauge("poll_age_seconds", "Time since the last good poll.", _age(pubmed.polled_at))
    left = max(pubmed.backfill_total - pubmed.backfill_done, 0)
    yield _gauge("backfill_left", "Records that the backfill has yet to fetch.", left)
    yield from _of_model(connection, model)
    yield from _of_backlogs(_backlogs(connection, model.last_change if model else 0))
    yield from _of_outbox(connection)


def _of_model(connection: Connection, model: Manifest | None) -> Iterator[GaugeMetricFamily]:
    usable = model is not None and manifests.is_usable(connection, model)
    size = sum(part.size for part in model.parts) if model else 0
    yield _gauge("model_usable", "Whether the newest model exists and is sound.", usable)
    yield _gauge("model_version", "Its version.", model.version if model else 0)
    yield _gauge("model_papers", "Papers that it counts.", model.papers if model else 0)
    yield _gauge("model_bytes", "Its size.", size)
    yield _gauge("model_age_seconds", "Its age.", _age(model.published_at if model else None))


def _backlogs(connection: Connection, modeled: int) -> dict[str, _Backlog]:
    waiting, awaited = jobs.unclaimed(connection), watch_cursor.awaited_after(connection)
    return {
        "tagging": _Backlog(backlog.size(connection), backlog.oldest(connection)),
        "modeling": _changes(connection, modeled, changes.last_id(connection)),
        "alerts": _changes(connection, modeled if awaited is None else awaited, modeled),
        **{stage: _Backlog(*waiting.get(task, (0, None))) for task, stage in JOB_STAGES.items()},
    }


def _changes(connection: Connection, done: int, last: int) -> _Backlog:
    first = changes.after(connection, done, limit=1) if done < last else []
    return _Backlog(last - done, first[0].queued_at) if first else _Backlog()


def _of_backlogs(stages: dict[str, _Backlog]) -> Iterator[GaugeMetricFamily]:
    sizes = GaugeMetricFamily("mirwatch_backlog", "What waits for a stage.", labels=["stage"])
    ages = GaugeMetricFamily(
        "mirwatch_backlog_age_seconds", "Time since the first of it arrived.", labels=["stage"]
    )
    for stage, (size, since) in stages.items():
        sizes.add_metric([stage], size)
        ages.add_metric([stage], _age(since) if size else 0)
    yield from (sizes, ages)


def _of_outbox(connection: Connection) -> Iterator[GaugeMetricFamily]:
    owed = connection.scalar(select(func.count()).select_from(outbox.join(events, is_owed)))
    failing = connection.scalar(select(func.count()).where(outbox.c.failures > 0))
    yield _gauge("outbox_events", "Events that are yet to be delivered.", owed or 0)
    yield _gauge("failing_receivers", "Receivers whose last delivery failed.", failing or 0)


def _age(moment: float | None) -> float:
    """What never happened is infinitely old, and so trips any threshold."""
    return math.inf if moment is None else max(time.time() - moment, 0)


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"mirwatch_{name}", meaning, value)
