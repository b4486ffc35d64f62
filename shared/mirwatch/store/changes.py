"""Papers' tags, and the ordered log of their changes that modeling and alerts follow."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from typing import NamedTuple

from sqlalchemy import Connection, delete, func, insert, select

from mirwatch.store import watch_cursor
from mirwatch.store.database import chunked, unpack, upsert
from mirwatch.store.schema import changes, current_tags, tags
from mirwatch.tags import Tags


class Cause(IntEnum):
    """Why a paper's tags changed, from the least newsworthy to the most."""

    RETAG = 0  # the tagger, a vocabulary or the curated links changed
    LOADED = 1  # an older paper came by backfill or import
    REVISED = 2  # a stored paper was revised, indexed, retracted or removed
    NEW = 3  # a poll found it, or it was imported and is of this year or last


class Change(NamedTuple):
    id: int
    pmid: int
    tags_id: int | None  # None: the paper is gone
    previous_id: int | None  # None: it was not there before
    cause: int
    queued_at: float


def record(
    connection: Connection, bodies: Mapping[int, bytes], queued: Mapping[int, tuple[Cause, float]]
) -> int:
    """Replace the queued papers' tags with their packed `bodies`; one with no body is gone.

    Tags that come out as they were make no change. Returns the number of changes logged.
    """
    previous = current_ids(connection, queued)
    old = _bodies(connection, previous.values())
    changed = [pmid for pmid in queued if bodies.get(pmid) != old.get(previous.get(pmid, 0))]
    if not changed:
        return 0
    # Tags ids are change ids, which never repeat: the log always keeps its last row.
    ids = {pmid: number for number, pmid in enumerate(changed, last_id(connection) + 1)}
    kept = {pmid: number for pmid, number in ids.items() if pmid in bodies}
    if kept:
        connection.execute(insert(tags), [{"id": kept[p], "body": bodies[p]} for p in kept])
    upsert(connection, current_tags, [{"pmid": p, "tags_id": kept[p]} for p in kept])
    connection.execute(delete(current_tags).where(current_tags.c.pmid.in_(ids.keys() - kept)))
    log = (Change(ids[p], p, kept.get(p), previous.get(p), *queued[p]) for p in changed)
    connection.execute(insert(changes), [change._asdict() for change in log])
    return len(changed)


def current_ids(connection: Connection, pmids: Iterable[int]) -> dict[int, int]:
    return {
        pmid: tags_id
        for some in chunked(pmids)
        for pmid, tags_id in connection.execute(
            select(current_tags).where(current_tags.c.pmid.in_(some))
        )
    }


def all_current_ids(connection: Connection) -> list[int]:
    return list(connection.scalars(select(current_tags.c.tags_id)))


def _bodies(connection: Connection, ids: Iterable[int]) -> dict[int, bytes]:
    return {
        tags_id: body
        for some in chunked(ids)
        for tags_id, body in connection.execute(select(tags).where(tags.c.id.in_(some)))
    }


def load_tags(connection: Connection, ids: Iterable[int]) -> dict[int, Tags]:
    return {tags_id: unpack(body, Tags) for tags_id, body in _bodies(connection, ids).items()}


def last_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(changes.c.id))) or 0


def after(connection: Connection, cursor: int, limit: int | None = None) -> list[Change]:
    query = select(changes).where(changes.c.id > cursor).order_by(changes.c.id).limit(limit)
    return [Change(*row) for row in connection.execute(query)]


def any_after(connection: Connection, cursor: int, cause: Cause) -> bool:
    one = select(changes.c.id).where(changes.c.id > cursor, changes.c.cause == int(cause)).limit(1)
    return connection.scalar(one) is not None


def prune(connection: Connection, cursor: int) -> None:
    """Forget the changes before `cursor` that no watch awaits, and the tags they replaced."""
    awaited = watch_cursor.awaited_after(connection)
    done = changes.c.id < (cursor if awaited is None else min(cursor, awaited))
    connection.execute(delete(tags).where(tags.c.id.in_(select(changes.c.previous_id).where(done))))
    connection.execute(delete(changes).where(done))
