"""PubMed XML as a stream: exports, E-utilities replies, baseline and update files."""

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

from lxml import etree

from mirwatch.errors import BadInputError
from mirwatch.records import Paper
from mirwatch_ingest.files import fields, streams, xml_record, xml_split
from mirwatch_ingest.files.entries import BadRecordError, Deletion, Rejected, Skipped

# Says whether to parse a record, given its PMID and two stretches of its XML: the one with the
# title and abstract, and the one with the MeSH terms and the links to other records.
Filter = Callable[[int, bytes, bytes], bool]

_PMID = re.compile(rb"<PMID[^<>]*+>\s*+([0-9]{1,9})\s*+</")
_REVISED = re.compile(
    rb"<DateRevised>\s*+<Year>(\d{4})</Year>\s*+<Month>(\d\d)</Month>\s*+<Day>(\d\d)<"
)
_PROSE = re.compile(rb"<A(?:rticleTitle|bstract)")
_AFFILIATION = re.compile(rb"<AffiliationInfo>\s*+<Affiliation>[^<]*+</Affiliation>\s*+</Aff\w++>")
# The prefixes that PubMed's DTD declares. Only text is taken, so any URI will do.
_IN_SET = b'<PubmedArticleSet xmlns:mml="urn:mml" xmlns:xlink="urn:xlink">%b</PubmedArticleSet>'
_HEAD_BYTES = 1024  # of a record: holds its PMID and dates
_SKIPPED = Skipped()


def read_xml(stream: BinaryIO) -> Iterator[Paper | Deletion | Rejected]:
    """Raises `BadInputError` at a cut or non-XML body, after the whole records before it."""
    entries = read_blocks(streams.read_blocks(stream))
    return (entry for entry in entries if not isinstance(entry, Skipped))


def read_blocks(
    blocks: Iterator[bytes], wanted: Filter | None = None
) -> Iterator[Paper | Deletion | Rejected | Skipped]:
    head, rest = streams.take(blocks, xml_split.HEAD_BYTES)
    parser = _parser(xml_split.declared_encoding(head))
    newest: tuple[bytes, ...] = ()
    for number, (tag, data, start, end) in enumerate(xml_split.split(head, rest), 1):
        if revised := _REVISED.search(data, start, min(end, start + _HEAD_BYTES)):
            newest = max(newest, revised.groups())
        if wanted and _can_skip(tag, data, start, end, wanted):
            yield _SKIPPED
            continue
        try:
            record = _parse(data, start, end, parser)
            if tag.startswith(b"Delete"):
                yield from _deletions(record, b"-".join(newest).decode())
            else:
                yield xml_record.to_paper(record)
        except (BadRecordError, etree.XMLSyntaxError) as fault:
            yield _rejected(number, data[start:end], fault)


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


def _parse(data: bytes, start: int, end: int, parser: etree.XMLParser) -> etree._Element:
    if data.startswith(b"</", start):
        raise BadRecordError("its opening tag is missing or damaged")
    return etree.fromstring(_IN_SET % _without_references(data, start, end), parser)[0]


def _can_skip(tag: bytes, data: bytes, start: int, end: int, wanted: Filter) -> bool:
    """Books, deletions and anything unusual are left to the parser."""
    pmid = _PMID.search(data, start, min(end, start + _HEAD_BYTES))
    prose = _PROSE.search(data, pmid.end(), end) if pmid else None
    if not (pmid and prose and data.endswith(tag, start, end - 1)):
        return False
    article_end = data.find(b"</Article>", prose.end(), end)
    citation_end = data.find(b"</MedlineCitation>", article_end, end) if article_end >= 0 else -1
    if citation_end < 0:
        return False
    text = _without_authors(data, prose.start(), article_end)
    return not wanted(int(pmid[1]), text, data[article_end:citation_end])


def _without_authors(data: bytes, start: int, end: int) -> bytes:
    first = data.find(b"<AuthorList", start, end)
    last = data.rfind(b"</AuthorList>", first, end) if first >= 0 else -1
    return data[start:end] if last < 0 else data[start:first] + data[last:end]


def _without_references(data: bytes, start: int, end: int) -> bytes:
    """Reference lists and affiliations are most of a record's bytes, and none of a paper."""
    first = data.find(b"<ReferenceList>", start, end)
    last = data.rfind(b"</ReferenceList>", first, end) if first >= 0 else -1
    if last < 0 or data.find(b"<PubmedData>", start, first) < 0:
        return _AFFILIATION.sub(b"", data[start:end])
    return _AFFILIATION.sub(b"", data[start:first]) + data[last + len(b"</ReferenceList>") : end]


def _deletions(record: etree._Element, day: str) -> Iterator[Deletion | Rejected]:
    versions: dict[int, int] = {}
    for each in record.iterchildren("PMID"):
        try:
            pmid = fields.parse_pmid(each.text)
            versions[pmid] = max(xml_record.version(each), versions.get(pmid, 1))
        except BadRecordError as fault:
            yield Rejected(f"a deletion: {fault}")
    yield Deletion(versions, day)


def _rejected(number: int, record: bytes, fault: Exception) -> Rejected:
    pmid = _PMID.search(record, 0, _HEAD_BYTES)
    where = f"record {number} (PMID {pmid[1].decode()})" if pmid else f"record {number}"
    if isinstance(fault, etree.XMLSyntaxError):
        # The parser's line and column count from the record's start, so they would mislead.
        cause = re.sub(r",? line \d+.*", "", fault.msg[:200], flags=re.DOTALL).strip()
        return Rejected(f"{where}: malformed XML: {cause}")
    return Rejected(f"{where}: {fault}")
