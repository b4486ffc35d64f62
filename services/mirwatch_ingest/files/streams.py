"""A stream as blocks of bytes or as lines, inflated if it is gzipped."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import BinaryIO

from isal import igzip_lib, isal_zlib

from mirwatch.errors import BadInputError, TooLargeError
from mirwatch_ingest.files import entries

BLOCK_BYTES = 1 << 20
_GZIP = b"\x1f\x8b"


def read_blocks(stream: BinaryIO) -> Iterator[bytes]:
    return inflate(raw_blocks(stream))


def raw_blocks(stream: BinaryIO) -> Iterator[bytes]:
    return iter(partial(stream.read, BLOCK_BYTES), b"")


def inflate(raw: Iterator[bytes]) -> Iterator[bytes]:
    """Bytes that are not gzipped pass as they are."""
    head, rest = take(raw, len(_GZIP))
    blocks = chain([head], rest)
    return _limited(_inflated(blocks)) if head.startswith(_GZIP) else blocks


def take(blocks: Iterator[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """The first `size` bytes or more, and the rest. A fault met early is left for the rest."""
    head = bytearray()
    try:
        while len(head) < size and (block := next(blocks, None)) is not None:
            head += block
    except BadInputError as fault:
        if not head:
            raise
        blocks = _failing(fault)
    return bytes(head), blocks


def _failing(fault: Exception) -> Iterator[bytes]:
    yield b""
    raise fault


def read_ahead(blocks: Iterator[bytes]) -> Generator[bytes, None, None]:
    """Reads and inflates on a second core while the caller works."""
    with ThreadPoolExecutor(1, "inflate") as thread:
        coming = deque(thread.submit(next, blocks, None) for _ in range(4))
        while (block := coming.popleft().result()) is not None:
            coming.append(thread.submit(next, blocks, None))
            yield block


def read_lines(blocks: Iterator[bytes]) -> Iterator[str]:
    """Each with its line break. Bytes that are not UTF-8 become lone surrogates."""
    rest = b""
    for block in blocks:
        entries.check_record_size(len(rest))
        *lines, rest = (rest + block).splitlines(keepends=True) or [b""]
        yield from map(_decoded, lines)
    if rest:
        yield _decoded(rest)


def _decoded(line: bytes) -> str:
    return line.decode("utf-8-sig", "surrogateescape")


def _inflated(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Unlike a gzip file object, this gives up every byte that precedes a cut."""
    member = None
    for data in blocks:
        while data or (member and not member.needs_input):
            if member is None and not (data := data.lstrip(b"\0")):  # padding may follow a member
                break
            member = member or igzip_lib.IgzipDecompressor(flag=igzip_lib.DECOMP_GZIP)
            try:
                yield member.decompress(data, BLOCK_BYTES)
            except isal_zlib.error:  # type: ignore[misc]  # isal's stubs mistype it
                raise BadInputError("The gzip data is damaged.") from None
            data, member = (member.unused_data, None) if member.eof else (b"", member)
    if member:
        raise BadInputError("The gzip data is cut off before its end.")


def _limited(blocks: Iterator[bytes]) -> Iterator[bytes]:
    size = 0
    for block in blocks:
        size += len(block)
        if size > entries.MAX_INFLATED_BYTES:
            limit = entries.MAX_INFLATED_BYTES >> 30
            raise TooLargeError(f"It inflates to more than the limit of {limit} GiB.")
        yield block
