"""What each receiver is owed. Events are never taken out: a receiver's place in them moves on."""

from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, func, insert, select, update

from mirwatch.api.watches import Channel
from mirwatch.store import watch_cursor
from mirwatch.store.watch_schema import events, is_owed, outbox
from mirwatch.store.watches import Watch


class Box(NamedTuple):
    watch_id: str
    channel: Channel
    sent_to: int
    sent_at: float | None
    testing: bool
    failures: int
    retry_at: float
    error: str | None
    waiting_since: float | None  # when the first event that it is owed was recorded


_AFRESH = {"failures": 0, "retry_at": 0.0, "error": None}


def boxes(connection: Connection, watch_id: str | None = None) -> list[Box]:
    first = select(events.c.created_at).where(is_owed).order_by(events.c.number).limit(1)
    query = select(outbox, first.scalar_subquery()).order_by(outbox.c.channel)
    if watch_id is not None:
        query = query.where(outbox.c.watch_id == watch_id)
    return [Box(*row) for row in connection.execute(query)]


def waiting(connection: Connection) -> dict[tuple[str, Channel], int]:
    """How many events each receiver is owed, by watch and channel."""
    count = select(func.count()).where(is_owed).scalar_subquery()
    rows = connection.execute(select(outbox.c.watch_id, outbox.c.channel, count))
    return {(watch_id, channel): owed for watch_id, channel, owed in rows}


def readdress(connection: Connection, old: Watch, new: Watch) -> None:
    """A new receiver starts from now, and a corrected one gets what could not be delivered."""
    dropped = (outbox.c.watch_id == new.id) & outbox.c.channel.not_in(list(new.receivers))
    connection.execute(delete(outbox).where(dropped))
    for channel, address in new.receivers.items():
        if channel not in old.receivers:
            start = {"sent_to": watch_cursor.get(connection).events, "testing": False, **_AFRESH}
            connection.execute(insert(outbox).values(watch_id=new.id, channel=channel, **start))
        elif address != old.receivers[channel]:
            note(connection, new.id, channel, **_AFRESH)


def note(connection: Connection, watch_id: str, channel: Channel, **values: Any) -> None:
    row = (outbox.c.watch_id == watch_id) & (outbox.c.channel == channel)
    connection.execute(update(outbox).where(row).values(values))


def note_success(connection: Connection, box: Box, now: float, **values: Any) -> None:
    note(connection, box.watch_id, box.channel, sent_at=now, **_AFRESH, **values)
