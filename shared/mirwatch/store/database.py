"""Connections and transactions, alike on SQLite and PostgreSQL.

Writers take turns under one lock. That keeps old SQLite versions from corrupting their log, rules
out deadlocks, and makes ids commit in order, so "every change after my cursor" skips none.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec
from isal import isal_zlib
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from mirwatch.errors import BadInputError, MirwatchError, UnavailableError
from mirwatch.store import migrations
from mirwatch.store.write_lock import locked

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

T = TypeVar("T")

MAX_PARAMETERS = 10_000  # per statement; both databases take about 32,000


class Database:
    def __init__(self, url: str) -> None:
        parsed = _parse(url)
        self.file = Path(parsed.database or "") if parsed.drivername == "sqlite" else None
        self.name = str(self.file or _without_secrets(parsed))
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
            with locked(self.file.with_suffix(".lock")), self.engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                yield connection
        else:
            from mirwatch.store.postgresql import take_write_lock

            with self.engine.begin() as connection:
                take_write_lock(connection)
                yield connection

    @contextmanager
    def long_write(self) -> Iterator[Connection]:
        """A write that may take its time between statements: a migration or a restore."""
        with self.write() as connection:
            if not self.file:
                from mirwatch.store.postgresql import take_time

                take_time(connection)
            yield connection

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn a failure of the database into one line for users."""
        try:
            yield
        except DBAPIError as error:
            raise UnavailableError(f"The database {self.name} failed: {cause_of(error)}") from None

    def revision(self) -> str | None:
        """Of the schema; None if there is none yet. Asking creates nothing."""
        if self.file and not self.file.exists():
            return None
        with self.explaining(), self.read() as connection:
            return migrations.revision(connection)

    def prepare(self) -> None:
        """Create the tables, or migrate older ones. Any number of processes may do so at once."""
        try:
            if self.revision() != migrations.REVISIONS[-1]:
                with self.explaining(), self.long_write() as connection:
                    migrations.make_current(connection)
        except MirwatchError:
            self.close()
            raise

    def is_in_use(self) -> bool:
        """Whether another mirwatch has the database open."""
        self.close()
        if self.file:
            return self.file.exists() and _is_open(self.file)
        with self.read() as connection:
            others = connection.exec_driver_sql(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
                "AND application_name = current_setting('application_name') "
                "AND pid <> pg_backend_pid()"
            )
            return others.first() is not None

    def close(self) -> None:
        self.engine.dispose()


def _parse(url: str) -> URL:
    try:
        parsed = make_url(url)
    except (ArgumentError, ValueError):
        raise BadInputError("MIRWATCH_DATABASE_URL is not a database URL.") from None
    if parsed.get_backend_name() in {"postgres", "postgresql"}:
        if "@" in f"{parsed.host}{parsed.database}":  # the rest of a password, not to be shown
            raise BadInputError("In MIRWATCH_DATABASE_URL, write a password's @ as %40.")
        return parsed.set(drivername="postgresql+psycopg")
    if parsed.drivername == "sqlite" and parsed.database:
        return parsed
    raise BadInputError("MIRWATCH_DATABASE_URL must be postgresql://... or sqlite:///FILE.")


def _without_secrets(url: URL) -> URL:
    return URL.create("postgresql", url.username, None, url.host, url.port, url.database)


def cause_of(error: DBAPIError) -> str:
    """The driver's own words, which hold neither the password nor the statement's values."""
    return str(error.orig).partition("\n")[0].rpartition("FATAL:")[2].strip()


def _postgresql_engine(url: URL) -> Engine:
    from mirwatch.store.postgresql import engine

    return engine(url)


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(
        url, hide_parameters=True, connect_args={"isolation_level": None, "timeout": 60}
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            with locked(Path(url.database or "").with_suffix(".setup.lock")):
                connection.execute("PRAGMA page_size = 16384")  # several papers to a page
                connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA journal_size_limit = 67108864")
        connection.execute("PRAGMA secure_delete = ON")  # a deleted list leaves no trace

    return engine


def _is_open(file: Path) -> bool:
    """With a write-ahead log, even an idle connection keeps an exclusive one out."""
    with closing(sqlite3.connect(file, timeout=0)) as connection:
        try:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
        except sqlite3.DatabaseError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def insert(connection: Connection, table: Table) -> "postgresql.Insert | sqlite.Insert":
    """An INSERT that has the `on_conflict_*` methods."""
    dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
    statement: postgresql.Insert | sqlite.Insert = dialect.insert(table)
    return statement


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
