"""Files that travel between machines through the database: uploads, vocabularies, snapshots."""

import time
from functools import partial
from typing import IO

from sqlalchemy import Connection, func, select
from sqlalchemy import delete as sql_delete

from mirwatch.errors import NotFoundError
from mirwatch.store.database import Database, upsert
from mirwatch.store.schema import blobs

CHUNK_BYTES = 4 << 20


def put(db: Database, name: str, source: IO[bytes]) -> None:
    """Store a file under a new name, a chunk to a write. Refer to it only once this returns."""
    for chunk, data in enumerate(iter(partial(source.read, CHUNK_BYTES), b"")):
        with db.write() as connection:
            row = {"name": name, "chunk": chunk, "stored_at": time.time(), "data": data}
            upsert(connection, blobs, [row])


def copy(db: Database, name: str, target: IO[bytes]) -> None:
    with db.read() as connection:
        last = connection.scalar(select(func.max(blobs.c.chunk)).where(blobs.c.name == name))
        if last is None:
            raise NotFoundError(f"The database holds no file {name}.")
        for chunk in range(last + 1):
            data = select(blobs.c.data).where(blobs.c.name == name, blobs.c.chunk == chunk)
            target.write(connection.execute(data).scalar_one())


def names(connection: Connection, prefix: str, *, before: float) -> set[str]:
    """The files whose name has the prefix and that were last written to before a time."""
    query = select(blobs.c.name).where(blobs.c.name.startswith(prefix)).group_by(blobs.c.name)
    return set(connection.scalars(query.having(func.max(blobs.c.stored_at) < before)))


def delete(connection: Connection, *unwanted: str) -> None:
    connection.execute(sql_delete(blobs).where(blobs.c.name.in_(unwanted)))
