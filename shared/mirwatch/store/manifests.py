"""Which snapshots are published. A row here is what makes one visible."""

import time

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, delete, select

from mirwatch.store import state
from mirwatch.store.database import upsert
from mirwatch.store.schema import snapshots

FORMAT = 2  # raise it when a shape in mirwatch.snapshot changes; models are then rebuilt
SWAP_SECONDS = 0.05  # readers look for a newer snapshot at most this long after they last did


class Part(Struct, frozen=True):
    """A file of a snapshot."""

    name: str
    crc: int
    size: int


class Manifest(Struct, frozen=True, kw_only=True):
    version: int  # of a dated model, that of the model whose papers it took
    as_of: int = 0  # the last year that it covers, or 0 for all
    serial: int = 0  # counts the dated models, which are built one at a time
    digest: str = ""  # of a dated model, what it is made of
    built_at: str
    published_at: float = 0
    build_seconds: float = 0
    papers: int  # counted
    complete: bool
    last_change: int
    vocabulary: str
    format: int
    parts: tuple[Part, ...] = ()  # the contents, then the segments


def add(connection: Connection, manifest: Manifest) -> None:
    body = msgspec.json.encode(msgspec.structs.replace(manifest, published_at=time.time()))
    row = {"version": manifest.version, "as_of": manifest.as_of, "manifest": body}
    upsert(connection, snapshots, [row])


def every(connection: Connection) -> list[Manifest]:
    """Newest first, dated ones included."""
    bodies = connection.scalars(select(snapshots.c.manifest).order_by(snapshots.c.version.desc()))
    return [msgspec.json.decode(body, type=Manifest) for body in bodies]


def versions(connection: Connection) -> list[Manifest]:
    """The models of all years, newest first."""
    return [manifest for manifest in every(connection) if not manifest.as_of]


def dated(connection: Connection) -> list[Manifest]:
    """The dated models, the last built first."""
    found = [manifest for manifest in every(connection) if manifest.as_of]
    return sorted(found, key=lambda manifest: -manifest.serial)


def latest(connection: Connection) -> Manifest | None:
    return next(iter(versions(connection)), None)


def await_readers(manifest: Manifest) -> None:
    """Return once no reader can still answer from an older snapshot."""
    grace = 2 * SWAP_SECONDS
    time.sleep(min(max(manifest.published_at + grace - time.time(), 0), grace))


def drop_before(connection: Connection, version: int) -> None:
    """Dated models stay."""
    older = (snapshots.c.version < version) & (snapshots.c.as_of == 0)
    connection.execute(delete(snapshots).where(older))


def drop(connection: Connection, manifest: Manifest) -> None:
    same = (snapshots.c.version == manifest.version) & (snapshots.c.as_of == manifest.as_of)
    connection.execute(delete(snapshots).where(same))


def report_damage(connection: Connection, version: int) -> None:
    state.put(connection, "damaged", max(version, state.get(connection, "damaged", int) or 0))


def is_usable(connection: Connection, manifest: Manifest) -> bool:
    return manifest.format == FORMAT and state.get(connection, "damaged", int) != manifest.version
