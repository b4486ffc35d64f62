"""Working off what one receiver is owed: in order, and at least once."""

import time
from collections.abc import Callable, Sequence

import structlog
from sqlalchemy import Connection

from mirwatch.api.watches import Channel, Event, Schedule
from mirwatch.errors import MirwatchError
from mirwatch.runtime import Runtime
from mirwatch.settings import Settings
from mirwatch.store import events, leases, outbox, watches
from mirwatch.store.outbox import Box
from mirwatch.store.watches import Watch
from mirwatch_alerts import mail, metrics, webhooks

HOUR, DAY = 3600, 24 * 3600
FIRST_MONDAY = 4 * DAY  # of the epoch
FIRST_PAUSE, LONGEST_PAUSE = 2, HOUR  # seconds; it doubles with each failure
EVENTS_PER_MAIL = 500
SPELL_SECONDS = 10  # for which one receiver is served before others have their turn

_SENDERS: dict[Channel, Callable[[Settings, Watch, Sequence[Event]], None]] = {
    "email": mail.send,
    "webhook": webhooks.send,
}

log = structlog.get_logger()


def last_round(schedule: Schedule, hour: int, now: float) -> float:
    """The latest time at which mail was due."""
    if schedule == "at_once":
        return now
    return now - (now - FIRST_MONDAY - hour * HOUR) % (DAY if schedule == "daily" else 7 * DAY)


def due(
    connection: Connection, settings: Settings, now: float, watch_id: str | None = None
) -> list[tuple[Box, Watch]]:
    def is_due(box: Box, watch: Watch) -> bool:
        schedule = watch.schedule if box.channel == "email" else "at_once"
        cutoff = last_round(schedule, settings.digest_hour, now)
        return box.testing or (box.waiting_since or now) <= cutoff

    boxes = outbox.boxes(connection, watch_id)
    ready = [box for box in boxes if box.testing or (box.waiting_since and box.retry_at <= now)]
    owners = watches.some(connection, {box.watch_id for box in ready})
    return [(box, owners[box.watch_id]) for box in ready if is_due(box, owners[box.watch_id])]


def serve(
    runtime: Runtime, watch_id: str, channel: Channel, clock: Callable[[], float] = time.time
) -> None:
    """Send what is due, for a while, unless another worker is at it."""
    end = time.monotonic() + SPELL_SECONDS
    with leases.hold(runtime.db, f"outbox/{watch_id}/{channel}") as lease:
        while lease and _send_next(runtime, lease, watch_id, channel, clock):
            if time.monotonic() > end:
                return


def _send_next(
    runtime: Runtime,
    lease: leases.Lease,
    watch_id: str,
    channel: Channel,
    clock: Callable[[], float],
) -> bool:
    with runtime.db.read() as connection:
        ready = due(connection, runtime.settings, clock(), watch_id)
        found = [(box, watch) for box, watch in ready if box.channel == channel]
        if not found:
            return False
        [(box, watch)] = found
        batch = [] if box.testing else _batch(connection, box)
    error = _attempt(runtime.settings, channel, watch, batch)
    with runtime.db.write() as connection:
        lease.confirm(connection)
        _note(connection, box, batch, error, clock())
    return error is None


def _batch(connection: Connection, box: Box) -> list[Event]:
    if box.channel == "webhook":
        return events.following(connection, box.watch_id, box.sent_to, 1)
    found = events.following(connection, box.watch_id, box.sent_to, EVENTS_PER_MAIL + 1)
    batch, beyond = found[:EVENTS_PER_MAIL], found[EVENTS_PER_MAIL:]
    while beyond and len(batch) > 1 and batch[-1]["pmid"] == beyond[0]["pmid"]:
        batch.pop()  # a paper's events stay in one mail
    return batch


def _attempt(settings: Settings, channel: Channel, watch: Watch, batch: list[Event]) -> str | None:
    """Gives the cause of a failure."""
    try:
        _SENDERS[channel](settings, watch, batch)
    except Exception as error:
        metrics.DELIVERIES.labels(channel, "failed").inc()
        # Other errors' messages may quote an address that is itself a secret.
        known = isinstance(error, MirwatchError)
        cause = str(error) if known else f"Sending failed with {type(error).__name__}."
        log.warning("delivery failed", watch=watch.id, channel=channel, cause=cause)
        return cause
    metrics.DELIVERIES.labels(channel, "sent").inc()
    return None


def _note(
    connection: Connection, box: Box, batch: list[Event], error: str | None, now: float
) -> None:
    values: dict[str, object] = {"testing": False} if box.testing else {}
    if error is None:
        values |= {"sent_to": batch[-1]["number"]} if batch else {}
        outbox.note_success(connection, box, now, **values)
    else:
        pause = min(FIRST_PAUSE << min(box.failures, 20), LONGEST_PAUSE)
        values |= {"failures": box.failures + 1, "retry_at": now + pause, "error": error}
        outbox.note(connection, box.watch_id, box.channel, **values)
