"""Connections and transactions, alike on SQLite and PostgreSQL.

Writers take turns under one lock. That keeps old SQLite versions from corrupting their log, rules
out deadlocks, and makes ids commit in order, so "every change after my cursor" skips none.
"""

import fcntl
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from isal import isal_zlib
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, inspect, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError

from mirwatch.errors import BadInputError
from mirwatch.store.schema import metadata

T = TypeVar("T")

WRITE_LOCK = 0x6D69_5277  # any number, as long as every writer uses the same
MAX_PARAMETERS = 10_000  # per statement; both databases take about 32,000


class Database:
    def __init__(self, url: str) -> None:
        parsed = _parse(url)
        self.file = Path(parsed.database or "") if parsed.drivername == "sqlite" else None
        self.engine = _sqlite_engine(parsed) if self.file else _postgresql_engine(parsed)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A transaction in which every statement sees the same moment."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self.file else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that holds the write lock. Keep it short, and never nest it."""
        if self.file:
            with _locked(self.file.with_suffix(".lock")), self.engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
        else:
            with self.engine.begin() as connection:
                # A writer that is paused must not hold up the others for long.
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '20s'")
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({WRITE_LOCK})")
                yield connection

    def prepare(self) -> None:
        """Create the tables that are missing."""
        if set(metadata.tables) - set(inspect(self.engine).get_table_names()):
            with self.write() as connection:
                metadata.create_all(connection)

    def close(self) -> None:
        self.engine.dispose()


def _parse(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise BadInputError("MIRWATCH_DATABASE_URL is not a database URL.") from None
    if parsed.get_backend_name() in {"postgres", "postgresql"}:
        return parsed.set(drivername="postgresql+psycopg")
    if parsed.drivername == "sqlite" and parsed.database:
        return parsed
    raise BadInputError("MIRWATCH_DATABASE_URL must be postgresql://... or sqlite:///FILE.")


def _postgresql_engine(url: URL) -> Engine:
    return create_engine(
        url, pool_pre_ping=True, hide_parameters=True, connect_args={"connect_timeout": 10}
    )


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(
        url, hide_parameters=True, connect_args={"isolation_level": None, "timeout": 60}
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            with _locked(Path(url.database or "").with_suffix(".setup.lock")):
                connection.execute("PRAGMA page_size = 16384")  # several papers to a page
                connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA journal_size_limit = 67108864")
        connection.execute("PRAGMA secure_delete = FAST")

    return engine


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Waits in the kernel, where a polling lock would let a busy writer starve the rest."""
    with path.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def insert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that has the `on_conflict_*` methods."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Insert the rows, replacing any that have the same primary key."""
    if not rows:
        return
    statement = insert(connection, table)
    values = {each.name: statement.excluded[each.name] for each in table.c if not each.primary_key}
    connection.execute(
        statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=values)
        if values
        else statement.on_conflict_do_nothing(),
        rows,
    )


def chunked(items: Iterable[T], size: int = MAX_PARAMETERS) -> Iterator[list[T]]:
    listed = list(items)
    return (listed[start : start + size] for start in range(0, len(listed), size))


def pack(value: object) -> bytes:
    return isal_zlib.compress(msgspec.msgpack.encode(value), 1)


def unpack(body: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(isal_zlib.decompress(body), type=kind)
