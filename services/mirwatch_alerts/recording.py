"""Reading the change log up to the newest model, and recording the watches' events.

Events and the cursor are committed together, so a worker can die at any moment. Of two workers that
read the same stretch, only the first to write is heard.
"""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import msgspec
import structlog
from sqlalchemy import Connection

from mirwatch.interests import Names, names_of
from mirwatch.runtime import Runtime
from mirwatch.snapshot.model import Model
from mirwatch.store import backlog, changes, events, following, state, vocab, watch_cursor, watches
from mirwatch.store.changes import Cause
from mirwatch.store.events import Draft
from mirwatch.store.watch_cursor import Cursor
from mirwatch_alerts import metrics, significance
from mirwatch_alerts.index import Index
from mirwatch_alerts.stories import pair_of
from mirwatch_alerts.stretch import Stretch
from mirwatch_alerts.support import linking

DAY = 24 * 3600

log = structlog.get_logger()


@dataclass(frozen=True)
class Outcome:
    drafts: list[Draft]
    loading: bool
    significant: significance.Pairs | None  # None: as they were


@contextmanager
def _uncollected() -> Iterator[None]:
    """Events hold no cycles, and looking for some among them would take a quarter of the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def record_events(runtime: Runtime) -> bool:
    """Catch up with the newest model. Returns whether there was one to catch up with."""
    model = runtime.archive.current()
    with runtime.db.read() as connection:
        start = watch_cursor.get(connection)
    if not model or (model.manifest.last_change, model.manifest.version) <= start.place:
        return False
    names = names_of(vocab.current(runtime.db))
    with runtime.db.read() as connection:
        outcome = find_events(connection, model, names, start.change)
    with _uncollected(), runtime.db.write() as connection:
        if watch_cursor.get(connection) != start:
            return True
        recorded = _write(connection, model, start, outcome)
        _expire_daily(connection, runtime.settings.event_expiry_days)
    for kind, count in recorded.items():
        metrics.EVENTS.labels(kind).inc(count)
    if recorded:
        log.info("events recorded", model=model.manifest.version, **recorded)
    return True


@_uncollected()
def find_events(connection: Connection, model: Model, names: Names, cursor: int) -> Outcome:
    before = significance.load(connection)
    significant, crossed = significance.advance(model, before)
    loading, drafts = _is_loading(connection, model), []
    if (awaited := watch_cursor.awaited_after(connection)) is not None:
        stretch = [x for x in changes.after(connection, awaited) if x.id <= _end(model)]
        # With changes from before the first watch in between, a crossing may be older than it.
        crossed = {} if loading or awaited > cursor else crossed
        index = Index(watches.every(connection), names)
        load = partial(changes.load_tags, connection)
        drafts = [] if loading else list(_still_first(model, names, events.held(connection)))
        drafts += Stretch(model, names, index, stretch, load).events(crossed)
    return Outcome(drafts, loading, None if significant == before else significant)


def _end(model: Model) -> int:
    return model.manifest.last_change


def _is_loading(connection: Connection, model: Model) -> bool:
    """Whether older papers are on their way to the model, by backfill or by import."""
    progress = following.get(connection)
    if progress.backfilling or (progress.complete and not model.manifest.complete):
        return True
    to_tag = backlog.has_waiting(connection, Cause.LOADED)
    return to_tag or changes.any_after(connection, _end(model), Cause.LOADED)


def _still_first(model: Model, names: Names, held: list[Draft]) -> Iterator[Draft]:
    """Those for which the older papers turned out to hold no earlier link."""
    papers = model.corpus.papers
    for draft in held:
        first = linking(model, names, *pair_of(draft.key))[:1]
        if papers.pmid[first[papers.counted[first]]].tolist() == [_pmid(draft)]:
            yield draft


def _pmid(draft: Draft) -> int:
    return int(msgspec.json.decode(draft.body)["pmid"])


def _write(connection: Connection, model: Model, start: Cursor, outcome: Outcome) -> dict[str, int]:
    alive = watches.ids(connection)
    drafts = [draft for draft in outcome.drafts if draft.watch_id in alive]
    if outcome.loading:
        events.hold(connection, [draft for draft in drafts if draft.kind == "new_link"])
        drafts = [draft for draft in drafts if draft.kind != "new_link"]
    else:
        events.clear_held(connection)
    if outcome.significant is not None:
        significance.save(connection, outcome.significant)
    reached = Cursor(_end(model), model.manifest.version, start.events + len(drafts))
    watch_cursor.put(connection, reached)
    return events.add(connection, drafts, start.events)


def _expire_daily(connection: Connection, days: float) -> None:
    now = time.time()
    if now - (state.get(connection, "events_expired_at", float) or 0) > min(days, 1) * DAY:
        events.expire(connection, now - days * DAY)
        state.put(connection, "events_expired_at", now)
