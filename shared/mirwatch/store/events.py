"""The events of watches. A key says what an event is about, and a watch has each key once."""

import time
from collections.abc import Sequence
from hashlib import blake2b
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Insert, Row, Select, delete, func, select, update

from mirwatch.api.routes import timestamp
from mirwatch.api.watches import Event, EventFilter, Kind, Listing
from mirwatch.store.database import insert
from mirwatch.store.watch_schema import events, held_events, is_owed, outbox, watches

_kept = events.c.body.is_not(None)
_unread = events.c.number > watches.c.read_to


class Draft(msgspec.Struct, frozen=True, gc=False):
    watch_id: str
    kind: Kind
    key: str
    body: bytes  # a Finding, as JSON


def add(connection: Connection, drafts: Sequence[Draft], after: int) -> dict[str, int]:
    """Number the drafts on from `after`, and record the new ones. Gives their count by kind."""
    if not drafts:
        return {}
    now = time.time()
    rows = [
        (number, draft.watch_id, draft.key, draft.kind, now, draft.body)
        for number, draft in enumerate(drafts, after + 1)
    ]
    once = insert(connection, events).on_conflict_do_nothing(index_elements=["watch_id", "key"])
    _insert_plainly(connection, once, rows)
    added = select(events.c.kind, func.count()).where(events.c.number > after)
    return dict(connection.execute(added.group_by(events.c.kind)).all())


def _insert_plainly(connection: Connection, statement: Insert, rows: list[tuple[Any, ...]]) -> None:
    """Each row has every column, in order. SQLAlchemy's binding takes as long as the storing."""
    compiled, names = statement.compile(connection), statement.table.c.keys()
    named = (dict(zip(names, row, strict=True)) for row in rows)
    connection.exec_driver_sql(str(compiled), rows if compiled.positional else list(named))


def hold(connection: Connection, links: Sequence[Draft]) -> None:
    if rows := [{"watch_id": x.watch_id, "key": x.key, "body": x.body} for x in links]:
        connection.execute(insert(connection, held_events).on_conflict_do_nothing(), rows)


def held(connection: Connection) -> list[Draft]:
    rows = connection.execute(select(held_events).order_by(held_events.c.key))
    return [Draft(row.watch_id, "new_link", row.key, row.body) for row in rows]


def clear_held(connection: Connection) -> None:
    connection.execute(delete(held_events))


def _matching(watch_id: str | None, wanted: EventFilter) -> Select[Any]:
    conditions: list[ColumnElement[bool]] = [_kept, *([_unread] if wanted.unread else [])]
    if watch_id is not None:
        conditions.append(events.c.watch_id == watch_id)
    if wanted.kind:
        conditions.append(events.c.kind == wanted.kind)
    if wanted.after is not None:
        conditions.append(events.c.number > wanted.after)
    if wanted.before is not None:
        conditions.append(events.c.number < wanted.before)
    joined = events.join(watches, events.c.watch_id == watches.c.id)
    return select(events, watches.c.read_to).select_from(joined).where(*conditions)


def newest(connection: Connection, watch_id: str | None, wanted: EventFilter) -> Listing[Event]:
    query = _matching(watch_id, wanted)
    rows = connection.execute(query.order_by(events.c.number.desc()).limit(wanted.limit or None))
    found = list(map(_event, rows))
    total = connection.execute(query.with_only_columns(func.count())).scalar_one()
    return {"rows": found, "total": total}


def following(connection: Connection, watch_id: str, number: int, limit: int) -> list[Event]:
    """The next events after a number, in order."""
    query = _matching(watch_id, EventFilter(after=number)).order_by(events.c.number).limit(limit)
    return list(map(_event, connection.execute(query)))


def _event(row: Row[Any]) -> Event:
    event: Event = {
        "id": blake2b(f"{row.watch_id} {row.key}".encode(), digest_size=16).hexdigest(),
        "number": row.number,
        "watch_id": row.watch_id,
        "created_at": timestamp(row.created_at),
        "unread": row.number > row.read_to,
    } | msgspec.json.decode(row.body)
    return event


def unread(connection: Connection) -> dict[str, int]:
    """By watch."""
    count = select(func.count()).where(events.c.watch_id == watches.c.id, _unread, _kept)
    return dict(connection.execute(select(watches.c.id, count.scalar_subquery())).all())


def mark_read(connection: Connection, watch_id: str | None, number: int) -> None:
    number = min(number, connection.scalar(select(func.max(events.c.number))) or 0)
    behind = update(watches).values(read_to=number).where(watches.c.read_to < number)
    connection.execute(behind if watch_id is None else behind.where(watches.c.id == watch_id))


def expire(connection: Connection, before: float) -> None:
    """Drop the text of old events, unless a receiver is still owed them."""
    old = (events.c.created_at < before) & _kept & ~select(outbox).where(is_owed).exists()
    connection.execute(update(events).where(old).values(body=None))
