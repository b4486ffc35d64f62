"""The tables of watches, their events and their deliveries."""

from sqlalchemy import Boolean, Column, Double, Index, Integer, LargeBinary, Table, Text

from mirwatch.store.schema import Id, metadata

watches = Table(
    "watches",
    metadata,
    Column("id", Text, primary_key=True),
    Column("created_at", Double, nullable=False),
    Column("since", Id, nullable=False),  # the last change before it was made
    Column("read_to", Id, nullable=False),  # the last event that its user has seen
    Column("feed", Text, unique=True),  # the secret in its feed's address
    Column("body", LargeBinary, nullable=False),
)

# An expired event loses its body and keeps its key, so that it is never recorded again.
events = Table(
    "events",
    metadata,
    Column("number", Id, primary_key=True, autoincrement=False),
    Column("watch_id", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("body", LargeBinary),
    Index("ix_events_key", "watch_id", "key", unique=True),
    Index("ix_events_order", "watch_id", "number"),
)

# First links that wait until the older papers are all in.
held_events = Table(
    "held_events",
    metadata,
    Column("watch_id", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("body", LargeBinary, nullable=False),
)

# One row per receiver, which is owed every event of its watch after `sent_to`.
outbox = Table(
    "outbox",
    metadata,
    Column("watch_id", Text, primary_key=True),
    Column("channel", Text, primary_key=True),
    Column("sent_to", Id, nullable=False),
    Column("sent_at", Double),
    Column("testing", Boolean, nullable=False),  # a test message is asked for
    Column("failures", Integer, nullable=False),  # in a row
    Column("retry_at", Double, nullable=False),
    Column("error", Text),
)

is_owed = (events.c.watch_id == outbox.c.watch_id) & (events.c.number > outbox.c.sent_to)
