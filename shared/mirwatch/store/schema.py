"""The tables. Times are seconds since the epoch. A change here needs a script in migrations/."""

from importlib import import_module

from sqlalchemy import (
    DDL,
    JSON,
    BigInteger,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    event,
)

metadata = MetaData()

Id = BigInteger().with_variant(Integer, "sqlite")  # only INTEGER makes a key SQLite's row id

# One row per PMID ever kept or deleted, saying how new its copy is, so no replay can undo it.
papers = Table(
    "papers",
    metadata,
    Column("pmid", Id, primary_key=True, autoincrement=False),
    Column("version", Integer, nullable=False),
    Column("revised", Text, nullable=False),
    Column("richness", SmallInteger, nullable=False),
    Column("digest", LargeBinary),  # null once the paper is removed
)

records = Table(
    "records",
    metadata,
    Column("pmid", Id, primary_key=True, autoincrement=False),
    Column("body", LargeBinary, nullable=False),
)

retractions = Table(
    "retractions",
    metadata,
    Column("pmid", Id, primary_key=True, autoincrement=False),
    Column("notice", Id, primary_key=True, autoincrement=False, index=True),
)

curated_links = Table(
    "curated_links",
    metadata,
    Column("pmid", Id, primary_key=True, autoincrement=False),
    Column("mirna", Text, primary_key=True),
    Column("origin", SmallInteger, primary_key=True, autoincrement=False),
)

untagged = Table(
    "untagged",
    metadata,
    Column("pmid", Id, primary_key=True, autoincrement=False),
    Column("cause", SmallInteger, nullable=False),
    Column("priority", SmallInteger, nullable=False),
    Column("queued_at", Double, nullable=False),
    Column("attempts", SmallInteger, nullable=False),
    Column("claim", Text),
    Column("claimed_until", Double, nullable=False),
    Column("error", Text),
    Index("ix_untagged_order", "priority", "queued_at"),
)

# Never updated: a revision adds a row, and the old one stays while a kept model refers to it.
tags = Table(
    "tags",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("body", LargeBinary, nullable=False),
)

current_tags = Table(
    "current_tags",
    metadata,
    Column("pmid", Id, primary_key=True, autoincrement=False),
    Column("tags_id", Id, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),
    Column("pmid", Id, nullable=False),
    Column("tags_id", Id),
    Column("previous_id", Id),
    Column("cause", SmallInteger, nullable=False),
    Column("queued_at", Double, nullable=False),
)

snapshots = Table(
    "snapshots",
    metadata,
    Column("version", Id, primary_key=True, autoincrement=False),
    Column("as_of", Integer, primary_key=True, autoincrement=False),  # a year, or 0 for all
    Column("manifest", LargeBinary, nullable=False),
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("queue", Text, nullable=False),
    Column("query", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("progress", Double, nullable=False),
    Column("attempts", SmallInteger, nullable=False),
    Column("claimed_until", Double, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("ended_at", Double),
    Column("error", JSON(none_as_null=True)),
    Column("params", LargeBinary, nullable=False),
    Column("result", LargeBinary),
    Index("ix_jobs_order", "state", "queue", "created_at"),
)

leases = Table(
    "leases",
    metadata,
    Column("name", Text, primary_key=True),
    Column("holder", Text, nullable=False),
    Column("held_until", Double, nullable=False),
)

state = Table(
    "state",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", LargeBinary, nullable=False),
)

blobs = Table(
    "blobs",
    metadata,
    Column("name", Text, primary_key=True),
    Column("chunk", Integer, primary_key=True, autoincrement=False),
    Column("stored_at", Double, nullable=False),
    Column("data", LargeBinary, nullable=False),
)

# PostgreSQL would spend most of a model's upload on compressing it.
_uncompressed = DDL("ALTER TABLE blobs ALTER data SET STORAGE EXTERNAL")  # type: ignore[no-untyped-call]
event.listen(blobs, "after_create", _uncompressed.execute_if(dialect="postgresql"))

import_module("mirwatch.store.watch_schema")  # whose tables join `metadata`
