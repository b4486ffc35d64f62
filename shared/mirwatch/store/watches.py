"""Stored watches."""

import time
from collections.abc import Collection
from typing import Any, Literal

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, delete, func, select, true

from mirwatch.api.watches import Channel, Schedule
from mirwatch.errors import NotFoundError
from mirwatch.store.database import upsert
from mirwatch.store.watch_schema import events, held_events, outbox, watches


class Term(Struct, frozen=True):
    """A part of a watch's text. A paper must have any of `ids`, or `words` in one sentence."""

    kind: Literal["disease", "gene", "process", "mirna", "phrase"]
    ids: tuple[str, ...] = ()
    words: tuple[str, ...] = ()


class Topic(Struct, frozen=True, kw_only=True):
    """What is watched, under the names that were current when it was saved."""

    mirnas: tuple[str, ...] = ()
    diseases: dict[str, str] = {}  # names by MeSH id
    text: str = ""
    terms: tuple[Term, ...] = ()


class Watch(Struct, frozen=True, kw_only=True):
    id: str
    created_at: float = msgspec.field(default_factory=time.time)
    since: int
    read_to: int = 0
    feed: str | None = None
    name: str = ""
    topic: Topic = Topic()
    email: str = ""
    schedule: Schedule = "daily"
    webhook: str = ""
    webhook_secret: str = ""
    paused_after: int | None = None  # the last change before the present pause
    pauses: tuple[tuple[int, int], ...] = ()  # ended ones that alerts has yet to pass

    def hears(self, change: int) -> bool:
        if self.paused_after is not None and change > self.paused_after:
            return False
        return change > self.since and not any(a < change <= b for a, b in self.pauses)

    @property
    def receivers(self) -> dict[Channel, str]:
        every: dict[Channel, str] = {"email": self.email, "webhook": self.webhook}
        return {channel: address for channel, address in every.items() if address}


def put(connection: Connection, watch: Watch) -> None:
    fields = msgspec.structs.asdict(watch)
    columns = {each.name: fields.pop(each.name) for each in watches.c if each.name != "body"}
    upsert(connection, watches, [columns | {"body": msgspec.json.encode(fields)}])


def _where(connection: Connection, condition: ColumnElement[bool]) -> list[Watch]:
    rows = connection.execute(select(watches).where(condition).order_by(watches.c.created_at))
    return [_watch({str(k): v for k, v in row._asdict().items()}) for row in rows]


def _watch(columns: dict[str, Any]) -> Watch:
    return msgspec.convert(msgspec.json.decode(columns.pop("body")) | columns, Watch)


def every(connection: Connection) -> list[Watch]:
    return _where(connection, true())


def some(connection: Connection, ids: Collection[str]) -> dict[str, Watch]:
    return {watch.id: watch for watch in _where(connection, watches.c.id.in_(ids))}


def get(connection: Connection, watch_id: str) -> Watch:
    return _one(connection, watches.c.id, watch_id, "There is no watch with this id.")


def of_feed(connection: Connection, secret: str) -> Watch:
    return _one(connection, watches.c.feed, secret, "There is no such feed. It may be revoked.")


def _one(connection: Connection, column: ColumnElement[str], value: str, absence: str) -> Watch:
    # An id from the command line may hold a lone surrogate, which no driver can encode.
    if value.isprintable() and (found := _where(connection, column == value)):
        return found[0]
    raise NotFoundError(absence)


def ids(connection: Connection) -> set[str]:
    return set(connection.scalars(select(watches.c.id)))


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(watches)).scalar_one()


def remove(connection: Connection, watch_id: str) -> None:
    for table in (events, held_events, outbox):
        connection.execute(delete(table).where(table.c.watch_id == watch_id))
    connection.execute(delete(watches).where(watches.c.id == watch_id))
