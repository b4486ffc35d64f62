"""`evidence`: its filters, its order, and the sentence that it quotes."""

import pytest

from mirwatch.errors import BadInputError
from mirwatch.records import Heading, Standing
from tests.support.library import Library, paper

GLIOMA = Heading("D005910", "Glioma", True)
PAPERS = [
    paper(
        1, "A study of glioma.", "Mice were fed. miR-21-5p was upregulated in glioma.", year=2010
    ),
    paper(2, "A study.", "miR-21 was downregulated in glioblastoma. miR-155 binds p53.", year=2012),
    paper(3, "On miR-21.", "Glioma is common.", year=2014, publication_types=("Review",)),
    paper(4, "On miR-21 again.", year=2016, headings=(GLIOMA,)),
    paper(5, "miR-21 in glioma.", year=2018, standing=Standing.RETRACTED),
    paper(6, "A null result.", "We found no association between miR-21 and glioma.", year=2019),
    paper(7, "Retraction: miR-21 in glioma.", standing=Standing.NOTICE),
    paper(8, "The miR-17-92 cluster in asthma.", year=None, standing=Standing.CONCERN),
    paper(9, "On miR-34a.", "miR-34a fell in cisplatin-resistant biopsies. It curbs EMT."),
    paper(10, "miR-34b and cisplatin.", "Resistance was seen in one biopsy."),
]


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("evidence")) as library:
        yield library.add(*PAPERS)


def marked(row):
    return [
        (each["kind"], row["sentence"][each["start"] : each["end"]]) for each in row["highlights"]
    ]


@pytest.mark.parametrize(
    ("params", "pmids"),
    [
        ({}, [4, 1, 2, 3, 5]),
        ({"order": "newest"}, [4, 3, 2, 1, 5]),
        ({"disease": "glioblastoma"}, [2]),
        ({"disease": "Brain cancer", "panel": "nci20"}, [4, 1, 2, 3, 5]),
        ({"strength": "sentence"}, [4, 1, 2, 5]),
        ({"strength": "title"}, [4, 1, 5]),
        ({"strength": "major"}, [4]),
        ({"source": "mesh"}, [4]),
        ({"direction": "up"}, [1]),
        ({"direction": "down"}, [2]),
        ({"year_from": 2012, "year_to": 2014}, [2, 3]),
        ({"kind": "review"}, [3]),
        ({"kind": "research"}, [4, 1, 2, 5]),
        ({"retracted": True}, [5]),
        ({"retracted": False}, [4, 1, 2, 3]),
        ({"negated": True, "year_from": 2019}, [6]),
        ({"pmid": 2}, [2]),
        ({"mirna": "miR-21-5p", "level": "arm"}, [1]),
        ({"mirna": ["miR-21", "miR-155"], "shared": True}, [2, 2]),
        ({"term": "TP53"}, [2]),
    ],
)
def test_filters_narrow_the_papers_on_a_pair(shelf, params, pmids):
    asked = {"mirna": "miR-21", "disease": "glioma"} | params
    assert shelf.column("evidence", "pmid", **asked) == pmids


@pytest.mark.parametrize(
    ("term", "pmids"),
    [
        ("biopsy", {9, 10}),
        ("cisplatin resistance", {9}),
        (["cisplatin", "resistance"], {10}),
        ("epithelial-mesenchymal transition", {9}),
        ("mouse", {1}),
        ("gliomas", {1, 2, 3, 4, 5}),
        ('"glioma"', {1, 3, 5, 6}),
        ("miR-155", {2}),
    ],
)
def test_terms_are_read_as_a_search_is(shelf, term, pmids):
    assert set(shelf.column("evidence", "pmid", term=term)) == pmids


def test_the_quoted_sentence_gives_the_direction(shelf):
    (row,) = shelf.rows("evidence", disease="glioma", pmid=1)
    assert row["sentence"] == "miR-21-5p was upregulated in glioma."
    assert marked(row) == [("mirna", "miR-21-5p"), ("disease", "glioma")]
    assert (row["mirna"], row["arms"], row["strength"]) == ("miR-21", ["miR-21-5p"], "title")


@pytest.mark.parametrize(
    ("mirna", "term", "words"),
    [
        ("miR-34a", "cisplatin resistance, biopsy", ["cisplatin-resistant", "biopsies"]),
        ("miR-155", "TP53", ["p53"]),
    ],
)
def test_terms_are_highlighted_as_the_paper_spells_them(shelf, mirna, term, words):
    (row,) = shelf.rows("evidence", mirna=mirna, term=term)
    assert marked(row) == [("mirna", mirna), *(("term", word) for word in words)]


def test_a_cluster_counts_for_its_members_at_the_weakest_strength(shelf):
    (row,) = shelf.rows("evidence", mirna="miR-19a", disease="asthma")
    assert (row["strength"], row["origin"], row["concern"]) == ("member", ["member"], True)
    assert shelf.rows("evidence", mirna="miR-19a", disease="asthma", strength="elsewhere") == []


def test_a_paper_of_unknown_year_is_in_no_range_of_years(shelf):
    assert shelf.rows("evidence", disease="asthma", year_to=2030) == []


def test_a_family_gathers_its_members(shelf):
    rows = shelf.rows("evidence", mirna="miR-34a", level="family")
    assert {(row["mirna"], row["pmid"]) for row in rows} == {("miR-34", 9), ("miR-34", 10)}


def test_the_total_counts_past_the_limit(shelf):
    answer = shelf.ask("evidence", mirna="miR-21", limit=2)
    assert (len(answer["rows"]), answer["total"]) == (2, 6)


@pytest.mark.parametrize("per", ["mirna", "paper"])
def test_pages_of_rows_add_up_to_the_whole_list(shelf, per):
    whole = shelf.rows("evidence", disease="glioma", per=per, limit=0)
    pages = (shelf.rows("evidence", disease="glioma", per=per, offset=n, limit=2) for n in range(9))

    assert [row for page in list(pages)[::2] for row in page] == whole
    assert shelf.rows("evidence", disease="glioma", per=per, offset=3, limit=0) == whole[3:]


def test_a_paper_on_two_mirnas_is_one_paper_and_its_best_mirna_leads(shelf):
    by_mirna, by_paper = (
        shelf.ask("evidence", disease="glioma", per=x) for x in ("mirna", "paper")
    )

    assert (by_mirna["total"], by_paper["total"]) == (6, 5)
    assert by_mirna["details"] == by_paper["details"] == {"papers": 5}
    assert [row["pmid"] for row in by_paper["rows"]] == [4, 1, 2, 3, 5]
    assert (by_paper["rows"][2]["mirna"], by_paper["rows"][2]["others"]) == ("miR-21", ["miR-155"])


def test_an_unknown_term_is_named(shelf):
    answer = shelf.ask("evidence", mirna="miR-21", term="blorpix")
    assert (answer["rows"], answer["notes"]) == ([], ['No paper says "blorpix".'])


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({}, "Give a miRNA"),
        ({"term": "of the"}, "too common"),
        ({"term": [f"word{n}" for n in range(31)]}, "at most 30"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(shelf, params, cause):
    with pytest.raises(BadInputError, match=cause):
        shelf.ask("evidence", **params)
