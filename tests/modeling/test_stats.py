from fractions import Fraction
from math import comb, log

import numpy as np
import pytest
from scipy.stats import false_discovery_control, fisher_exact

from mirwatch.stats import benjamini_hochberg, fisher_log_p, odds_ratios


def random_tables(total, count, seed):
    rng = np.random.default_rng(seed)
    first, second = (total * rng.random((2, count)) ** 3).round().astype(int)
    low, high = np.maximum(0, first + second - total), np.minimum(first, second)
    expected = first * second / total
    near = np.clip((expected + rng.normal(size=count) * 3 * np.sqrt(expected + 1)), low, high)
    return (
        np.where(rng.random(count) < 0.7, near.astype(int), rng.integers(low, high + 1)),
        first,
        second,
    )


@pytest.mark.parametrize("total", [1, 2, 7, 300, 200_000])
def test_fisher_agrees_with_scipy(total):
    shared, first, second = random_tables(total, 300, seed=total)
    tables = [
        [[a, m - a], [n - a, total - m - n + a]]
        for a, m, n in zip(shared, first, second, strict=True)
    ]
    expected = [fisher_exact(table, alternative="greater") for table in tables]

    p_values = np.exp(fisher_log_p(shared, first, second, total))

    assert p_values == pytest.approx([each.pvalue for each in expected], rel=1e-7, abs=1e-290)
    full = np.min(tables, axis=(1, 2)) > 0
    ratios = odds_ratios(shared, first, second, total)
    assert ratios[full] == pytest.approx(np.array([each.statistic for each in expected])[full])
    assert np.isfinite(ratios).all()


def test_log_p_stays_exact_where_p_underflows():
    shared, first, second, total = 900, 1000, 2000, 50_000
    tail = sum(comb(first, x) * comb(total - first, second - x) for x in range(shared, first + 1))
    exact = Fraction(tail, comb(total, second))

    [log_p] = fisher_log_p(*np.array([[shared], [first], [second]]), total)

    assert np.exp(log_p) == 0
    assert log_p == pytest.approx(log(exact.numerator) - log(exact.denominator), rel=1e-10)


def test_q_values_count_the_tests_that_were_left_out():
    p_values = np.random.default_rng(1).random(200).round(2) ** 4

    expected = false_discovery_control(np.concatenate([p_values, np.ones(800)]))[:200]

    assert benjamini_hochberg(p_values, 1000) == pytest.approx(expected)


def test_fisher_gives_the_same_in_blocks_of_any_size(monkeypatch):
    tables = random_tables(5000, 100, seed=1)
    whole = fisher_log_p(*tables, 5000)

    monkeypatch.setattr("mirwatch.stats.BLOCK", 7)

    assert fisher_log_p(*tables, 5000).tolist() == whole.tolist()
