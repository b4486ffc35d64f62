"""The format of a snapshot's files: raw arrays, then a MessagePack outline that points at them.

Readers map the file, so every process on a machine shares one copy. Nothing in it is executed.
"""

import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, Any, TypeVar

import msgspec
import numpy as np
from isal.isal_zlib import crc32

from mirwatch.snapshot.columns import Array
from mirwatch.store.manifests import Part

T = TypeVar("T")

ALIGNMENT = 64
TRAILER = 8  # bytes that give the outline's length


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that appears under its name only once it is whole."""
    with NamedTemporaryFile(dir=path.parent, prefix=path.name, delete=False) as file:
        try:
            yield file
            file.flush()
            Path(file.name).replace(path)
        finally:
            Path(file.name).unlink(missing_ok=True)


def write(path: Path, value: object) -> Part:
    """Not synced to disk: a part is checked when opened, and the tags can rebuild it."""
    with replacing(path) as file:

        def place(array: Array) -> tuple[str, tuple[int, ...], int]:
            file.write(bytes(-file.tell() % ALIGNMENT))
            offset = file.tell()
            file.write(np.ascontiguousarray(array).reshape(-1).data)
            return array.dtype.str, array.shape, offset

        outline = msgspec.msgpack.encode(value, enc_hook=place)
        file.write(outline + len(outline).to_bytes(TRAILER))
    return describe(path)


def describe(path: Path) -> Part:
    crc = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            crc = crc32(block, crc)
        return Part(path.name, crc, file.tell())


def read(path: Path, kind: type[T]) -> T:
    with path.open("rb") as file:
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def view(_: type, where: Any) -> Array:
        dtype, shape, offset = where
        return np.frombuffer(content, dtype, int(np.prod(shape)), offset).reshape(shape)

    length = int.from_bytes(content[-TRAILER:])
    return msgspec.msgpack.decode(content[-TRAILER - length : -TRAILER], type=kind, dec_hook=view)
