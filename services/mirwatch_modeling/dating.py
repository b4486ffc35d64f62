"""Building the dated models that queries ask for, and keeping the last few."""

import time

import msgspec
import structlog
from sqlalchemy import Connection

from mirwatch import jobs
from mirwatch.errors import UnavailableError
from mirwatch.messages import Task
from mirwatch.runtime import Runtime
from mirwatch.snapshot import dated
from mirwatch.snapshot.model import Model
from mirwatch.store import changes, leases, manifests, vocab
from mirwatch.store.jobs import Job, Progress, queues_with_work
from mirwatch.store.leases import Lease
from mirwatch.store.manifests import Manifest
from mirwatch.tags import Tags
from mirwatch_modeling.building import build
from mirwatch_modeling.publishing import facts_of

KEPT_MODELS = 6

log = structlog.get_logger()


def build_next(runtime: Runtime) -> bool:
    """Run the oldest job, unless another worker is at one."""
    with runtime.db.read() as connection:
        if Task.DATED not in queues_with_work(connection):
            return False
    with leases.hold(runtime.db, "dated") as lease:
        if lease is None:
            return False

        def work(job: Job, progress: Progress) -> None:
            _publish(runtime, msgspec.json.decode(job.params, type=int), lease, progress)

        return jobs.run_next(runtime, Task.DATED, work)


def _publish(runtime: Runtime, year: int, lease: Lease, progress: Progress) -> None:
    with runtime.db.read() as connection:
        source = runtime.archive.open(manifests.versions(connection)[0])
        if dated.find(connection, source, year):
            return
        serial = 1 + max((each.serial for each in manifests.dated(connection)), default=0)
    manifest = runtime.archive.save(_build(runtime, source, year, serial, progress))
    with runtime.db.write() as connection:
        lease.confirm(connection)
        _make_room(connection, manifest)
        manifests.add(connection, manifest)
    runtime.archive.tidy()
    log.info("dated model published", as_of=year, papers=manifest.papers)


def _build(runtime: Runtime, source: Model, year: int, serial: int, progress: Progress) -> Model:
    """Count the earlier papers from nothing or, if the later ones are fewer, take those away."""
    started, diseases = time.monotonic(), vocab.current(runtime.db).diseases
    within, tags_ids = dated.up_to(source, year), source.corpus.papers.tags_id
    subtract = within.mean() > 0.5 and source.manifest.vocabulary == diseases.version
    changed = sorted(tags_ids[~within if subtract else within].tolist())
    loaded = 0

    def load(ids: list[int]) -> dict[int, Tags]:
        nonlocal loaded
        progress(min(loaded / (len(changed) + 1), 1))
        loaded += len(ids)
        with runtime.db.read() as connection:
            found = changes.load_tags(connection, ids)
        if len(found) < len(ids):
            raise UnavailableError("Its papers were revised while it was being built.")
        return found

    base, added, removed = (source, [], changed) if subtract else (None, changed, [])
    contents, segments = build(base, added, removed, load, diseases)
    manifest = msgspec.structs.replace(
        source.manifest,
        as_of=year,
        serial=serial,
        digest=dated.digest(source, year),
        **facts_of(contents, started),
    )
    return Model(manifest, contents, segments)


def _make_room(connection: Connection, new: Manifest) -> None:
    """The new model replaces any other of its year, and the oldest beyond the number kept."""
    every = manifests.dated(connection)
    kept = [each for each in every if each.as_of != new.as_of][: KEPT_MODELS - 1]
    for manifest in every:
        if manifest not in kept:
            manifests.drop(connection, manifest)
