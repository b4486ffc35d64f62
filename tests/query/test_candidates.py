"""`candidates`: who may be suggested, in what order, and why."""

import networkx as nx
import pytest

from mirwatch.errors import BadInputError, UnknownNameError
from mirwatch.records import Standing
from mirwatch.text import terms
from tests.support.library import Library, paper

LINKS = [
    ("miR-122", "hepatitis C"),
    ("miR-122", "hepatitis B"),
    ("miR-192", "hepatitis B"),
    *(("miR-21", each) for each in ("asthma", "asthma", "asthma", "glioblastoma")),
    ("miR-34a-5p", "glioma"),
    ("miR-34a-3p", "melanoma"),
    ("miR-34b", "melanoma"),
    ("miR-9", "asthma"),
    ("miR-34b", "type 2 diabetes"),
    ("miR-9", "atherosclerosis"),
]
METHODS = ["best", "walk", "popularity"]


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    papers = [paper(n, f"{m} in {d}.") for n, (m, d) in enumerate(LINKS, 1)]
    retracted = [
        paper(90, "miR-9 in glioma.", standing=Standing.RETRACTED),
        paper(91, "miR-7 in asthma.", standing=Standing.RETRACTED),
    ]
    with Library(tmp_path_factory.mktemp("candidates")) as library:
        yield library.add(*papers, *retracted)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({}, {"miR-122", "miR-192", "miR-34b", "miR-9"}),
        ({"level": "family"}, {"miR-122", "miR-192", "miR-9"}),
        ({"level": "arm"}, {"miR-122", "miR-192", "miR-34a-3p", "miR-34b", "miR-9"}),
        ({"disease": "Brain cancer", "panel": "nci20"}, {"miR-122", "miR-192", "miR-34b", "miR-9"}),
    ],
)
def test_only_mirnas_with_no_counted_link_are_ranked(shelf, method, params, expected):
    rows = shelf.rows("candidates", **{"disease": "glioma", "method": method} | params)
    assert {row["mirna"] for row in rows} == expected
    assert rows == sorted(rows, key=lambda row: -row["score"])


def test_a_sister_disease_makes_a_candidate_specific(shelf):
    row = shelf.rows("candidates", disease="hepatitis C", order="specificity")[0]
    assert row["mirna"] == "miR-192"
    assert row["specificity"] > 0
    assert "miR-192" in shelf.column("associations", "mirna", disease=row["via"][0])
    assert row["via"][0] in row["reason"]


def test_popularity_is_the_number_of_papers_and_says_so(shelf):
    rows = shelf.rows("candidates", disease="hepatitis C", method="popularity", limit=3)
    assert [(row["score"], row["popularity_rank"]) for row in rows] == [(4, 1), (2, 2), (2, 2)]
    assert all(row["as_popularity"] and not row["via"] for row in rows)


def test_a_row_says_whether_popularity_would_put_it_there(shelf):
    rows = {
        row["mirna"]: row for row in shelf.rows("candidates", disease="hepatitis C", method="walk")
    }
    assert next(iter(rows)) == "miR-192"
    assert (rows["miR-192"]["popularity_rank"], rows["miR-192"]["as_popularity"]) == (5, False)
    assert rows["miR-192"]["via"] == ["miR-122"]


@pytest.mark.parametrize("restart", [0.3, 0.9])
def test_the_walk_is_personalised_pagerank(shelf, restart):
    graph = nx.Graph((row["mirna"], row["mesh_id"]) for row in shelf.rows("associations", limit=0))
    seeds = {"miR-21": 1, "miR-34a": 1}
    expected = nx.pagerank(graph, 1 - restart, seeds, tol=1e-12, max_iter=1000)
    for row in shelf.rows("candidates", disease="glioma", method="walk", restart=restart):
        assert row["score"] == pytest.approx(expected[row["mirna"]], abs=1e-5)


def test_a_disease_with_no_paper_has_candidates_but_no_walk(shelf):
    answer = shelf.ask("candidates", disease="hepatitis A")
    assert {row["mirna"] for row in answer["rows"] if row["via"]} == {"miR-122", "miR-192"}
    assert "No counted paper" in answer["notes"][0]
    assert shelf.rows("candidates", disease="hepatitis A", method="walk") == []


@pytest.mark.parametrize("method", METHODS)
def test_there_may_be_no_candidate(library, method):
    library.add(paper(1, "miR-21 in asthma."))
    assert library.rows("candidates", disease="asthma", method=method) == []


def test_reasons_name_no_filler_and_no_word_twice(library):
    said = "Additionally, a transwell axis was in the airway and in airways."
    others = ("miR-21", "miR-155", "miR-122", "miR-9")
    library.add(
        *(paper(n, "miR-126 in asthma.", said) for n in range(1, 4)),
        *(paper(n, f"{name} in gout.", said) for n, name in enumerate(others[:3], 11)),
        *(paper(n, f"{others[n % 4]} in melanoma.") for n in range(21, 121)),
    )

    suggested = library.column("candidates", "via", disease="asthma")
    inferred = library.column("search", "via", q="transwell airway axis asthma")

    assert {word for via in suggested for word in via} & {f'"{x}"' for x in terms(said)} == {
        '"airway"'
    }
    named = {word for via in inferred for word in via}
    assert "airway" in named
    assert not named & {"transwell", "axis"}


def test_bad_parameters_are_refused(shelf):
    with pytest.raises(UnknownNameError, match="Asthma"):
        shelf.ask("candidates", disease="astma")
    with pytest.raises(BadInputError, match="restart"):
        shelf.ask("candidates", disease="asthma", restart=0)
