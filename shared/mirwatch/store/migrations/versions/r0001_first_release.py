"""The tables of version 0.1.0."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Id = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "blobs",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("chunk", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("stored_at", sa.Double(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", "chunk"),
    )
    op.create_table(
        "changes",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("pmid", Id, nullable=False),
        sa.Column("tags_id", Id, nullable=True),
        sa.Column("previous_id", Id, nullable=True),
        sa.Column("cause", sa.SmallInteger(), nullable=False),
        sa.Column("queued_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "curated_links",
        sa.Column("pmid", Id, autoincrement=False, nullable=False),
        sa.Column("mirna", sa.Text(), nullable=False),
        sa.Column("origin", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("pmid", "mirna", "origin"),
    )
    op.create_table(
        "current_tags",
        sa.Column("pmid", Id, autoincrement=False, nullable=False),
        sa.Column("tags_id", Id, nullable=False),
        sa.PrimaryKeyConstraint("pmid"),
    )
    op.create_table(
        "events",
        sa.Column("number", Id, autoincrement=False, nullable=False),
        sa.Column("watch_id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("ix_events_key", "events", ["watch_id", "key"], unique=True)
    op.create_index("ix_events_order", "events", ["watch_id", "number"])
    op.create_table(
        "held_events",
        sa.Column("watch_id", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("watch_id", "key"),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("queue", sa.Text(), nullable=False),
        sa.Column("query", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("progress", sa.Double(), nullable=False),
        sa.Column("attempts", sa.SmallInteger(), nullable=False),
        sa.Column("claimed_until", sa.Double(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=True),
        sa.Column("error", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("params", sa.LargeBinary(), nullable=False),
        sa.Column("result", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_jobs_order", "jobs", ["state", "queue", "created_at"])
    op.create_table(
        "leases",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("held_until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "outbox",
        sa.Column("watch_id", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("sent_to", Id, nullable=False),
        sa.Column("sent_at", sa.Double(), nullable=True),
        sa.Column("testing", sa.Boolean(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.Double(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("watch_id", "channel"),
    )
    op.create_table(
        "papers",
        sa.Column("pmid", Id, autoincrement=False, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("revised", sa.Text(), nullable=False),
        sa.Column("richness", sa.SmallInteger(), nullable=False),
        sa.Column("digest", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("pmid"),
    )
    op.create_table(
        "records",
        sa.Column("pmid", Id, autoincrement=False, nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("pmid"),
    )
    op.create_table(
        "retractions",
        sa.Column("pmid", Id, autoincrement=False, nullable=False),
        sa.Column("notice", Id, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("pmid", "notice"),
    )
    op.create_index("ix_retractions_notice", "retractions", ["notice"])
    op.create_table(
        "snapshots",
        sa.Column("version", Id, autoincrement=False, nullable=False),
        sa.Column("as_of", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("manifest", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("version", "as_of"),
    )
    op.create_table(
        "state",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "tags",
        sa.Column("id", Id, autoincrement=False, nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "untagged",
        sa.Column("pmid", Id, autoincrement=False, nullable=False),
        sa.Column("cause", sa.SmallInteger(), nullable=False),
        sa.Column("priority", sa.SmallInteger(), nullable=False),
        sa.Column("queued_at", sa.Double(), nullable=False),
        sa.Column("attempts", sa.SmallInteger(), nullable=False),
        sa.Column("claim", sa.Text(), nullable=True),
        sa.Column("claimed_until", sa.Double(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("pmid"),
    )
    op.create_index("ix_untagged_order", "untagged", ["priority", "queued_at"])
    op.create_table(
        "watches",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("since", Id, nullable=False),
        sa.Column("read_to", Id, nullable=False),
        sa.Column("feed", sa.Text(), nullable=True),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("feed"),
    )
    if op.get_bind().dialect.name == "postgresql":
        op.execute("ALTER TABLE blobs ALTER data SET STORAGE EXTERNAL")
