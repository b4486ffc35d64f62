"""Readers of the files that people bring."""

from collections.abc import Iterator
from pathlib import Path

from mirwatch.records import Paper
from mirwatch_ingest.files.pubmed_xml import read_xml


def read_papers(path: Path | str) -> Iterator[Paper]:
    """Every paper of a file, about miRNAs or not."""
    with Path(path).open("rb") as stream:
        yield from (entry for entry in read_xml(stream) if isinstance(entry, Paper))
