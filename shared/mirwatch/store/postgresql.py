"""Connecting to PostgreSQL, and the little that makes it behave as SQLite does."""

from typing import Any

from psycopg.abc import Buffer
from psycopg.errors import LockNotAvailable
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import OperationalError

WRITE_LOCK = 0x6D69_5277  # any number, as long as every writer uses the same
LONG_WRITE = WRITE_LOCK + 1  # held beside it by a writer that may take its time
STALLED, PATIENCE = "20s", "25s"  # of a holder of the lock, and of those who wait for it

# libpq's options, which the URL may override.
OPTIONS = {
    "application_name": "mirwatch",
    "client_encoding": "utf8",
    "connect_timeout": "10",
    # A server that vanishes without a word is given up in half a minute, not in two hours.
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "4",
    "tcp_user_timeout": "30000",
}


class _TextDumper(StrDumperUnknown):
    def dump(self, obj: str) -> Buffer | None:
        """PostgreSQL's text cannot hold a NUL, which a mistyped id or an error's message can."""
        return super().dump(obj.replace("\0", "\N{REPLACEMENT CHARACTER}"))


def engine(url: URL) -> Engine:
    complete = url.set(query={**OPTIONS, **url.query})
    made = create_engine(complete, pool_pre_ping=True, hide_parameters=True)
    event.listen(made, "connect", _configure)
    return made


def _configure(connection: Any, _: object) -> None:
    connection.adapters.register_dumper(str, _TextDumper)


def take_write_lock(connection: Connection) -> None:
    """A writer that is paused must not hold up the others for long."""
    try:
        connection.exec_driver_sql(
            f"SELECT set_config('idle_in_transaction_session_timeout', '{STALLED}', true), "
            f"set_config('lock_timeout', '{PATIENCE}', true), pg_advisory_xact_lock({WRITE_LOCK})"
        )
    except OperationalError as error:
        if isinstance(error.orig, LockNotAvailable):
            _evict_stalled_writer(connection.engine)
        raise


def take_time(connection: Connection) -> None:
    """Exempt the holder of the write lock from being cut off."""
    connection.exec_driver_sql(
        "SELECT set_config('idle_in_transaction_session_timeout', '0', true), "
        f"set_config('lock_timeout', '0', true), pg_advisory_xact_lock({LONG_WRITE})"
    )


def _evict_stalled_writer(engine: Engine) -> None:
    """One that was paused amid a batch of rows counts as active, so no timeout ends it."""
    holders = "SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND granted AND objid ="
    with engine.connect() as connection:
        connection.exec_driver_sql(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
            "WHERE datname = current_database() AND wait_event_type = 'Client' "
            f"AND query_start < now() - interval '{STALLED}' "
            f"AND pid IN ({holders} {WRITE_LOCK} EXCEPT {holders} {LONG_WRITE})"
        )
