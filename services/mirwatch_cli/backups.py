"""Copying a database into a file and back, row by row, so that either kind can take the copy."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any

from sqlalchemy import Connection, Select, Table, false, insert, select

from mirwatch.api.routes import timestamp
from mirwatch.errors import BadInputError, BusyError, NotFoundError
from mirwatch.snapshot.archive import BLOBS
from mirwatch.snapshot.parts import replacing
from mirwatch.store import migrations, schema
from mirwatch.store.database import Database
from mirwatch_cli import backup_file
from mirwatch_cli.backup_file import Batch, Header
from mirwatch_cli.recounting import discard_models

PATIENCE_SECONDS = 1  # PostgreSQL lists a closed connection for a moment longer
BATCH_ROWS = 1000
LARGE_ROWS = {"blobs": 2, "jobs": 4}  # to a batch, where one row can take megabytes
BOOKKEEPING = (schema.state, schema.snapshots)  # has rows as soon as mirwatch has started


def back_up(db: Database, target: IO[bytes]) -> Counter[str]:
    """Write the database as it is at one moment, holding up nobody. Returns each table's rows."""
    if not (revision := db.revision()):
        raise NotFoundError(f"There is nothing to back up: mirwatch has not used {db.name}.")
    counts: Counter[str] = Counter()
    with db.explaining(), db.read() as connection:
        header = Header(revision, version("mirwatch"), timestamp(time.time()))
        backup_file.write(target, header, _counted(_batches(connection), counts))
    return counts


def back_up_to(db: Database, path: Path) -> Counter[str]:
    """The file is for its owner alone, and appears only once all of it is on disk."""
    with replacing(path) as file:
        counts = back_up(db, file)
        file.flush()
        os.fsync(file)
    return counts


def _batches(connection: Connection) -> Iterator[Batch]:
    for name, table in migrations.tables(connection).items():
        size = LARGE_ROWS.get(name, BATCH_ROWS)
        with connection.execute(_kept(table).execution_options(yield_per=size)) as result:
            for rows in result.partitions():
                yield Batch(name, [str(each.name) for each in table.c], list(map(tuple, rows)))


def _kept(table: Table) -> Select[Any]:
    """All but the models' files, which the tags rebuild, and the leases of running processes."""
    if table.name == schema.blobs.name:
        return select(table).where(~table.c.name.startswith(BLOBS))
    return select(table).where(false()) if table.name == schema.leases.name else select(table)


def _counted(batches: Iterable[Batch], counts: Counter[str]) -> Iterator[Batch]:
    for batch in batches:
        counts[batch.table] += len(batch.rows)
        yield batch


def restore(db: Database, source: IO[bytes], *, overwrite: bool) -> tuple[Header, Counter[str]]:
    """Replace the database's content in one transaction. The model is then due for a rebuild."""
    counts: Counter[str] = Counter()
    with backup_file.read(source) as (header, batches):
        migrations.check_known(header.revision, "The backup")
        for _ in _counted(batches, counts):
            pass  # the whole file is checked before the database is touched
    with db.explaining():
        _await_solitude(db)
        with db.long_write() as connection:
            _clear(connection, db.name, overwrite=overwrite)
            _load(connection, source)
            discard_models(connection)
    return header, counts


def _await_solitude(db: Database) -> None:
    """A running server would mix its model with the restored tags."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while db.is_in_use():
        if time.monotonic() > deadline:
            raise BusyError(f"mirwatch is running on {db.name}. Stop it, and then restore.")
        time.sleep(0.05)


def _clear(connection: Connection, name: str, *, overwrite: bool) -> None:
    migrations.make_current(connection)
    tables = (table for table in schema.metadata.sorted_tables if table not in BOOKKEEPING)
    if not overwrite and any(connection.execute(_kept(t).limit(1)).first() for t in tables):
        raise BadInputError(f"{name} already holds data. Give --force to replace all of it.")
    migrations.drop_all(connection)


def _load(connection: Connection, source: IO[bytes]) -> None:
    """Into the schema that the backup was made from, which is then migrated."""
    with backup_file.read(source) as (header, batches):
        migrations.create(connection, header.revision)
        tables = migrations.tables(connection)
        for batch in batches:
            rows = [dict(zip(batch.columns, row, strict=True)) for row in batch.rows]
            connection.execute(insert(tables[batch.table]), rows)
    migrations.make_current(connection)


def summary(counts: Counter[str]) -> str:
    shown = {"papers": "records", "watches": "watches", "events": "events", "jobs": "jobs"}
    return ", ".join(f"{label}: {counts[table]:,}" for label, table in shown.items())
