import gzip
import io
import re
import select
import socket

import pytest
from Bio import Entrez

from mirwatch.errors import BadInputError
from mirwatch.records import Heading, Paper, Standing
from mirwatch_ingest.files import read_papers
from mirwatch_ingest.files.entries import Deletion, Rejected
from mirwatch_ingest.files.pubmed_xml import read_xml
from tests.ingest.samples import abstract, article, article_set, deletion, link, read, typed

BOOK = """<PubmedBookArticle><BookDocument><PMID Version="1">{pmid}</PMID>
<Book><BookTitle>Small RNAs</BookTitle><PubDate><Year>2010</Year></PubDate>
<AuthorList Type="editors"><Author><CollectiveName>Example Board</CollectiveName></Author>
</AuthorList></Book>{chapter}<PublicationType UI="D016454">Review</PublicationType>
<Abstract><AbstractText>On miR-21.</AbstractText></Abstract></BookDocument></PubmedBookArticle>"""


def one(**parts):
    [paper] = read(article_set(article(1, **parts)))
    return paper


def test_a_set_mixes_articles_chapters_whole_books_and_deletions():
    chapter = BOOK.format(pmid=2, chapter="<ArticleTitle>Biogenesis</ArticleTitle>")
    *papers, deleted = read(
        article_set(
            article(1, revised="2024-03-09"),
            chapter,
            BOOK.format(pmid=3, chapter=""),
            deletion(7, 8),
        )
    )

    assert [paper.title for paper in papers] == ["miR-21 in glioma.", "Biogenesis", "Small RNAs"]
    book = papers[2]
    assert (book.abstract, book.year, book.authors) == ("On miR-21.", 2010, ("Example Board",))
    assert book.publication_types == ("Review",)
    assert deleted == Deletion({7: 1, 8: 1}, "2024-03-09")


def test_ids_in_comments_and_references_are_not_the_papers_own():
    ids = '<ArticleIdList><ArticleId IdType="doi">{}</ArticleId></ArticleIdList>'
    cited = f"<ReferenceList><Reference>{ids.format('10.1/cited')}</Reference></ReferenceList>"

    assert one(after=link("CommentIn", 99), data=cited) == one()
    assert one(data=cited + ids.format("10.1/own")).doi == "10.1/own"


def test_nested_markup_and_mathml_give_their_text():
    math = '<mml:math xmlns:mml="http://www.w3.org/1998/Math/MathML"><mml:mi>p</mml:mi></mml:math>'
    paper = one(
        title="<i>miR-<b>21</b></i> and Ca<sup>2+</sup> &amp; <u>H<sub>2</sub>O</u>",
        inner=abstract(f"With {math} &lt; 0.05,\n    TGF-&#x3b2; <!-- x -->rose."),
    )

    assert paper.text == "miR-21 and Ca2+ & H2O\nWith p < 0.05, TGF-β rose."


def test_mathml_may_be_declared_on_the_root():
    content = article_set(article(1, "A <mml:math><mml:mi>p</mml:mi></mml:math> value"))
    declared = content.replace(b"<PubmedArticleSet>", b'<PubmedArticleSet xmlns:mml="http://m/">')

    assert [paper.title for paper in read(declared)] == ["A p value"]


def test_an_abstract_has_any_number_of_parts_and_no_copyright_line():
    parts = (
        '<Abstract><AbstractText Label="AIM">To see.</AbstractText><AbstractText Label="X"/>'
        '<AbstractText Label="UNLABELLED">We saw.</AbstractText>'
        "<CopyrightInformation>© Example Press</CopyrightInformation></Abstract>"
    )

    assert one(inner=parts).abstract == "AIM: To see. We saw."
    assert one().abstract == ""


@pytest.mark.parametrize(
    ("date", "published", "year"),
    [
        ("<MedlineDate>Winter 2016</MedlineDate>", "Winter 2016", 2016),
        ("<MedlineDate>1990 May-Jun</MedlineDate>", "1990 May-Jun", 1990),
        ("<MedlineDate>1998 Dec-1999 Jan</MedlineDate>", "1998 Dec-1999 Jan", 1998),
        ("<Year>2016</Year><Month>06</Month><Day>01</Day>", "2016 Jun 1", 2016),
        ("", "", None),
    ],
)
def test_a_publication_date_may_be_free_text(date, published, year):
    paper = one(date=date)

    assert (paper.published, paper.year) == (published, year)


def test_the_doctype_is_never_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/pubmed.dtd"
        found = read(article_set(article(1), prolog=f'<!DOCTYPE Other PUBLIC "x" "{url}">'))

        assert found == [one()]
        assert select.select([server], [], [], 0)[0] == []


def test_the_files_own_entities_are_not_expanded(tmp_path):
    (tmp_path / "note").write_text("private")
    prolog = f'<!DOCTYPE x [<!ENTITY a "<b>own</b>"><!ENTITY f SYSTEM "{tmp_path / "note"}">]>'

    own, outer, sound = read(
        article_set(article(1, "&a;"), article(2, "&f;"), article(3), prolog=prolog)
    )

    assert own == Rejected("record 1 (PMID 1): malformed XML: Entity 'a' not defined")
    assert outer == Rejected("record 2 (PMID 2): malformed XML: Entity 'f' not defined")
    assert sound.pmid == 3


def test_unknown_elements_and_comments_are_ignored():
    new = "<Novelty><PMID>5</PMID><ArticleTitle>Other</ArticleTitle></Novelty>"
    content = article_set(new, f"<!-- {article(6)} -->", article(1, inner=new, after=new, data=new))

    assert read(content) == [one()]


@pytest.mark.parametrize(
    ("parts", "standing"),
    [
        ({"inner": typed("D016441", "Any label")}, Standing.RETRACTED),
        ({"after": link("RetractionIn", 2)}, Standing.RETRACTED),
        ({"inner": typed("D016440", "Retraction of Publication")}, Standing.NOTICE),
        ({"inner": typed("D016440", "A label of the future")}, Standing.NOTICE),
        ({"inner": typed("D016425", "Published Erratum")}, Standing.NOTICE),
        ({"after": link("ErratumFor", 2)}, Standing.NOTICE),
        ({"after": link("ExpressionOfConcernFor", 2)}, Standing.NOTICE),
        ({"after": link("ExpressionOfConcernIn", 2)}, Standing.CONCERN),
        ({"after": link("ErratumIn", 2)}, Standing.SOUND),
    ],
)
def test_standing_comes_from_codes_and_links(parts, standing):
    assert one(**parts).standing is standing


def test_a_notice_names_the_paper_that_it_withdraws():
    notice = one(after=link("RetractionOf", 2))

    assert (notice.standing, notice.retracts) == (Standing.NOTICE, (2,))


def test_mesh_may_be_absent_or_supplementary_or_major_by_its_qualifier():
    paper = one(
        after='<SupplMeshList><SupplMeshName UI="C1">Rare disease</SupplMeshName></SupplMeshList>'
        '<MeshHeadingList><MeshHeading><DescriptorName UI="D1" MajorTopicYN="N">Glioma'
        '</DescriptorName><QualifierName MajorTopicYN="Y">genetics</QualifierName></MeshHeading>'
        "</MeshHeadingList>"
    )

    assert paper.headings == (Heading("D1", "Glioma", major=True),)
    assert paper.supplements == (Heading("C1", "Rare disease"),)
    assert one().headings == ()


def test_xml_from_before_2017_and_rootless_or_joined_exports_are_read():
    citation = re.search("<MedlineCitation>.*</MedlineCitation>", article(1))[0]

    assert read(f"<MedlineCitationSet>{citation}</MedlineCitationSet>") == [one()]
    assert read(article(1) + article(1)) == [one(), one()]
    assert read(article_set(article(1)) * 2) == [one(), one()]
    assert read("<PubmedArticleSet/>") == []


def test_the_declared_encoding_is_honoured():
    content = article_set(article(1, "Sjögren"), prolog="<?xml version='1.0' encoding='latin1'?>")

    assert read(content.decode().encode("latin-1"))[0].title == "Sjögren"


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        (article(2, "R & D"), "record 2 (PMID 2): malformed XML"),
        (article(2, "<i>open"), "record 2 (PMID 2): malformed XML"),
        (article(2).removesuffix("</PubmedArticle>"), "record 2 (PMID 2): malformed XML"),
        (article(2).removeprefix("<Pub"), "record 2: its opening tag is missing"),
        (article(""), "record 2: it has no PMID"),
        (article("PMC2"), "record 2: 'PMC2' is not a PMID"),
        (article("9" * 30), "is not a PMID"),
    ],
)
def test_one_bad_record_costs_no_other(bad, reason):
    first, rejected, last = read(article_set(article(1), bad, article(3)))

    assert (first.pmid, last.pmid) == (1, 3)
    assert reason in rejected.reason


def test_one_bad_pmid_costs_no_other_deletion():
    assert read(article_set(deletion(1, "x", 3))) == [
        Rejected("a deletion: 'x' is not a PMID"),
        Deletion({1: 1, 3: 1}),
    ]


def test_a_record_that_is_never_closed_does_not_swallow_a_book_or_a_deletion():
    unclosed = article(1).removesuffix("</PubmedArticle>")

    found = read(article_set(unclosed, BOOK.format(pmid=2, chapter=""), deletion(3)))

    assert [type(entry) for entry in found] == [Rejected, Paper, Deletion]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"", "not XML"),
        (b'{"error": "limit"}', "not XML"),
        (b"<!doctype html><html><body>Bad gateway</body></html>", "web page"),
        (b"<eFetchResult><ERROR>No</ERROR></eFetchResult>", "<eFetchResult>"),
    ],
)
def test_a_body_that_is_not_pubmed_xml_is_refused(body, cause):
    with pytest.raises(BadInputError, match=cause):
        list(read_xml(io.BytesIO(body)))


def plain(text):
    """Entrez leaves inline markup in its strings."""
    tag = r"</?(?:i|b|u|su[bp]|m[a-z]+|semantics|annotation|none|DispFormula)(?: [^<>]*)?/?>"
    return "".join(re.sub(tag, "", text).split())


def test_the_reader_agrees_with_biopython_on_every_eighth_real_record_and_every_book(
    data, monkeypatch
):
    monkeypatch.setattr("Bio.Entrez.Parser.urlopen", lambda url: pytest.fail(f"fetched {url}"))
    path = data / "corpus/general.xml.gz"
    records = re.split(rb"(?=<Pubmed(?:Book)?Article>)", gzip.decompress(path.read_bytes()))[1:]
    sample = [r for at, r in enumerate(records[:-1]) if at % 8 == 0 or b"Book" in r[:20]]
    doctype = b'<!DOCTYPE PubmedArticleSet PUBLIC "" "pubmed_250101.dtd">'
    document = b'<?xml version="1.0"?>%b<PubmedArticleSet>%b</PubmedArticleSet>'
    oracle = Entrez.read(io.BytesIO(document % (doctype, b"".join(sample))), validate=False)
    ours = {paper.pmid: paper for paper in read_papers(path)}

    assert len(ours) == len(records) == 9750
    assert len(oracle["PubmedArticle"]) > 1000
    assert len(oracle["PubmedBookArticle"]) > 100
    for record in oracle["PubmedArticle"]:
        assert_same_article(ours[int(record["MedlineCitation"]["PMID"])], record)
    for document in (record["BookDocument"] for record in oracle["PubmedBookArticle"]):
        title = document.get("ArticleTitle") or document["Book"]["BookTitle"]
        assert_same_text(ours[int(document["PMID"])], title, document)


def assert_same_text(paper, title, article):
    labelled = [
        (part.attributes.get("Label", "UNLABELLED"), plain(part))
        for part in article.get("Abstract", {}).get("AbstractText", [])
    ]
    parts = [text if a in ("UNLABELLED", "") else f"{a}:{text}" for a, text in labelled if text]
    assert plain(paper.title) == plain(title)
    assert plain(paper.abstract) == plain("".join(parts))


def assert_same_article(paper, record):
    citation = record["MedlineCitation"]
    article, journal = citation["Article"], citation["Article"]["Journal"]
    date = journal["JournalIssue"]["PubDate"]
    ids = record["PubmedData"]["ArticleIdList"]
    dois = [each for each in ids if each.attributes["IdType"] == "doi"]
    assert_same_text(paper, article["ArticleTitle"] or article.get("VernacularTitle", ""), article)
    assert paper.journal == journal["Title"]
    assert paper.volume == journal["JournalIssue"].get("Volume", "")
    assert str(paper.year) in date.get("Year", date.get("MedlineDate"))
    assert paper.revised == "{Year}-{Month}-{Day}".format_map(citation["DateRevised"])
    assert paper.doi == dois[0] if dois else paper.doi in ("", *article["ELocationID"])
    assert list(paper.publication_types) == article["PublicationTypeList"]
    assert [plain(name) for name in paper.authors] == [
        plain(",".join(a[k] for k in ("LastName", "ForeName", "CollectiveName") if k in a))
        for a in article.get("AuthorList", [])
    ]
    assert [(each.mesh_id, each.name) for each in paper.headings] == [
        (each["DescriptorName"].attributes["UI"], each["DescriptorName"])
        for each in citation.get("MeshHeadingList", [])
    ]
    assert [each.name for each in paper.supplements] == citation.get("SupplMeshList", [])
