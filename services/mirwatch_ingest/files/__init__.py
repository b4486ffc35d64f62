"""Readers of the files that people bring."""

from collections.abc import Iterator
from pathlib import Path

from mirwatch.records import Paper
from mirwatch_ingest.files import formats, streams


def read_papers(path: Path | str) -> Iterator[Paper]:
    """Every readable paper that a file holds, about miRNAs or not."""
    with Path(path).open("rb") as stream:
        entries = formats.read_entries(streams.read_blocks(stream))
        yield from (entry for entry in entries if isinstance(entry, Paper))
