"""Connecting to PostgreSQL, and the little that makes it behave as SQLite does."""

from typing import Any

from psycopg.abc import Buffer
from psycopg.types.string import StrDumperUnknown
from sqlalchemy import URL, Engine, create_engine, event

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
