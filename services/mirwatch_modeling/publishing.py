"""Refreshing the published model: when it is due, and how it is swapped in."""

import time
from datetime import UTC, datetime
from typing import Any

import structlog
from sqlalchemy import Connection

from mirwatch import heap, metrics
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.runtime import Runtime
from mirwatch.snapshot.archive import DamagedSnapshotError
from mirwatch.snapshot.model import Contents, Model
from mirwatch.store import backlog, changes, following, leases, manifests, vocab
from mirwatch.store.manifests import FORMAT, Manifest
from mirwatch.tags import Tags
from mirwatch_modeling.building import build

KEPT_VERSIONS = 3
# While tagging has a backlog, wait this long, and this many times the last build's duration.
BURST_SECONDS, BURST_FACTOR = 5, 4

log = structlog.get_logger()


def refresh(runtime: Runtime) -> bool:
    """Publish the next version, if one is due and no other worker is at it."""
    vocabularies = vocab.current(runtime.db)
    with runtime.db.read() as connection:
        if not _is_due(connection, vocabularies):
            return False
    with leases.hold(runtime.db, "modeling") as lease:
        if lease is None:
            return False
        runtime.archive.sweep(lease.confirm)
        manifest, waited_since = _build_next(runtime, vocabularies)
        heap.give_back()
        with runtime.db.write() as connection:
            lease.confirm(connection)
            manifests.add(connection, manifest)
            _prune(connection)
    runtime.archive.tidy()
    metrics.REFRESH_SECONDS.observe(manifest.build_seconds)
    if waited_since:
        metrics.STORED_TO_SERVED_SECONDS.observe(time.time() - waited_since)
    log.info(
        "model published",
        model=manifest.version,
        papers=manifest.papers,
        seconds=round(manifest.build_seconds, 2),
    )
    return True


def inspect(runtime: Runtime) -> bool:
    """Check the newest model's files, which readers do only once. Returns if they are damaged."""
    with runtime.db.read() as connection:
        last = manifests.latest(connection)
        if last is None or not manifests.is_usable(connection, last):
            return False
    try:
        runtime.archive.open(last)
    except DamagedSnapshotError as error:
        log.warning("the model is damaged", model=last.version, cause=str(error))
        with runtime.db.write() as connection:
            manifests.report_damage(connection, last.version)
        return True
    return False


def _is_due(connection: Connection, vocabularies: Vocabularies) -> bool:
    last = manifests.latest(connection)
    if last is None or not manifests.is_usable(connection, last):
        return True
    if last.papers and backlog.oldest(connection) is not None:
        pause = max(BURST_SECONDS, BURST_FACTOR * last.build_seconds)
        if time.time() < last.published_at + pause:
            return False
    return (
        changes.last_id(connection) > last.last_change
        or last.vocabulary != vocabularies.diseases.version
        or last.complete != _is_complete(connection, last)
    )


def _is_complete(connection: Connection, last: Manifest | None) -> bool:
    """Whether a backfill has finished and its papers have come through tagging."""
    arrived = (last is not None and last.complete) or backlog.oldest(connection) is None
    return following.get(connection).complete and arrived


def _build_next(runtime: Runtime, vocabularies: Vocabularies) -> tuple[Manifest, float | None]:
    """Build and save. Also gives the time at which the oldest of its changes was stored."""
    started = time.monotonic()
    with runtime.db.read() as connection:
        last = manifests.latest(connection)
        version = last.version + 1 if last else 1
        structlog.contextvars.bind_contextvars(model=version)
        usable = last if last and manifests.is_usable(connection, last) else None
        base = _base(runtime, usable, vocabularies)
        if base:
            pending = changes.after(connection, base.manifest.last_change)
            came = {change.tags_id for change in pending if change.tags_id}
            went = {change.previous_id for change in pending if change.previous_id}
        else:
            pending, came, went = [], set(changes.all_current_ids(connection)), set()
        last_change, complete = changes.last_id(connection), _is_complete(connection, last)

    def load(ids: list[int]) -> dict[int, Tags]:
        with runtime.db.read() as connection:
            return changes.load_tags(connection, ids)

    added, removed = sorted(came - went), sorted(went - came)
    contents, segments = build(base, added, removed, load, vocabularies.diseases)
    manifest = Manifest(
        version=version,
        **facts_of(contents, started),
        complete=complete,
        last_change=last_change,
        vocabulary=vocabularies.diseases.version,
        format=FORMAT,
    )
    saved = runtime.archive.save(Model(manifest, contents, segments), beside=base)
    return saved, min((change.queued_at for change in pending), default=None)


def facts_of(contents: Contents, started: float) -> dict[str, Any]:
    """What a manifest says of a build that has just ended; `started` is a monotonic time."""
    return {
        "built_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "build_seconds": time.monotonic() - started,
        "papers": int(contents.corpus.papers.counted.sum()),
    }


def _base(runtime: Runtime, last: Manifest | None, vocabularies: Vocabularies) -> Model | None:
    """The model to build on. Counts roll up the disease tree, so a new tree means a new start."""
    if last is None or last.vocabulary != vocabularies.diseases.version:
        return None
    try:
        return runtime.archive.open(last)
    except DamagedSnapshotError as error:
        log.warning("rebuilding the model from the tags", cause=str(error))
        return None


def _prune(connection: Connection) -> None:
    oldest = manifests.versions(connection)[:KEPT_VERSIONS][-1]
    manifests.drop_before(connection, oldest.version)
    changes.prune(connection, oldest.last_change)
