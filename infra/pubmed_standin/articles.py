"""Building and editing PubMed's XML."""

from collections.abc import Iterable
from datetime import date

from lxml import etree
from lxml.builder import E

Element = etree._Element

JOURNAL_ARTICLE = ("D016428", "Journal Article")
REVIEW = ("D016454", "Review")
RETRACTED = ("D016441", "Retracted Publication")
RETRACTION_NOTICE = ("D016440", "Retraction Notice")
CONCERN_NOTICE = ("D000075742", "Expression of Concern")

JOURNAL = "Journal of Invented Results"
GROUP = "Example Consortium"

_PROLOG = (
    b'<?xml version="1.0" ?>\n<!DOCTYPE PubmedArticleSet PUBLIC '
    b'"-//NLM//DTD PubMedArticle, 1st January 2025//EN" '
    b'"https://dtd.nlm.nih.gov/ncbi/pubmed/out/pubmed_250101.dtd">\n'
)


def article_set(records: Iterable[bytes], deleted: Iterable[int] = ()) -> bytes:
    pmids = [_pmid(pmid) for pmid in deleted]
    deletion = [etree.tostring(E.DeleteCitation(*pmids))] if pmids else []
    return b"\n".join(
        [_PROLOG + b"<PubmedArticleSet>", *records, *deletion, b"</PubmedArticleSet>"]
    )


def _pmid(pmid: int) -> Element:
    return E.PMID(str(pmid), Version="1")


def build(pmid: int, year: int, journal: str, group: str) -> Element:
    """A record with no text yet."""
    issue = E.JournalIssue(E.PubDate(E.Year(str(year))), CitedMedium="Internet")
    article = E.Article(
        E.Journal(issue, E.Title(journal)),
        E.ArticleTitle(),
        E.AuthorList(E.Author(E.CollectiveName(group))),
        E.Language("eng"),
        E.PublicationTypeList(),
        PubModel="Electronic",
    )
    citation = E.MedlineCitation(_pmid(pmid), article, Status="Publisher", Owner="NLM")
    ids = E.ArticleIdList(E.ArticleId(str(pmid), IdType="pubmed"))
    return E.PubmedArticle(citation, E.PubmedData(E.PublicationStatus("epublish"), ids))


def _child(parent: Element, tag: str, position: int | None = None) -> Element:
    """The child with this tag, which is added if there is none."""
    child = parent.find(tag)
    if child is None:
        child = etree.Element(tag)
        parent.insert(len(parent) if position is None else position, child)
    return child


def _emptied(element: Element) -> Element:
    element.clear()
    return element


def _article(record: Element) -> Element:
    return record[0] if record.tag == "PubmedBookArticle" else _child(record[0], "Article")


def title_of(record: Element) -> str:
    return str(_article(record).xpath("string(ArticleTitle)"))


def set_title(record: Element, title: str) -> None:
    _emptied(_child(_article(record), "ArticleTitle")).text = title


def set_abstract(record: Element, abstract: str) -> None:
    _emptied(_child(_article(record), "Abstract", 2)).append(E.AbstractText(abstract))


def add_type(record: Element, kind: tuple[str, str]) -> None:
    _child(_article(record), "PublicationTypeList").append(E.PublicationType(kind[1], UI=kind[0]))


def add_heading(record: Element, mesh_id: str, name: str, major: bool) -> None:
    descriptor = E.DescriptorName(name, UI=mesh_id, MajorTopicYN="Y" if major else "N")
    _child(record[0], "MeshHeadingList").append(E.MeshHeading(descriptor))


def add_link(record: Element, kind: str, pmid: int) -> None:
    link = E.CommentsCorrections(E.RefSource(JOURNAL), _pmid(pmid), RefType=kind)
    _child(record[0], "CommentsCorrectionsList").append(link)


def _parts(day: date) -> list[Element]:
    return [E.Year(str(day.year)), E.Month(f"{day.month:02}"), E.Day(f"{day.day:02}")]


def _day(element: Element | None) -> date | None:
    if element is None:
        return None
    return date(*(int(element.findtext(part) or 1) for part in ("Year", "Month", "Day")))


def revised_on(record: Element) -> date | None:
    return _day(record[0].find("DateRevised"))


def created_on(record: Element) -> date | None:
    """The day on which it entered PubMed or, failing that, the start of its year."""
    entered = _day(record.find("*/History/PubMedPubDate[@PubStatus='entrez']"))
    year = record[0].findtext(".//PubDate/Year")
    return entered or (date(int(year), 1, 1) if year else None)


def set_revised(record: Element, day: date) -> None:
    _emptied(_child(record[0], "DateRevised", 1)).extend(_parts(day))


def set_history(record: Element, **days: date) -> None:
    data = _child(record, "PubmedBookData" if record.tag == "PubmedBookArticle" else "PubmedData")
    _emptied(_child(data, "History", 0)).extend(
        E.PubMedPubDate(*_parts(day), PubStatus=status) for status, day in days.items()
    )
