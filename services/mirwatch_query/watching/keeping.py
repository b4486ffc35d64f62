"""Making, changing and describing watches."""

import secrets
from collections import defaultdict
from typing import Any

from msgspec.structs import replace
from sqlalchemy import Connection

from mirwatch.api.routes import timestamp
from mirwatch.api.watches import Delivery, NewWatch, WatchEdit, WatchReport
from mirwatch.errors import BadInputError, TooLargeError
from mirwatch.links import Links
from mirwatch.messages import Task
from mirwatch.runtime import Runtime
from mirwatch.store import changes, events, outbox, watch_cursor, watches
from mirwatch.store.watches import Watch
from mirwatch_query.context import Context
from mirwatch_query.watching import receivers, topics

MAX_WATCHES = 10_000


def create(context: Context, fields: NewWatch) -> str:
    """Gives the new watch's id."""
    values = _checked(context, fields, None)
    with context.runtime.db.write() as connection:
        if watches.count(connection) >= MAX_WATCHES:
            raise TooLargeError(f"There can be at most {MAX_WATCHES:,} watches.")
        blank = Watch(
            id=secrets.token_hex(6),
            since=changes.last_id(connection),
            feed=_secret(),
            webhook_secret=_secret(),
        )
        _save(connection, blank, values, fields.get("paused"))
    return blank.id


def edit(context: Context, watch_id: str, fields: WatchEdit) -> None:
    with context.runtime.db.read() as connection:
        old = watches.get(connection, watch_id)
    values = _checked(context, fields, old)
    with context.runtime.db.write() as connection:
        _save(connection, watches.get(connection, watch_id), values, fields.get("paused"))


def _secret() -> str:
    return secrets.token_urlsafe(24)


def _checked(context: Context, fields: NewWatch | WatchEdit, old: Watch | None) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if old is None or fields.keys() & {"mirna", "disease", "text"}:
        values["topic"] = topics.read(context, fields, old.topic if old else None)
    if "name" in fields:
        values["name"] = topics.one_line(fields["name"])
        if not values["name"]:
            raise BadInputError("Give the watch a name.")
    if "schedule" in fields:
        values["schedule"] = fields["schedule"]
    if "email" in fields:
        values["email"] = receivers.email(fields["email"])
    if "webhook" in fields:
        allowed = context.runtime.settings.webhook_allow
        values["webhook"] = receivers.webhook(fields["webhook"], allowed)
    return values


def _save(connection: Connection, old: Watch, values: dict[str, Any], paused: bool | None) -> None:
    new = replace(old, **values)
    if paused is not None and paused != (old.paused_after is not None):
        new = _toggled(new, changes.last_id(connection), watch_cursor.get(connection).change)
    watches.put(connection, new)
    outbox.readdress(connection, old, new)


def _toggled(watch: Watch, now: int, passed: int) -> Watch:
    """Paused, or resumed. Both times are changes; alerts has `passed` those up to the second."""
    if watch.paused_after is None:
        return replace(watch, paused_after=now)
    pauses = (*watch.pauses, (watch.paused_after, now))
    ahead = tuple((start, end) for start, end in pauses if end > max(start, passed))
    return replace(watch, paused_after=None, pauses=ahead)


def delete(runtime: Runtime, watch_id: str) -> None:
    with runtime.db.write() as connection:
        watches.remove(connection, watches.get(connection, watch_id).id)


def set_feed(runtime: Runtime, watch_id: str, *, wanted: bool) -> None:
    """Either way, the old address stops working."""
    with runtime.db.write() as connection:
        watch = watches.get(connection, watch_id)
        watches.put(connection, replace(watch, feed=_secret() if wanted else None))


def ask_for_test(runtime: Runtime, watch_id: str) -> None:
    with runtime.db.write() as connection:
        if not (channels := watches.get(connection, watch_id).receivers):
            raise BadInputError("This watch has no e-mail address and no webhook to test.")
        for channel in channels:
            outbox.note(connection, watch_id, channel, testing=True)
    runtime.broker.wake(Task.DELIVER)


def mark_read(runtime: Runtime, watch_id: str | None, number: int) -> None:
    with runtime.db.write() as connection:
        events.mark_read(connection, watch_id and watches.get(connection, watch_id).id, number)


def reports(runtime: Runtime, links: Links, watch_id: str | None = None) -> list[WatchReport]:
    """Of one watch, or of all."""
    with runtime.db.read() as connection:
        found = [watches.get(connection, watch_id)] if watch_id else watches.every(connection)
        unread, deliveries = events.unread(connection), _deliveries(connection, watch_id)
    return [_report(each, links, unread[each.id], deliveries[each.id]) for each in found]


def _deliveries(connection: Connection, watch_id: str | None) -> dict[str, list[Delivery]]:
    waiting, by_watch = outbox.waiting(connection), defaultdict(list)
    for box in outbox.boxes(connection, watch_id):
        owed = waiting[box.watch_id, box.channel]
        by_watch[box.watch_id].append(
            Delivery(
                channel=box.channel,
                waiting=owed,
                testing=box.testing,
                sent_at=timestamp(box.sent_at) if box.sent_at else None,
                error=box.error,
                retry_at=timestamp(box.retry_at) if box.error and owed else None,
            )
        )
    return by_watch


def _report(watch: Watch, links: Links, unread: int, deliveries: list[Delivery]) -> WatchReport:
    return {
        "id": watch.id,
        "name": watch.name,
        "mirna": list(watch.topic.mirnas),
        "disease": list(watch.topic.diseases.values()),
        "mesh_id": list(watch.topic.diseases),
        "text": watch.topic.text,
        "paused": watch.paused_after is not None,
        "created_at": timestamp(watch.created_at),
        "unread": unread,
        "feed": links.feed(watch.feed) if watch.feed else None,
        "email": watch.email,
        "schedule": watch.schedule,
        "webhook": watch.webhook,
        "webhook_secret": watch.webhook_secret,
        "deliveries": deliveries,
    }
