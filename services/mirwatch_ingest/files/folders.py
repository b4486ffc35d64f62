"""Which files to read, in which order, and whether each is as NCBI published it."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mirwatch.errors import BadInputError

_BULK_NAME = re.compile(r"(?:pubmed|medline)([0-9]{2})n([0-9]{4,})\.xml(?:\.gz)?")
_MD5 = re.compile(rb"\b[0-9a-fA-F]{32}\b")


class Source(NamedTuple):
    path: Path
    optional: bool  # merely found in a folder, so it may hold something other than papers
    size: int


def list_sources(paths: Iterable[Path]) -> list[Source]:
    """Baseline and update files by year and number, then the other files in the order given."""
    sources = [source for path in paths for source in _sources(path)]
    checksums = {_checksum_file(source.path) for source in sources}
    return sorted((each for each in sources if each.path not in checksums), key=_turn)


def _sources(path: Path) -> Iterator[Source]:
    if not path.exists():
        raise BadInputError(f"{path}: There is no such file or folder.")
    if not path.is_dir():
        yield Source(path, False, path.stat().st_size)
        return
    for each in sorted(path.rglob("*")):
        if each.is_file() and not any(p.startswith(".") for p in each.relative_to(path).parts):
            yield Source(each, not _BULK_NAME.fullmatch(each.name), each.stat().st_size)


def _turn(source: Source) -> tuple[int, ...]:
    bulk = _BULK_NAME.fullmatch(source.path.name)
    return (0, int(bulk[1]), int(bulk[2])) if bulk else (1,)


def _checksum_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.md5")


def open_verified(path: Path) -> BinaryIO:
    """Opens a file once it has been checked against the .md5 beside it, if there is one."""
    try:
        _verify(path)
        return path.open("rb")
    except OSError as fault:
        raise BadInputError(f"It cannot be read: {fault.strerror}.") from None


def _verify(path: Path) -> None:
    checksum = _checksum_file(path)
    if not checksum.is_file():
        return
    with checksum.open("rb") as stream:
        expected = _MD5.search(stream.read(4096))
    if not expected:
        raise BadInputError(f"{checksum.name} holds no MD5 checksum: download it again.")
    with path.open("rb") as stream:
        actual = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False))
    if actual.hexdigest() != expected[0].decode().lower():
        raise BadInputError(f"It does not match {checksum.name}: download it again.")
