"""PubMed XML as a stream: exports, E-utilities replies, baseline and update files."""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

from lxml import etree

from mirwatch.errors import BadInputError
from mirwatch.records import Paper
from mirwatch_ingest.files import fields, streams, xml_record, xml_split
from mirwatch_ingest.files.entries import BadRecordError, Deletion, Rejected, Skipped

# Given a record's PMID and its words still in XML, says whether to parse it.
Filter = Callable[[int, bytes], bool]

_PMID = re.compile(rb"<PMID[^<>]*+>\s*+([0-9]{1,9})\s*+</")
_REVISED = re.compile(
    rb"<DateRevised>\s*+<Year>(\d{4})</Year>\s*+<Month>(\d\d?)</Month>\s*+<Day>(\d\d?)<"
)
_AFFILIATION = re.compile(rb"<AffiliationInfo>\s*+<Affiliation>[^<]*+</Affiliation>\s*+</Aff\w++>")
_HEAD_BYTES = 1024  # of a record: holds its PMID and dates


def read_xml(stream: BinaryIO) -> Iterator[Paper | Deletion | Rejected]:
    """Raises `BadInputError` at a cut or non-XML body, after the whole records before it."""
    entries = read_blocks(streams.read_blocks(stream))
    return (entry for entry in entries if not isinstance(entry, Skipped))


def read_blocks(
    blocks: Iterator[bytes], wanted: Filter | None = None
) -> Iterator[Paper | Deletion | Rejected | Skipped]:
    head, rest = streams.take(blocks, xml_split.HEAD_BYTES)
    parser = _parser(xml_split.declared_encoding(head))
    newest = (0, 0, 0)
    for number, (tag, data, start, end) in enumerate(xml_split.split(head, rest), 1):
        if revised := _REVISED.search(data, start, min(end, start + _HEAD_BYTES)):
            newest = max(newest, (int(revised[1]), int(revised[2]), int(revised[3])))
        if wanted and _can_skip(tag, data, start, end, wanted):
            yield _SKIPPED
            continue
        try:
            record = etree.fromstring(_without_references(data, start, end), parser)
            yield _deletion(record, newest) if b"Delete" in tag else xml_record.to_paper(record)
        except (BadRecordError, etree.XMLSyntaxError) as fault:
            yield _rejected(number, data[start:end], fault)


_SKIPPED = Skipped()


def _parser(encoding: str) -> etree.XMLParser:
    try:
        return etree.XMLParser(
            encoding=encoding,
            resolve_entities=False,
            remove_comments=True,
            remove_pis=True,
            collect_ids=False,
        )
    except LookupError:
        raise BadInputError(f"It declares the unknown encoding {encoding[:40]!r}.") from None


def _can_skip(tag: bytes, data: bytes, start: int, end: int, wanted: Filter) -> bool:
    """Anything unusual is left to the parser."""
    pmid = _PMID.search(data, start, min(end, start + _HEAD_BYTES))
    if not pmid or b"Delete" in tag or not data.endswith(b"%b>" % tag, start, end):
        return False
    if (citation_end := data.find(b"</MedlineCitation>", start, end)) >= 0:
        end = citation_end
    words = _without(b"<AuthorList", b"</AuthorList>", data, pmid.end(), end)
    return not wanted(int(pmid[1]), words)


def _without(opening: bytes, closing: bytes, data: bytes, start: int, end: int) -> bytes:
    first = data.find(opening, start, end)
    last = data.find(closing, first, end) if first >= 0 else -1
    return data[start:end] if last < 0 else data[start:first] + data[last + len(closing) : end]


def _without_references(data: bytes, start: int, end: int) -> bytes:
    """Reference lists and affiliations are most of a record's bytes, and none of a paper."""
    first = data.find(b"<ReferenceList>", start, end)
    last = data.rfind(b"</ReferenceList>", first, end) if first >= 0 else -1
    if last < 0 or data.find(b"<PubmedData>", start, first) < 0:
        return _AFFILIATION.sub(b"", data[start:end])
    return _AFFILIATION.sub(b"", data[start:first]) + data[last + len(b"</ReferenceList>") : end]


def _deletion(record: etree._Element, newest: tuple[int, int, int]) -> Deletion:
    pmids = record.iterchildren("PMID")
    versions = sorted((fields.parse_pmid(each.text), xml_record.version(each)) for each in pmids)
    return Deletion(dict(versions), fields.iso_day(*map(str, newest)))


def _rejected(number: int, record: bytes, fault: Exception) -> Rejected:
    pmid = _PMID.search(record, 0, _HEAD_BYTES)
    where = f"record {number} (PMID {pmid[1].decode()})" if pmid else f"record {number}"
    if isinstance(fault, etree.XMLSyntaxError):
        # The parser's line and column count from the record's start, so they would mislead.
        cause = re.sub(r",? line \d+.*", "", fault.msg[:200], flags=re.DOTALL).strip()
        return Rejected(f"{where}: malformed XML: {cause}")
    return Rejected(f"{where}: {fault}")
