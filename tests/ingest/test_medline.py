import pytest
from Bio import Medline

from mirwatch.errors import BadInputError
from mirwatch.records import Heading, Paper, Richness, Standing
from mirwatch_ingest.files import read_papers
from mirwatch_ingest.files.entries import Rejected
from tests.ingest.samples import medline, read

RECORD = """PMID- 12
OWN - NLM
LR  - 20210529
VI  - 7
IP  - 2
DP  - 2020 May-Jun
TI  - miR-21 in
      glioma.
PG  - 1-9
LID - S1 [pii]
LID - 10.1000/ex [doi]
AB  - AIM: To see
      DNA - and RNA.
CN  - Example Consortium
PT  - Journal Article
JT  - Journal of Examples
RN  - 0 (MicroRNAs)
RN  - EC 3.1.26.3 (Ribonuclease III)
RN  - Rare disease (type 2)
MH  - Glioma/*genetics/pathology
MH  - Humans
CRDT- 2020/04/03 06:00
SO  - J Ex. 2020.
"""


def test_a_record_gives_every_field():
    assert read(RECORD) == [
        Paper(
            pmid=12,
            title="miR-21 in glioma.",
            abstract="AIM: To see DNA - and RNA.",
            year=2020,
            published="2020 May-Jun",
            authors=("Example Consortium",),
            journal="Journal of Examples",
            volume="7",
            issue="2",
            pages="1-9",
            doi="10.1000/ex",
            publication_types=("Journal Article",),
            headings=(Heading("", "Glioma", major=True), Heading("", "Humans")),
            supplements=(Heading("", "Rare disease (type 2)"),),
            created="2020-04-03",
            revised="2021-05-29",
            richness=Richness.MEDLINE,
        )
    ]


@pytest.mark.parametrize(
    ("line", "standing", "retracts"),
    [
        ("PT  - Retracted Publication", Standing.RETRACTED, ()),
        ("RIN - J Ex. 2021. PMID: 5", Standing.RETRACTED, ()),
        ("PT  - Retraction of Publication", Standing.NOTICE, ()),
        ("PT  - Retraction Notice", Standing.NOTICE, ()),
        ("ROF - J Ex. 2019. PMID:\n      5", Standing.NOTICE, (5,)),
        ("ECI - J Ex. 2021. PMID: 5", Standing.CONCERN, ()),
        ("EIN - J Ex. 2021. PMID: 5", Standing.SOUND, ()),
    ],
)
def test_standing_comes_from_types_and_links(line, standing, retracts):
    [paper] = read(medline(1, "Title", line))

    assert (paper.standing, paper.retracts) == (standing, retracts)


def test_a_whole_book_has_only_a_book_title_and_no_source_line():
    book = "PMID- 2\nSTAT- Publisher\nBTI - Small RNAs\n"

    assert [paper.title for paper in read(medline(1, "A.") + book)] == ["A.", "Small RNAs"]


def test_a_record_with_no_pmid_is_set_aside_and_joins_no_other():
    content = medline(1) + medline(2, "Other", "AB  - Stray.").replace("PMID- 2\n", "") + medline(3)

    first, rejected, last = read(content)

    assert (first.abstract, last.pmid) == ("", 3)
    assert rejected == Rejected("record at line 6: it has no PMID")


def test_a_record_that_is_not_utf8_is_set_aside():
    sound, rejected = read((medline(1) + medline(2, "Sjögren")).encode("latin-1"))

    assert sound.pmid == 1
    assert "not UTF-8" in rejected.reason


@pytest.mark.parametrize("before", ["", medline(1)])
def test_half_an_abstract_is_not_taken_for_a_record(before):
    with pytest.raises(BadInputError, match="cut off in the record at line"):
        read(before + RECORD[: RECORD.index("and RNA")])


@pytest.mark.parametrize(
    "name",
    ["citations.nbib", "pubmed-butyrylcho-set.txt", "pubmed-mirna-set.txt", "retractions.medline"],
)
def test_the_reader_agrees_with_biopython(data, name):
    with (data / "formats" / name).open(encoding="utf-8") as stream:
        oracle = list(Medline.parse(stream))

    for paper, record in zip(read_papers(data / "formats" / name), oracle, strict=True):
        assert paper.pmid == int(record["PMID"])
        assert paper.title.split() == record["TI"].split()
        assert paper.abstract.split() == record.get("AB", "").split()
        assert list(paper.publication_types) == record["PT"]
        assert len(paper.authors) == len(record.get("FAU", record.get("AU", [])))
        assert len(paper.headings) == len(record.get("MH", []))
