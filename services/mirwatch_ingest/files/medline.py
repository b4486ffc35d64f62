"""MEDLINE text, which PubMed calls "PubMed format" and gives to citation managers as .nbib."""

import re
from collections.abc import Iterable, Iterator

from mirwatch.errors import BadInputError
from mirwatch.records import Heading, Paper, Richness
from mirwatch_ingest.files import fields
from mirwatch_ingest.files.entries import Rejected
from mirwatch_ingest.files.tagged_lines import Record, convert, read_records

_TAGGED = re.compile(r"([A-Z]{2,4})\s{0,2}[-–—](?:\s|$)")
_LINKS = {
    "RIN": "RetractionIn",
    "ROF": "RetractionOf",
    "EFR": "ErratumFor",
    "ECI": "ExpressionOfConcernIn",
    "ECF": "ExpressionOfConcernFor",
}
_CITED_PMID = re.compile(r"PMID: ?([1-9][0-9]{0,8})\b")
_CHEMICAL = re.compile(r"(?:EC \S+|[0-9-]+|[0-9A-Z]{10}) \(")
_DAY = re.compile(r"([0-9]{4})/?([0-9]{2})/?([0-9]{2})")


def read_medline(lines: Iterable[str]) -> Iterator[Paper | Rejected]:
    """The format has no end mark, but PubMed ends every record but a book's with its source."""
    unended, sources_given = None, False
    for record in read_records(lines, _TAGGED, first="PMID", last="SO"):
        if unended:
            yield convert(unended, _to_paper)
        if "SO" in record.tags:
            unended, sources_given = None, True
            yield convert(record, _to_paper)
        else:
            unended = record
    if unended and _is_cut_off(unended, sources_given):
        raise BadInputError(f"It is cut off in the record at line {unended.line}.")
    if unended:
        yield convert(unended, _to_paper)


def _is_cut_off(last: Record, sources_given: bool) -> bool:
    if sources_given and "BTI" not in last.tags:
        return True
    return last.ends_mid_line and "OWN" in last.tags and "CRDT" not in last.tags


def _to_paper(record: Record) -> Paper:
    types = record.all("PT")
    published = record.first("DP")
    retracted = _CITED_PMID.findall(" ".join(record.all("ROF")))
    return Paper(
        pmid=fields.parse_pmid(record.first("PMID")),
        title=record.first("TI", "BTI", "TT"),
        abstract=" ".join(record.all("AB")),
        year=fields.first_year(published),
        published=published,
        authors=tuple(record.all("FAU" if "FAU" in record.tags else "AU", "CN")),
        journal=record.first("JT", "TA", "BTI"),
        volume=record.first("VI"),
        issue=record.first("IP"),
        pages=record.first("PG"),
        doi=_doi(record.all("AID") + record.all("LID")),
        publication_types=tuple(types),
        headings=tuple(map(_heading, record.all("MH"))),
        supplements=tuple(Heading("", n) for n in record.all("RN") if not _CHEMICAL.match(n)),
        standing=fields.standing(
            [each.lower() for each in types], [_LINKS[tag] for tag in record.tags & _LINKS.keys()]
        ),
        retracts=tuple(map(int, retracted)),
        created=_day(record.first("CRDT", "DA")),
        revised=_day(record.first("LR")),
        richness=Richness.MEDLINE,
    )


def _doi(ids: list[str]) -> str:
    return next((each.removesuffix("[doi]").strip() for each in ids if each.endswith("[doi]")), "")


def _heading(written: str) -> Heading:
    """As in "Glioma/*genetics/pathology", where a star marks a major topic."""
    return Heading("", written.partition("/")[0].lstrip("*"), major="*" in written)


def _day(written: str) -> str:
    found = _DAY.match(written)
    return fields.iso_day(*found.groups()) if found else ""
