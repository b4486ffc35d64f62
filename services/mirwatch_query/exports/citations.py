"""Papers for a reference manager, as RIS or as PubMed's .nbib."""

import textwrap
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from mirwatch.records import Paper, Standing
from mirwatch.store import papers
from mirwatch.store.database import Database
from mirwatch.tables import one_line

Fields: TypeAlias = Iterator[tuple[str, object]]

RETRACTED = "Retracted Publication"
_CONCERN = "An expression of concern has been published."


def write(db: Database, pmids: Iterable[int], format_: str) -> bytes:
    """Each paper once, in the order given. One that PubMed has since deleted is left out."""
    wanted = list(dict.fromkeys(pmids))
    with db.read() as connection:
        stored = papers.load(connection, wanted)
    record = _ris if format_ == "ris" else _nbib
    return "\r\n".join(record(stored[pmid]) for pmid in wanted if pmid in stored).encode()


def _filled(fields: Fields) -> Iterator[tuple[str, str]]:
    """A value is one line, so nothing in it can pose as a tag."""
    lines = ((tag, one_line(str(value or "")).strip()) for tag, value in fields)
    return ((tag, text) for tag, text in lines if text)


def _ris(paper: Paper) -> str:
    lines = (f"{tag}  - {text}\r\n" for tag, text in _filled(_ris_fields(paper)))
    return "".join(lines) + "ER  - \r\n"


def _ris_fields(paper: Paper) -> Fields:
    first_page, _, last_page = paper.pages.partition("-")
    yield from {"TY": "JOUR", "TI": paper.title}.items()
    yield from (("AU", author) for author in paper.authors)
    yield from {"PY": paper.year, "T2": paper.journal, "VL": paper.volume}.items()
    yield from {"IS": paper.issue, "SP": first_page, "EP": last_page, "DO": paper.doi}.items()
    yield "AB", paper.abstract
    yield from (("KW", heading.name) for heading in paper.headings)
    if paper.standing is Standing.RETRACTED:
        yield from {"M3": "Retracted", "N1": RETRACTED}.items()
    elif "Review" in paper.publication_types:
        yield "M3", "Review"
    if paper.standing is Standing.CONCERN:
        yield "N1", _CONCERN
    yield from {"AN": paper.pmid, "DB": "PubMed"}.items()
    yield "UR", f"https://pubmed.ncbi.nlm.nih.gov/{paper.pmid}/"


def _nbib(paper: Paper) -> str:
    lines = (
        f"{tag:<4}- " + "\r\n      ".join(_wrapped(text)) + "\r\n"
        for tag, text in _filled(_nbib_fields(paper))
    )
    return "".join(lines)


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 82, break_long_words=False, break_on_hyphens=False)


def _nbib_fields(paper: Paper) -> Fields:
    published = paper.published or paper.year
    yield from {"PMID": paper.pmid, "OWN": "NLM", "LR": paper.revised.replace("-", "")}.items()
    yield from {"VI": paper.volume, "IP": paper.issue, "DP": published}.items()
    yield from {"TI": paper.title, "PG": paper.pages, "AB": paper.abstract}.items()
    for author in paper.authors:
        yield from _author(author)
    retracted = [RETRACTED] * (paper.standing is Standing.RETRACTED)
    yield from (("PT", kind) for kind in dict.fromkeys([*paper.publication_types, *retracted]))
    yield "JT", paper.journal
    yield from (("RN", each.name) for each in paper.supplements)
    yield "ECI", _CONCERN * (paper.standing is Standing.CONCERN)
    yield from (("MH", "*" * each.major + each.name) for each in paper.headings)
    yield "CRDT", paper.created and f"{paper.created.replace('-', '/')} 00:00"
    yield "AID", paper.doi and f"{paper.doi} [doi]"
    yield "SO", _source(paper)


def _author(author: str) -> Fields:
    family, comma, given = author.partition(", ")
    if not comma:
        yield "CN", author
        return
    initials = "".join(part[0] for part in given.replace("-", " ").split())
    yield from {"FAU": author, "AU": f"{family} {initials}"}.items()


def _source(paper: Paper) -> str:
    """The last line of a record, by which a reader knows that it is whole."""
    place = paper.volume + (f"({paper.issue})" if paper.issue else "")
    place = ":".join(filter(None, (place, paper.pages)))
    when = ";".join(filter(None, (paper.published or str(paper.year or ""), place)))
    return ". ".join(filter(None, (paper.journal, when))) + "."
