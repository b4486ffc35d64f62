"""The fields that every format reads alike."""

import re
from collections.abc import Collection

from mirwatch.records import Standing
from mirwatch_ingest.files.entries import BadRecordError

PUBMED_LINK = re.compile(
    r"(?:pubmed\.ncbi\.nlm\.nih\.gov|nih\.gov/pubmed|europepmc\.org/\w{1,9}/MED)/([0-9]+)\b"
)
_PMID = re.compile(r"0{0,8}[1-9][0-9]{0,8}")
_YEAR = re.compile(r"(?<![0-9])(?:1[6-9]|2[01])[0-9]{2}(?![0-9])")
_BLANKS = re.compile(r"[ \t\r\n]+")

_NOTICE_TYPES = frozenset(
    {"D016440", "retraction of publication", "retraction notice"}
    | {"D016425", "published erratum"}
    | {"D000075742", "expression of concern"}
)
_NOTICE_LINKS = frozenset({"RetractionOf", "ErratumFor", "ExpressionOfConcernFor"})
_RETRACTED = frozenset({"D016441", "retracted publication", "RetractionIn"})


def parse_pmid(text: str | None) -> int:
    written = (text or "").strip()
    if not written:
        raise BadRecordError("it has no PMID")
    if not is_pmid(written):
        raise BadRecordError(f"{written[:40]!r} is not a PMID")
    return int(written)


def is_pmid(text: str) -> bool:
    return _PMID.fullmatch(text) is not None


def first_year(date: str) -> int | None:
    found = _YEAR.search(date)
    return int(found[0]) if found else None


def iso_day(year: str, month: str, day: str) -> str:
    """Empty unless all three parts are numbers."""
    digits = f"{year.strip()}{month.strip():0>2}{day.strip():0>2}"
    if len(digits) != 8 or not digits.isdecimal():
        return ""
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"


def one_line(text: str) -> str:
    if "\n" in text or "  " in text or "\t" in text or "\r" in text:
        text = _BLANKS.sub(" ", text)
    return text.strip()


def standing(types: Collection[str], links: Collection[str]) -> Standing:
    """From publication types (MeSH ids, or lower-case labels) and the kinds of linked record."""
    if not _NOTICE_TYPES.isdisjoint(types):
        return Standing.NOTICE
    if not (_RETRACTED.isdisjoint(types) and _RETRACTED.isdisjoint(links)):
        return Standing.RETRACTED
    if not _NOTICE_LINKS.isdisjoint(links):
        return Standing.NOTICE
    return Standing.CONCERN if "ExpressionOfConcernIn" in links else Standing.SOUND
