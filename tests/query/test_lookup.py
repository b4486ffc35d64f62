"""What a typed miRNA or disease is taken for, and what the notes say of it."""

import pytest

from mirwatch.errors import BadInputError, UnknownNameError
from tests.support.library import Library, paper

TITLES = [
    "miR-221 in glioma.",
    "miR-222 in meningioma.",
    "miR-21 in breast cancer.",
    "miR-200 in asthma.",
    "miR-200c in asthma.",
]


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("lookup")) as library:
        yield library.add(*(paper(pmid, title) for pmid, title in enumerate(TITLES, 1)))


@pytest.mark.parametrize("query", ["evidence", "similar", "terms", "trends", "space"])
@pytest.mark.parametrize("text", ["miR-221/222", "miR-221,miR-222", "miR-221 and miR-222"])
def test_a_text_that_names_several_mirnas_stands_for_them_all(shelf, query, text):
    together = shelf.ask(query, mirna=text)
    assert together["rows"] == shelf.rows(query, mirna=["miR-221", "miR-222"])
    assert f'"{text}" is read as miR-221, miR-222.' in together["notes"]


def test_a_query_of_one_mirna_says_which_of_several_it_took(shelf):
    answer = shelf.ask("associations", mirna="miR-221/222")
    assert {row["mirna"] for row in answer["rows"]} == {"miR-221"}
    assert "about miR-221 alone" in answer["notes"][-1]


def test_a_bare_family_number_says_that_its_members_count_apart(shelf):
    answer = shelf.ask("evidence", mirna="miR-200")
    assert [row["pmid"] for row in answer["rows"]] == [4]
    assert "miR-200a, miR-200b, miR-200c" in answer["notes"][0]
    assert not shelf.ask("evidence", mirna="miR-200", level="family")["notes"]


def test_a_kind_of_a_panels_cancer_is_taken_as_that_cancer(shelf):
    answer = shelf.ask("associations", disease="glioblastoma", panel="nci20")
    assert answer["rows"] == shelf.rows("associations", disease="brain cancer", panel="nci20") != []
    assert "Glioblastoma is part of Brain cancer" in answer["notes"][0]


def test_a_disease_outside_the_panel_is_refused_with_the_panels_cancers(shelf):
    with pytest.raises(UnknownNameError, match=r"Asthma is not one cancer.*Bladder cancer"):
        shelf.ask("associations", disease="asthma", panel="nci20")


@pytest.mark.parametrize(("query", "main"), [("tag", "texts"), ("resolve", "mirna")])
def test_a_query_that_needs_no_model_takes_no_year(shelf, query, main):
    assert len(shelf.rows(query, **{main: ["miR-21"] * 60})) == 60
    with pytest.raises(BadInputError, match="no parameter `as_of`"):
        shelf.ask(query, **{main: "miR-21"}, as_of=2020)


def test_one_number_serves_as_a_list_of_one(shelf):
    assert shelf.column("paper", "pmid", pmid=3) == [3]
