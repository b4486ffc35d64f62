"""Floors under the rankings' accuracy on real papers, and the forms of words."""

from collections import Counter

import pytest

from benchmarks.ranking import CUTOFF, curated
from mirwatch.word_forms import forms
from mirwatch_query import pairs
from mirwatch_query.context import Context
from mirwatch_query.evaluation import protocol


@pytest.fixture(scope="module")
def context(to_2013):
    return Context(to_2013.runtime, to_2013.model)


@pytest.fixture(scope="module")
def hmdd(context, data):
    return curated(context, data)


def test_search_finds_what_curators_knew(context, hmdd):
    cases = protocol.known(pairs.table(context), hmdd, CUTOFF)
    score = protocol.mean_score(cases, protocol.by_query(context, "search"))
    assert score.auc >= 0.93
    assert score.average_precision >= 0.50


def test_candidates_foresee_later_findings_better_than_popularity(context, hmdd):
    table = pairs.table(context)
    cases = protocol.future(table, hmdd, CUTOFF)
    best = protocol.mean_score(cases, protocol.by_query(context, "candidates"))
    popularity = protocol.mean_score(cases, protocol.popularity(table))
    assert best.average_precision >= 1.1 * popularity.average_precision


def test_no_mirna_heads_a_third_of_the_searches(to_2013, context, hmdd):
    cases = protocol.known(pairs.table(context), hmdd, CUTOFF)
    heads = Counter(to_2013.rows("search", q=case.mesh_id, limit=1)[0]["mirna"] for case in cases)
    assert max(heads.values()) < len(cases) / 3


@pytest.mark.parametrize(
    ("q", "first"),
    [
        ("hepatitis C virus", "miR-122"),
        ("hypoxia", "miR-210"),
        ("PTEN", "miR-21"),
        ("cholesterol efflux", "miR-33a"),
        ("insulin secretion", "miR-375"),
        ("heart", "miR-1"),
    ],
)
def test_textbook_links_come_first(to_2013, q, first):
    assert to_2013.column("search", "mirna", q=q, limit=1) == [first]


@pytest.mark.parametrize(
    "pair",
    [
        *("cell cells", "virus viruses", "biopsy biopsies", "kinase kinases", "stress stresses"),
        *("prognosis prognoses", "fibrosis fibrotic", "mouse mice", "nucleus nuclei"),
    ],
)
def test_a_word_and_its_other_form_find_each_other(pair):
    one, other = pair.split()
    assert other in forms(one)
    assert one in forms(other)


@pytest.mark.parametrize("pair", ["ras ra", "loss los", "b bs", "plant plance", "rates rat"])
def test_a_lookalike_is_not_a_form(pair):
    word, other = pair.split()
    assert other not in forms(word)
