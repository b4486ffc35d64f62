import numpy as np
import pytest

from tests.support.themes import papers_on, papers_saying, unit


def coordinates(rows):
    return np.array([[row[axis] for axis in "xyz"] for row in rows])


def test_points_agree_with_a_dense_svd_up_to_the_signs_of_the_axes(themed, dense):
    mirnas, terms = (themed.rows("space", kind=kind, limit=0) for kind in ("mirna", "term"))
    vectors = [dense.mirnas[x["name"]] for x in mirnas] + [dense.terms[x["name"]] for x in terms]
    expected, found = np.array([unit(each)[:3] for each in vectors]), coordinates(mirnas + terms)

    assert {row["name"] for row in mirnas} == dense.mirnas.keys()
    assert found == pytest.approx(expected * np.sign((found * expected).sum(axis=0)), abs=1e-4)
    assert all(row["papers"] == len(papers_on(row["name"])) for row in mirnas)
    assert all(row["papers"] == len(papers_saying(row["name"])) for row in terms[:20])


def test_named_points_are_where_the_full_lists_put_them(themed):
    listed = themed.rows("space") + themed.rows("space", kind="term", limit=0)
    expected = [row for row in listed if row["name"] in {"miR-122", "bile"}]

    rows = themed.rows("space", mirna="hsa-miR-122-5p", term="bile")

    assert coordinates(rows) == pytest.approx(coordinates(expected), abs=1e-4)


def test_the_spectrum_is_whole(themed, dense):
    details = themed.ask("space")["details"]
    assert details["spectrum"] == pytest.approx(dense.spectrum, abs=1e-4)
    assert details["kept"] == pytest.approx(dense.scales.sum() / dense.spectrum.sum())
