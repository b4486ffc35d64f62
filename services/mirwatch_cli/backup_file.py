"""The format of a backup: gzip around MAGIC and MessagePack frames, each after its length.

The first frame is the Header and the others are Batches. A length of zero ends the file, so one
that was given up halfway cannot pass for whole; gzip's checksum covers the rest.
"""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from gzip import BadGzipFile, GzipFile
from typing import IO, Any

import msgspec
from msgspec import Struct

from mirwatch.errors import BadInputError

MAGIC = b"mirwatch backup\n"
LENGTH_BYTES = 4
PIECE_BYTES = 1 << 20


class Header(Struct, frozen=True):
    revision: str  # of the schema
    version: str  # of mirwatch
    made_at: str


class Batch(Struct, frozen=True):
    table: str
    columns: list[str]
    rows: list[tuple[Any, ...]]


def write(target: IO[bytes], header: Header, batches: Iterable[Batch]) -> None:
    # Papers and tags are compressed already.
    with GzipFile("", "wb", compresslevel=0, fileobj=target) as packed:

        def frame(body: bytes) -> None:
            packed.write(len(body).to_bytes(LENGTH_BYTES) + body)

        packed.write(MAGIC)
        frame(msgspec.msgpack.encode(header))
        for batch in batches:
            frame(msgspec.msgpack.encode(batch))
        frame(b"")


@contextmanager
def read(source: IO[bytes]) -> Iterator[tuple[Header, Iterator[Batch]]]:
    """From the file's start. Damage shows only once the last batch has been taken."""
    source.seek(0)
    try:
        with GzipFile(mode="rb", fileobj=source) as packed:
            if packed.read(len(MAGIC)) != MAGIC:
                raise BadInputError("This file is not a mirwatch backup.")
            frames = _frames(packed)
            header = msgspec.msgpack.decode(next(frames, b""), type=Header)
            yield header, (msgspec.msgpack.decode(frame, type=Batch) for frame in frames)
    except (EOFError, BadGzipFile, zlib.error, msgspec.DecodeError, UnicodeDecodeError):
        raise BadInputError(
            "This file is cut off, damaged or not a mirwatch backup. Nothing was changed."
        ) from None


def _frames(packed: GzipFile) -> Iterator[bytes]:
    while length := int.from_bytes(_exactly(packed, LENGTH_BYTES)):
        yield _exactly(packed, length)
    if packed.read(1):  # reaching the end is what makes gzip check its sum
        raise BadGzipFile


def _exactly(packed: GzipFile, length: int) -> bytes:
    """In pieces, so that a damaged length reserves no gigabytes."""
    starts = range(0, length, PIECE_BYTES)
    data = b"".join(packed.read(min(PIECE_BYTES, length - start)) for start in starts)
    if len(data) < length:
        raise EOFError
    return data
