"""RIS, as databases and reference managers export it."""

import re
from collections.abc import Iterable, Iterator

from mirwatch.errors import BadInputError
from mirwatch.records import Paper, Richness
from mirwatch_ingest.files import fields
from mirwatch_ingest.files.entries import BadRecordError, Rejected
from mirwatch_ingest.files.tagged_lines import Record, convert, read_records

_TAGGED = re.compile(r"([A-Z][A-Z0-9](?=\s)|PMID)\s{0,2}[-–—](?:\s|$)")
_LABELLED = re.compile(r"(?:PMID|MEDLINE|PubMed ID) ?:? ?([0-9]+)\b", re.IGNORECASE)
_DOI = re.compile(r"10\.[0-9]{4,9}/\S+")
_TYPES = {
    "erratum": "Published Erratum",
    "retracted": "Retracted Publication",
    "review": "Review",
}


def read_ris(lines: Iterable[str]) -> Iterator[Paper | Rejected]:
    unended = None
    for record in read_records(lines, _TAGGED, first="TY", last="ER"):
        if unended:
            yield convert(unended, _to_paper)
        unended = None if "ER" in record.tags else record
        if not unended:
            yield convert(record, _to_paper)
    if unended:
        raise BadInputError(f"It is cut off in the record at line {unended.line}.")


def _to_paper(record: Record) -> Paper:
    year = fields.first_year(record.first("PY", "Y1", "DA"))
    doi = _DOI.search(record.first("DO"))
    types = [_TYPES[kind] for kind in map(str.lower, record.all("M3")) if kind in _TYPES]
    return Paper(
        pmid=_pmid(record),
        title=record.first("TI", "T1"),
        abstract=" ".join(record.all("AB") or record.all("N2")),
        year=year,
        published=str(year or ""),
        authors=tuple(record.all("AU") or record.all("A1")),
        journal=record.first("JF", "T2", "JO", "JA", "J2"),
        volume=record.first("VL"),
        issue=record.first("IS"),
        pages="-".join(filter(None, (record.first("SP"), record.first("EP")))),
        doi=doi[0] if doi else "",
        publication_types=tuple(types),
        standing=fields.standing([each.lower() for each in types], ()),
        richness=Richness.CITATION,
    )


def _pmid(record: Record) -> int:
    if pmid := next(filter(fields.is_pmid, _possible_pmids(record)), None):
        return int(pmid)
    raise BadRecordError("it has no PMID; export it from PubMed, in PubMed format")


def _possible_pmids(record: Record) -> Iterator[str]:
    """RIS has no tag for a PMID. A bare number counts only where its source is known to put one."""
    links = " ".join(record.all("UR", "L1", "L2", "LK"))
    source = " ".join(record.all("DB", "DP")).lower()
    yield from record.all("PM", "PMID")
    if "embase.com" in links or "embase" in source:
        yield from record.all("C5")
    elif "scopus.com" in links or "scopus" in source:
        yield from record.all("C2")
    elif any(name in source for name in ("pubmed", "medline", "nlm")):
        yield from record.all("AN")
    labelled = map(_LABELLED.match, record.all("AN", "ID", "N1", "M2", "U1", "U2"))
    yield from (found[1] for found in labelled if found)
    yield from fields.PUBMED_LINK.findall(links)
