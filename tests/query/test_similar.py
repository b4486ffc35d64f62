import pytest

from tests.support.themes import GROUPS, cosine, papers_on


@pytest.mark.parametrize("given", [["miR-122"], ["miR-122", "miR-124"]])
def test_rows_agree_with_a_dense_svd_and_with_sets_of_papers(themed, dense, given):
    vector = sum(dense.mirnas[name] for name in given)
    others = dense.mirnas.keys() - given

    answer = themed.ask("similar", mirna=given, limit=0)

    assert answer["total"] == len(others)
    assert {row["mirna"]: row["score"] for row in answer["rows"]} == pytest.approx(
        {name: cosine(dense.mirnas[name], vector) for name in others}, abs=1e-4
    )
    assert {row["mirna"]: row["papers"] for row in answer["rows"]} == {
        name: len(papers_on(name) & papers_on(*given)) for name in others
    }


def test_mirnas_of_the_same_theme_come_first(themed):
    first, *others = GROUPS["brain"]
    assert set(themed.column("similar", "mirna", mirna=first, limit=len(others))) == set(others)


def test_a_mirna_with_no_paper_gets_a_note(themed):
    answer = themed.ask("similar", mirna="miR-21")
    assert answer["rows"] == []
    assert "miR-21" in answer["notes"][0]
