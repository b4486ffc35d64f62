import pytest
import rispy

from mirwatch.errors import BadInputError
from mirwatch.records import Paper, Richness, Standing
from mirwatch_ingest.files import read_papers
from tests.ingest.samples import read, ris


def test_a_record_gives_every_field():
    content = ris(
        "AB  - It rose\nDNA - in tumours.",
        "AU  - Example Consortium",
        "PY  - 2020///",
        "T2\xa0 – Journal of Examples",
        "VL  - 7",
        "IS  - 2",
        "SP  - 1",
        "EP  - 9",
        "DO  - https://doi.org/10.1000/ex",
        "PM  - 12",
    )

    assert read(f"Provider: Example\nContent: text/plain\n\n{content}") == [
        Paper(
            pmid=12,
            title="miR-21 in glioma.",
            abstract="It rose DNA - in tumours.",
            year=2020,
            published="2020",
            authors=("Example Consortium",),
            journal="Journal of Examples",
            volume="7",
            issue="2",
            pages="1-9",
            doi="10.1000/ex",
            richness=Richness.CITATION,
        )
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ("DB  - Embase", "AN  - 2029880", "C5  - 12"),
        ("DB  - Scopus", "C2  - 12"),
        ("DP  - NLM", "C2  - 345", "AN  - 12"),
        ("AN  - MEDLINE:12",),
        ("N1  - PMID: 12",),
        ("UR  - https://pubmed.ncbi.nlm.nih.gov/12/",),
        ("L2  - http://www.ncbi.nlm.nih.gov/pubmed/12",),
    ],
)
def test_the_pmid_is_found_where_each_source_puts_it(lines):
    assert read(ris(*lines))[0].pmid == 12


@pytest.mark.parametrize(
    "lines",
    [
        ("ID  - 889",),
        ("DB  - Embase", "DB  - Medline", "AN  - 2029880"),
        ("C2  - 345",),
        ("N1  - Comment in: J Ex. PMID: 12",),
    ],
)
def test_another_number_is_not_taken_for_a_pmid(lines):
    assert "no PMID" in read(ris(*lines))[0].reason


def test_an_erratum_is_a_notice():
    assert read(ris("PM  - 1", "M3  - Erratum"))[0].standing is Standing.NOTICE


def test_a_missing_end_mark_is_a_cut_only_in_the_last_record():
    unended = ris("PM  - 1").replace("ER  - ", "")

    assert [paper.pmid for paper in read(unended + ris("PM  - 2"))] == [1, 2]
    with pytest.raises(BadInputError, match="cut off in the record at line 6"):
        read(ris("PM  - 2") + unended)


@pytest.mark.parametrize(("name", "tag"), [("embase.ris", "custom5"), ("scopus.ris", "custom2")])
def test_the_reader_agrees_with_rispy(data, name, tag):
    path = data / "formats" / name
    oracle = [record for record in rispy.load(path, encoding="utf-8-sig") if tag in record]

    assert [(paper.pmid, paper.title, paper.doi) for paper in read_papers(path)] == [
        (int(each[tag]), each.get("title") or each["primary_title"], each["doi"]) for each in oracle
    ]
