"""Checking the stored counts against a count from nothing, and starting the model afresh."""

import time
from collections.abc import Iterator
from functools import partial

import msgspec
import numpy as np
from sqlalchemy import Connection, Select, func, select, union

from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.runtime import Runtime
from mirwatch.snapshot.columns import Tally
from mirwatch.snapshot.model import Contents, Model
from mirwatch.store import changes, leases, manifests
from mirwatch.store.schema import current_tags, papers, records, tags, untagged
from mirwatch_cli.catching_up import WAIT_SECONDS, await_model
from mirwatch_modeling.building import build


def strays(connection: Connection) -> dict[str, int]:
    """How many papers break each rule of the store; empty if none does."""
    listed, stored = (
        select(papers.c.pmid).where(papers.c.digest.is_not(None)),
        select(records.c.pmid),
    )
    tagged, queued = select(current_tags.c.pmid), select(untagged.c.pmid)
    rules = {
        "listed without a record": _lacking(listed, stored),
        "stored without being listed": _lacking(stored, listed),
        "neither tagged nor queued": _lacking(stored, tagged, queued),
        "tagged but no longer stored": _lacking(tagged, stored, queued),
        "with their tags missing": _lacking(select(current_tags.c.tags_id), select(tags.c.id)),
    }
    return {fault: n for fault, query in rules.items() if (n := connection.scalar(query))}


def _lacking(wanted: Select[int], *sources: Select[int]) -> Select[int]:
    found = select(union(*sources).subquery())
    return select(func.count()).select_from(wanted.except_(found).subquery())


def miscounts(connection: Connection, model: Model, diseases: DiseaseVocabulary) -> list[str]:
    """The parts of a model that differ from a clean build of the tags that it should hold."""
    due = _tags_ids_at(connection, model.manifest.last_change)
    if due != sorted(model.corpus.papers.tags_id.tolist()):
        return ["papers"]
    clean, _ = build(None, due, [], partial(changes.load_tags, connection), diseases)
    pairs = zip(_tallies(model.contents), _tallies(clean), strict=True)
    return list(dict.fromkeys(name for (name, a), (_, b) in pairs if not _are_equal(a, b)))


def _tags_ids_at(connection: Connection, last_change: int) -> list[int]:
    """Today's tags, with the later changes undone."""
    later = changes.after(connection, last_change)
    ever = {*changes.all_current_ids(connection), *(c.previous_id for c in later if c.previous_id)}
    return sorted(ever - {change.tags_id for change in later})


def _tallies(contents: Contents) -> Iterator[tuple[str, Tally]]:
    yield "term counts", contents.lsi.tally
    yield from (("disease sums", each) for each in (contents.weights, contents.companions))
    for level, panels in sorted(contents.associations.items()):
        for _, table in sorted(panels.items()):
            yield f"associations by {level}", table.tally


def _are_equal(a: Tally, b: Tally) -> bool:
    arrays = ((a.starts, b.starts), (a.columns.codes, b.columns.codes), (a.counts, b.counts))
    names = (a.rows.all, a.columns.names.all) == (b.rows.all, b.columns.names.all)
    return names and all(np.array_equal(*pair) for pair in arrays)


def discard_models(connection: Connection) -> None:
    """Have the next model built from the tags alone. Its version still follows the last one's."""
    last = manifests.latest(connection)
    for manifest in manifests.every(connection):
        manifests.drop(connection, manifest)
    if last:
        manifests.add(connection, msgspec.structs.replace(last, format=0, parts=()))


def rebuild(runtime: Runtime) -> None:
    """Running servers go on answering from the last model until the new one is published."""
    while True:
        with leases.hold(runtime.db, "modeling") as lease:  # or a build on the old one could follow
            if lease:
                with runtime.db.write() as connection:
                    discard_models(connection)
                break
        time.sleep(WAIT_SECONDS)
    await_model(runtime)
