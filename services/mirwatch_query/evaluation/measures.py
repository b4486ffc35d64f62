"""How good a ranking is. Higher scores rank first, and `positive` marks the right answers."""

import numpy as np

from mirwatch.snapshot.columns import Array


def _by_score(scores: Array, positive: Array) -> tuple[Array, Array]:
    """How many positives and negatives have each distinct score, from the highest down."""
    _, group, sizes = np.unique(-scores, return_inverse=True, return_counts=True)
    hits = np.bincount(group, positive, len(sizes))
    return hits, sizes - hits


def auc(scores: Array, positive: Array) -> float:
    """The chance that a positive outranks a negative, a tie counting half. It needs both kinds."""
    hits, misses = _by_score(scores, positive)
    return float(misses @ (np.cumsum(hits) - hits / 2) / (hits.sum() * misses.sum()))


def average_precision(scores: Array, positive: Array) -> float:
    """The mean precision at the positives. Ties are retrieved together, so order cannot help."""
    hits, misses = _by_score(scores, positive)
    return float(hits @ (np.cumsum(hits) / np.cumsum(hits + misses)) / hits.sum())
