"""How far the alerts service has read the log of changes."""

from msgspec import Struct
from sqlalchemy import Connection, func, select

from mirwatch.store import state
from mirwatch.store.watch_schema import watches


class Cursor(Struct, frozen=True):
    change: int = 0
    version: int = 0  # of the model that it was read against
    events: int = 0  # the number of the last event

    @property
    def place(self) -> tuple[int, int]:
        return self.change, self.version


def get(connection: Connection) -> Cursor:
    return state.get(connection, "alerts", Cursor) or Cursor()


def put(connection: Connection, cursor: Cursor) -> None:
    state.put(connection, "alerts", cursor)


def awaited_after(connection: Connection) -> int | None:
    """The change after which watches have yet to hear, or None if there is no watch."""
    since: int | None = connection.scalar(select(func.min(watches.c.since)))
    return None if since is None else max(since, get(connection).change)
