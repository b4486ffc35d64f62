"""An exact test of over-representation that compares each miRNA with equally studied ones."""

from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from mirwatch.snapshot.columns import Array, run_starts, spans
from mirwatch_query.topics import Topics

if TYPE_CHECKING:
    from scipy.sparse import csr_array

LEAST_ODDS_RATIO = 2
LITTLE_STUDIED = 20  # papers; a miRNA with more needs two on a topic
FEWEST_PAPERS = 3  # on a topic
SMALLEST_STRATUM = 20  # miRNAs
NARROWEST_STRATUM = 1.5  # its highest number of papers over the next stratum's


def ties(topics: Topics) -> "csr_array":
    """Topics x miRNAs: the shared papers, where the topic takes an unusual share of the miRNA's.

    Any paper would not do: miR-21 has some on nearly everything.
    """
    tied = topics.shared.copy()
    both, total = tied.data.astype(float), int(topics.mirna_papers[:1].sum())
    topic_only = np.repeat(topics.topic_papers, np.diff(tied.indptr)) - both
    mirna_only = topics.mirna_papers[tied.indices] - both
    neither = total - both - topic_only - mirna_only
    unusual = both * neither >= LEAST_ODDS_RATIO * topic_only * mirna_only
    repeated = (both > 1) | (both + mirna_only <= LITTLE_STUDIED)
    tied.data *= unusual & repeated & (both + topic_only >= FEWEST_PAPERS)
    tied.eliminate_zeros()
    return tied


def strata(papers: Array) -> Array:
    """Each miRNA's stratum, from 0 for the most studied. Equal numbers of papers share one."""
    ordered = np.sort(papers)[::-1]
    firsts = [0]
    for start in run_starts(ordered).tolist():
        large = min(start - firsts[-1], len(ordered) - start) >= SMALLEST_STRATUM
        if large and ordered[firsts[-1]] >= NARROWEST_STRATUM * ordered[start]:
            firsts.append(start)
    return np.searchsorted(-ordered[firsts], -papers, side="right") - 1


def p_values(overlap: Array, tied: Array, drawn: Array, sizes: Array) -> Array:
    """P(X >= overlap), where X sums a hypergeometric draw from each stratum.

    `tied` is topics x strata; stratum s has `sizes[s]` miRNAs, and the list `drawn[s]` of them.
    This is the exact form of the Cochran-Mantel-Haenszel test.
    """
    laws = [_laws(tied[:, s], int(drawn[s]), int(sizes[s])) for s in np.flatnonzero(drawn)]
    tails = [
        reduce(np.convolve, [law[n] for law, n in zip(laws, row, strict=True) if n])[least:].sum()
        for least, row in zip(overlap.tolist(), tied[:, drawn > 0].tolist(), strict=True)
    ]
    p: Array = np.clip(tails, np.finfo(float).tiny, 1)
    return p


def _laws(tied: Array, drawn: int, size: int) -> dict[int, Array]:
    """For each number of tied miRNAs in a stratum, the chances of drawing 0, 1, ... of them."""
    from scipy.special import gammaln

    def log_choose(n: Array | int, k: Array | int) -> Array:
        logs: Array = gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
        return logs

    numbers = np.unique(tied)
    lengths = np.minimum(numbers, drawn) + 1
    n, x = np.repeat(numbers, lengths), spans(np.zeros_like(lengths), lengths)
    chances = np.exp(log_choose(n, x) + log_choose(size - n, drawn - x) - log_choose(size, drawn))
    bounds = pairwise([0, *np.cumsum(lengths).tolist()])
    return {n: chances[a:b] for n, (a, b) in zip(numbers.tolist(), bounds, strict=True)}
