"""The metrics that are read from the database at each scrape."""

import time
from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from mirwatch.runtime import Runtime
from mirwatch.store import backlog, changes, following, manifests, papers


class StoreCollector(Collector):
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime

    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = time.time()
        with self.runtime.db.read() as connection:
            model = manifests.latest(connection)
            cursor = model.last_change if model else 0
            first = changes.after(connection, cursor, limit=1)
            sizes = {
                "tagging": backlog.size(connection),
                "modeling": changes.last_id(connection) - cursor,
            }
            ages = {
                "tagging": now - (backlog.oldest(connection) or now),
                "modeling": now - first[0].queued_at if first else 0,
            }
            stored, polled_at = papers.count(connection), following.get(connection).polled_at
        yield _gauge("papers", "Papers stored.", stored)
        yield _by_stage("backlog", "Papers that wait for a stage.", sizes)
        yield _by_stage("backlog_age_seconds", "How long the oldest of them has waited.", ages)
        if polled_at:
            yield _gauge("poll_age_seconds", "Time since the last good poll.", now - polled_at)
        if model:
            yield _gauge("model_version", "The newest model's version.", model.version)
            yield _gauge("model_papers", "Papers that it counts.", model.papers)
            yield _gauge("model_bytes", "Its size.", sum(part.size for part in model.parts))
            yield _gauge("model_age_seconds", "Its age.", now - model.published_at)


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"mirwatch_{name}", meaning, value)


def _by_stage(
    name: str, meaning: str, values: dict[str, float] | dict[str, int]
) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"mirwatch_{name}", meaning, labels=["stage"])
    for stage, value in values.items():
        family.add_metric([stage], value)
    return family
