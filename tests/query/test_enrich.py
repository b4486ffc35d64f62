from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import false_discovery_control, hypergeom

from mirwatch_query import enrichment, subjects
from tests.support.themes import GROUPS, counted_tags, papers_labelled, papers_on

EVERY = [name for group in GROUPS.values() for name in group]
HEART = GROUPS["heart"][:6]


def test_a_planted_theme_is_found_and_nothing_else(themed):
    rows = themed.rows("enrich", mirna=HEART)
    assert {row["term"] for row in rows if row["q_value"] < 0.05} == {
        "Heart Failure",
        "angiogenesis",
    }


def is_tied(mirna, label):
    both, own, topic = papers_labelled(label, [mirna]), papers_on(mirna), papers_labelled(label)
    a, b, c = len(both), len(own) - len(both), len(topic) - len(both)
    return a >= (1 if len(own) <= 20 else 2) and a * (len(counted_tags()) - a - b - c) >= 2 * b * c


@pytest.mark.parametrize("background", [[], GROUPS["heart"] + GROUPS["skin"]])
def test_with_one_stratum_it_is_the_hypergeometric_test(themed, background):
    listed = HEART + GROUPS["skin"][:3]

    answer = themed.ask("enrich", mirna=listed, background=background, limit=0)

    rows, universe = answer["rows"], background or EVERY
    assert len(rows) > 3
    for row in rows:
        tied = {name for name in universe if is_tied(name, row["id"])}
        law = hypergeom(len(universe), len(tied), len(listed))
        assert (set(row["mirnas"]), row["term_mirnas"]) == (tied & set(listed), len(tied))
        assert row["p_value"] == pytest.approx(law.sf(row["overlap"] - 1))
        assert row["expected"] == pytest.approx(law.mean())
        assert row["papers"] == len(papers_labelled(row["id"], listed))
    p_values = [row["p_value"] for row in rows] + [1] * (answer["details"]["tests"] - len(rows))
    q_values = false_discovery_control(p_values)[: len(rows)]
    assert [row["q_value"] for row in rows] == pytest.approx(q_values)


def test_p_values_agree_with_counting_every_possible_list():
    sizes, drawn = [6, 5, 4, 3], [3, 2, 0, 3]
    lists = list(product(*map(combinations, map(range, sizes), drawn)))
    for tied in ([2, 4, 1, 0], [6, 1, 4, 2], [0, 3, 0, 1]):
        overlaps = Counter(
            sum(member < n for some, n in zip(each, tied, strict=True) for member in some)
            for each in lists
        )
        for least in overlaps:
            share = sum(n for overlap, n in overlaps.items() if overlap >= least) / len(lists)
            p = enrichment.p_values(*map(np.array, ([least], [tied], drawn, sizes)))
            assert p == pytest.approx([share])


def test_strata_are_large_enough_and_never_part_equal_mirnas():
    papers = np.random.default_rng(0).zipf(1.5, 900)
    stratum = enrichment.strata(papers)

    assert stratum.max() > 5
    assert np.bincount(stratum).min() >= enrichment.SMALLEST_STRATUM
    for each in range(stratum.max()):
        assert papers[stratum == each].min() > papers[stratum == each + 1].max()


def test_a_vocabulary_changes_no_q_value(themed):
    processes = [row for row in themed.rows("enrich", mirna=HEART) if row["kind"] == "process"]
    assert themed.rows("enrich", mirna=HEART, vocabulary="process") == processes != []


def test_bad_and_repeated_names_change_nothing_but_the_notes(themed):
    answer = themed.ask("enrich", mirna=["GAPDH", "miR-21", f"hsa-{HEART[0]}-5p", *HEART[::-1]])

    assert answer["rows"] == themed.rows("enrich", mirna=HEART)
    assert answer["details"]["left_out"] == ["GAPDH", "miR-21"]
    assert len(answer["notes"]) == 2


def test_a_background_that_lacks_the_list_is_completed(themed):
    answer = themed.ask("enrich", mirna=HEART, background=GROUPS["skin"])

    assert answer["rows"] == themed.rows("enrich", mirna=HEART, background=GROUPS["skin"] + HEART)
    assert "Added to the background" in answer["notes"][0]


def test_a_theme_that_the_whole_background_has_is_no_finding(themed):
    rows = themed.rows("enrich", mirna=HEART, background=GROUPS["heart"])
    assert min(row["q_value"] for row in rows) > 0.5


@pytest.mark.parametrize(
    ("numbers", "term"),
    [
        ("200a 200b 200c 141 429 205", "epithelial-mesenchymal transition"),
        ("1 133a 133b 206 208a 208b 499a", "Heart Diseases"),
        ("155 146a 146b 150 223 142 181a", "immune response"),
        ("122 33a 33b 370 103a 107 758", "lipid metabolism"),
    ],
)
def test_well_known_signals_are_found_in_the_real_papers(to_2013, numbers, term):
    rows = to_2013.rows("enrich", mirna=[f"miR-{number}" for number in numbers.split()])
    assert term in {row["term"] for row in rows if row["q_value"] < 0.05}


def share_of_lists_with_a_hit(library, power, count):
    """Lists drawn with a chance of papers ** power: they share nothing but being studied."""
    rng, table = np.random.default_rng(0), subjects.pairs(library.model)
    names, papers = table.tally.columns.names.all[1:], table.mirna_papers[1:]
    chances = (papers > 0) * papers**power
    lists = (
        rng.choice(names, size, replace=False, p=chances / chances.sum()).tolist()
        for size in rng.choice([10, 40, 100], count)
    )
    best = (library.column("enrich", "q_value", mirna=each, limit=1) for each in lists)
    return np.mean([min(q_values, default=1) < 0.05 for q_values in best])


@pytest.mark.parametrize("power", [0, 1])
def test_random_lists_of_equally_studied_mirnas_keep_to_the_fdr(to_2013, power):
    """Every hit is false, so the FDR is the share of lists that have one."""
    assert share_of_lists_with_a_hit(to_2013, power, 150) <= 0.05


def test_without_the_correction_the_same_lists_are_full_of_hits(to_2013, monkeypatch):
    monkeypatch.setattr(enrichment, "strata", np.zeros_like)
    assert share_of_lists_with_a_hit(to_2013, 1, 20) > 0.5
