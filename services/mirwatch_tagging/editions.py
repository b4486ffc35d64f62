"""Which tagger's word counts, while workers of different releases or settings run side by side."""

import time
from weakref import WeakKeyDictionary

import structlog
from msgspec import Struct
from sqlalchemy import Connection

from mirwatch import logs
from mirwatch.store import backlog, state
from mirwatch.store.database import Database

ABANDONED_SECONDS = 60  # for which papers have waited and none was tagged

log = structlog.get_logger()


class Edition(Struct, frozen=True):
    """All that decides a paper's tags, besides the paper."""

    tagger: int
    vocabularies: str
    species: str


_held: WeakKeyDictionary[Database, Edition] = WeakKeyDictionary()  # ours, when last in force


def adopt(db: Database, edition: Edition) -> bool:
    """Put an edition in force, which retags every paper. False if this tagger must stand back."""
    with db.read() as connection:
        old = _in_force(connection)
        if old and old != edition and _must_yield(connection, edition, old, _held.get(db)):
            if logs.is_news(edition, old):
                log.warning("standing back for another tagger", ours=str(edition), theirs=str(old))
            return False
    if old != edition:
        with db.write() as connection:
            if _in_force(connection) != old:
                return _in_force(connection) == edition
            _replace(connection, old, edition)
    _held[db] = edition
    return True


def confirm(connection: Connection, edition: Edition) -> bool:
    """Call within the write that stores tags. False if they are of an edition no longer wanted."""
    if is_ours := _in_force(connection) == edition:
        state.put(connection, "tagged_at", time.time())
    return is_ours


def _in_force(connection: Connection) -> Edition | None:
    return state.get(connection, "edition", Edition)


def _must_yield(
    connection: Connection, ours: Edition, other: Edition, held: Edition | None
) -> bool:
    """To newer rules, and to whoever displaced us: else two would retag each other for ever."""
    if other.tagger > ours.tagger:
        return True
    tagged_at = state.get(connection, "tagged_at", float) or 0
    idle_since = max(tagged_at, backlog.oldest(connection) or time.time())
    return held == ours and time.time() - idle_since < ABANDONED_SECONDS


def _replace(connection: Connection, old: Edition | None, new: Edition) -> None:
    if old:
        log.info("retagging every paper", tagger=new.tagger)
        backlog.add_all(connection)
    state.put(connection, "edition", new)
    state.put(connection, "tagged_at", time.time())
