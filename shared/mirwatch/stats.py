"""Exact tests on arrays of 2x2 tables.

A table is `shared` items out of `total`, of which `first` have one property and `second` another.
"""

import numpy as np
from scipy.special import gammaln

from mirwatch.snapshot.columns import Array

PRECISION = 1e-16
BLOCK = 65_536  # tables at a time, so that their working arrays stay in the processor's cache


def fisher_log_p(shared: Array, first: Array, second: Array, total: int) -> Array:
    """ln P(X >= shared) for hypergeometric X: Fisher's one-sided exact test, finite at any size.

    From the first term's logarithm, the tail is summed by the ratio of successive terms,
    P(x + 1) / P(x) = (first - x)(second - x) / ((x + 1)(total - first - second + x + 1)),
    always moving away from the mean so that the terms shrink. Below the mean that sums the other
    tail, which is the upper tail of the table with `second` complemented.
    """
    log_factorial = gammaln(np.arange(1, total + 2))
    blocks = (slice(start, start + BLOCK) for start in range(0, max(len(shared), 1), BLOCK))
    return np.concatenate([_log_p(shared[b], first[b], second[b], log_factorial) for b in blocks])


def _log_p(shared: Array, first: Array, second: Array, log_factorial: Array) -> Array:
    log_p, total = np.zeros(len(shared)), len(log_factorial) - 1
    possible = shared > np.maximum(0, first + second - total)
    x, m, n = (each[possible].astype(np.int64) for each in (shared, first, second))
    below = x * total <= m * n
    x, n = np.where(below, m - x + 1, x), np.where(below, total - n, n)
    tail = _log_upper_tail(x, m, n, log_factorial)
    tail[below] = np.log1p(-np.exp(tail[below]))
    log_p[possible] = np.minimum(tail, 0)
    return log_p


def _log_upper_tail(x: Array, m: Array, n: Array, log_factorial: Array) -> Array:
    total = len(log_factorial) - 1
    cells = (x, m - x, n - x, total - m - n + x)
    log_first: Array = (
        sum(log_factorial[margin] for margin in (m, total - m, n, total - n))
        - sum(log_factorial[cell] for cell in cells)
        - log_factorial[total]
    )
    a, b, c, d = (cell.astype(float) for cell in cells)
    sums = np.ones(len(x))
    term: Array = sums.copy()
    going: Array = np.arange(len(x))
    while len(going):
        gained = np.zeros(len(going))
        for _ in range(4):  # several terms a round: picking out the unfinished costs more than one
            a += 1
            d += 1
            term *= b * c / (a * d)
            b -= 1
            c -= 1
            gained += term
        sums[going] += gained
        unfinished = np.flatnonzero(term > PRECISION)
        going, term, a, b, c, d = (each[unfinished] for each in (going, term, a, b, c, d))
    log_tail: Array = log_first + np.log(sums)
    return log_tail


def odds_ratios(shared: Array, first: Array, second: Array, total: int) -> Array:
    """ad / bc, with half an item added to each cell of a table that has an empty one (Haldane)."""
    neither = np.maximum(total - first - second + shared, 0)
    cells = np.array([shared, first - shared, second - shared, neither], float)
    a, b, c, d = cells + 0.5 * (cells == 0).any(axis=0)
    ratios: Array = a * d / (b * c)
    return ratios


def benjamini_hochberg(p_values: Array, tests: int) -> Array:
    """q-values of some of `tests` tests, all the others having p = 1.

    Benjamini and Hochberg (1995), J. R. Stat. Soc. B 57(1), 289-300.
    """
    order = np.argsort(p_values)
    scaled = p_values[order] * tests / np.arange(1, len(order) + 1)
    q_values = np.empty(len(order))
    q_values[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return q_values
