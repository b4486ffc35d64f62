"""Small named values, such as cursors, kept as JSON."""

from typing import TypeVar

import msgspec
from sqlalchemy import Connection, select

from mirwatch.store import schema
from mirwatch.store.database import upsert

T = TypeVar("T")


def get(connection: Connection, name: str, kind: type[T]) -> T | None:
    value = connection.scalar(select(schema.state.c.value).where(schema.state.c.name == name))
    return None if value is None else msgspec.json.decode(value, type=kind)


def put(connection: Connection, name: str, value: object) -> None:
    upsert(connection, schema.state, [{"name": name, "value": msgspec.json.encode(value)}])
