"""Read NCBI Gene's links between genes and papers, plain or gzipped."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from mirwatch.errors import BadInputError
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch_ingest.files import entries, streams

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*#[^\n]*tax_id\sGeneID\sPubMed_ID")
_HUMAN = re.compile(rb"\n9606\t(\d{1,12})\t(\d{1,9})\b")


def read_gene2pubmed(path: Path, mirnas: MirnaVocabulary) -> set[tuple[str, int]]:
    """Each human miRNA, at level mirna, with each paper that is linked to one of its genes."""
    try:
        with path.open("rb") as file:
            rows = (
                (mirnas.mirna_of_gene(int(gene)), int(pmid)) for gene, pmid in _human_rows(file)
            )
            links = {(mirna, pmid) for mirna, pmid in rows if mirna}
    except BadInputError as error:
        raise BadInputError(f"{path.name}: {error}") from None
    if not links:
        raise BadInputError(f"{path.name} links no paper to any human miRNA gene.")
    return links


def _human_rows(file: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    """By blocks: the file has tens of millions of lines, and few of them are human."""
    head, blocks = streams.take(streams.read_blocks(file), 256)
    if not _HEADER.match(head[:1024]):
        raise BadInputError(
            "It does not begin with gene2pubmed's header, #tax_id GeneID PubMed_ID."
        )
    rest = b""
    for block in chain([head], blocks):
        entries.check_record_size(len(rest))
        text = rest + block
        end = max(text.rfind(b"\n"), 0)
        yield from _HUMAN.findall(text, 0, end)
        rest = text[end:]
    if rest.strip():
        raise BadInputError("It is cut off: its last line has no line break.")
