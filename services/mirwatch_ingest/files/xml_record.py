"""From one parsed PubMed XML record to a paper."""

from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from mirwatch.records import Heading, Paper
from mirwatch_ingest.files import fields

_ABSENT = etree.Element("absent")


class _Children(dict[object, Element]):
    """An element's children by tag: exact paths, several times faster than `find`."""

    def __missing__(self, tag: object) -> Element:
        return _ABSENT

    def under(self, tag: str) -> "_Children":
        return _children(self[tag])

    def text(self, tag: str) -> str:
        return _text(self[tag]) if tag in self else ""


def _children(element: Element) -> _Children:
    """Of several with one tag the first is kept: a book lists its authors before its editors."""
    return _Children({child.tag: child for child in element[::-1]})


def _text(element: Element) -> str:
    if len(element):
        text = etree.tostring(element, method="text", encoding="unicode", with_tail=False)
        return fields.one_line(text)
    return fields.one_line(element.text or "")


def to_paper(record: Element) -> Paper:
    """Takes a `PubmedArticle`, a `PubmedBookArticle` or a bare `MedlineCitation`."""
    top = _children(record)
    if "BookDocument" in top:
        return _book(top.under("BookDocument"), top.under("PubmedBookData"))
    citation = top if record.tag == "MedlineCitation" else top.under("MedlineCitation")
    return _article(citation, top.under("PubmedData"))


def _article(citation: _Children, data: _Children) -> Paper:
    article = citation.under("Article")
    journal = article.under("Journal")
    issue = journal.under("JournalIssue")
    published = _published(issue["PubDate"])
    types = article["PublicationTypeList"][:]
    links = citation["CommentsCorrectionsList"][:]
    return Paper(
        pmid=fields.parse_pmid(citation["PMID"].text),
        title=article.text("ArticleTitle") or article.text("VernacularTitle"),
        abstract=_abstract(article["Abstract"]),
        year=fields.first_year(published) or fields.first_year(_day(article["ArticleDate"])),
        published=published,
        authors=tuple(_authors(article["AuthorList"])),
        journal=journal.text("Title") or journal.text("ISOAbbreviation"),
        volume=issue.text("Volume"),
        issue=issue.text("Issue"),
        pages=_pages(article.under("Pagination")),
        doi=_doi(data["ArticleIdList"]) or _doi(citation["Article"]),
        publication_types=tuple(map(_text, types)),
        headings=tuple(_headings(citation["MeshHeadingList"])),
        supplements=tuple(Heading(e.get("UI", ""), _text(e)) for e in citation["SupplMeshList"]),
        standing=fields.standing(
            [each.get("UI") or _text(each).lower() for each in types],
            [each.get("RefType", "") for each in links],
        ),
        retracts=tuple(_retracted(links)),
        created=_created(data["History"]) or _day(citation["DateCreated"]),
        revised=_day(citation["DateRevised"]),
        version=version(citation["PMID"]),
    )


def _book(document: _Children, data: _Children) -> Paper:
    book = document.under("Book")
    published = _published(book["PubDate"])
    authors = document["AuthorList"] if "AuthorList" in document else book["AuthorList"]
    types = document["PublicationType"].getparent()
    return Paper(
        pmid=fields.parse_pmid(document["PMID"].text),
        title=document.text("ArticleTitle") or book.text("BookTitle"),
        abstract=_abstract(document["Abstract"]),
        year=fields.first_year(published),
        published=published,
        authors=tuple(_authors(authors)),
        journal=book.text("BookTitle"),
        volume=book.text("Volume"),
        pages=_pages(document.under("Pagination")),
        doi=_doi(document["ArticleIdList"]) or _doi(data["ArticleIdList"]),
        publication_types=() if types is None else tuple(map(_text, types.iter("PublicationType"))),
        created=_created(data["History"]),
        revised=_day(document["DateRevised"]),
        version=version(document["PMID"]),
    )


def version(pmid: Element) -> int:
    written = pmid.get("Version", "")
    return int(written) if fields.is_pmid(written) else 1


def _abstract(abstract: Element) -> str:
    """Labels are kept as PubMed's other formats write them: "METHODS: ..."."""
    parts = []
    for part in abstract:
        if part.tag == "AbstractText" and (text := _text(part)):
            label = part.get("Label", "").strip()
            parts.append(f"{label}: {text}" if label and label != "UNLABELLED" else text)
    return " ".join(parts)


def _authors(authors: Element) -> Iterator[str]:
    """One pass over all the names, where a family name is followed by its given name."""
    name = ""
    for part in authors.iter("LastName", "ForeName", "CollectiveName"):
        if part.tag == "ForeName":
            name = f"{name}, {part.text}" if part.text else name
            continue
        if name:
            yield name
        name = _text(part)
    if name:
        yield name


def _headings(headings: Element) -> Iterator[Heading]:
    """A heading is major if it or any of its qualifiers is."""
    for heading in headings:
        parts = heading[:]
        if parts and parts[0].tag == "DescriptorName":
            major = "Y" in [part.get("MajorTopicYN") for part in parts]
            yield Heading(parts[0].get("UI", ""), parts[0].text or "", major)


def _retracted(links: list[Element]) -> Iterator[int]:
    for link in links:
        if link.get("RefType") == "RetractionOf":
            pmid = _children(link).text("PMID")
            if fields.is_pmid(pmid):
                yield int(pmid)


def _pages(pagination: _Children) -> str:
    ends = (pagination.text("StartPage"), pagination.text("EndPage"))
    return pagination.text("MedlinePgn") or "-".join(filter(None, ends))


def _doi(parent: Element) -> str:
    for each in parent:
        if "doi" in (each.get("IdType"), each.get("EIdType")) and each.get("ValidYN") != "N":
            return _text(each)
    return ""


_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_MONTH_NAMES = {str(number): name for number, name in enumerate(_MONTHS.split(), 1)}


def _published(date: Element) -> str:
    """As in a citation: 2016, 06, 01 is "2016 Jun 1"."""
    parts = []
    for part in date:
        text = _text(part).lstrip("0")
        parts.append(_MONTH_NAMES.get(text, text) if part.tag == "Month" else text)
    return " ".join(parts)


def _created(history: Element) -> str:
    return next((_day(date) for date in history if date.get("PubStatus") == "entrez"), "")


def _day(date: Element) -> str:
    parts = [part.text or "" for part in date[:3]]
    return fields.iso_day(*parts) if len(parts) == 3 else ""
