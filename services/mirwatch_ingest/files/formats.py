"""Tells a file's format from its content, and reads it."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from mirwatch_ingest.files import medline, pmid_lists, pubmed_xml, ris, streams, xml_split
from mirwatch_ingest.files.entries import Entry, UnknownFormatError

_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<")
_MEDLINE = re.compile(r"PMID- ")
_RIS = re.compile(r"TY {1,2}- ")
_HEAD_LINES = 200

_SAVE_AS_TEXT = "save it as CSV or plain text, in UTF-8"
_NOT_READ = {
    b"PK\x03\x04": "It is a zip archive or a workbook: unpack it, or " + _SAVE_AS_TEXT,
    b"%PDF": "It is a PDF: export the records from PubMed instead",
    b"\xff\xfe": "It is UTF-16 text: save it as UTF-8",
    b"\xfe\xff": "It is UTF-16 text: save it as UTF-8",
}


def read_entries(
    blocks: Iterator[bytes], wanted: pubmed_xml.Filter | None = None
) -> Iterator[Entry]:
    head, rest = streams.take(blocks, xml_split.HEAD_BYTES)
    blocks = chain([head], rest)
    if _XML.match(head):
        return pubmed_xml.read_blocks(blocks, wanted)
    first_lines = list(islice(streams.read_lines(iter([head])), _HEAD_LINES))
    lines = streams.read_lines(blocks)
    if any(map(_RIS.match, first_lines)):
        return ris.read_ris(lines)
    if any(map(_MEDLINE.match, first_lines)):
        return medline.read_medline(lines)
    if header := pmid_lists.find_header(first_lines):
        return pmid_lists.read_table(lines, header)
    if pmid_lists.is_list(first_lines):
        return pmid_lists.read_list(lines)
    raise UnknownFormatError(f"{_what_else(head)}.")


def _what_else(head: bytes) -> str:
    if not head.strip():
        return "It is empty"
    return next(
        (message for start, message in _NOT_READ.items() if head.startswith(start)),
        "It is not PubMed XML, MEDLINE text, RIS, a table with a PMID column or a list of PMIDs",
    )
