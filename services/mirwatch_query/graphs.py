"""Graphs of cosines, and their spectral clusters. A graph is a dense symmetric matrix."""

import numpy as np

from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import NO_LENGTH
from mirwatch_query.semantic import unit

RESTARTS = 10
MOST_ROUNDS = 100


def above_percentile(cosines: Array, percentile: float) -> tuple[Array, float]:
    """Which pairs reach this percentile of all pairs' cosines, and its value."""
    pairs = cosines[np.tri(len(cosines), k=-1, dtype=bool)]
    threshold = float(np.percentile(pairs, percentile)) if len(pairs) else 1.0
    return (cosines >= threshold) & ~np.eye(len(cosines), dtype=bool), threshold


def nearest(cosines: Array, count: int) -> Array:
    """Which pairs have one end among the `count` nearest to the other."""
    others = cosines.copy()
    np.fill_diagonal(others, -np.inf)
    rank = max(len(others) - count, 0)
    near = (others >= np.partition(others, rank, axis=1)[:, rank, None]) & (others > -np.inf)
    either: Array = near | near.T
    return either


def largest_component(graph: Array) -> Array:
    """Its nodes, in order."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    _, component = connected_components(csr_array(graph), directed=False)
    return np.flatnonzero(component == np.bincount(component).argmax())


def spectral_clusters(graph: Array, fewest: int, most: int, seed: int) -> Array:
    """Each node's cluster: k-means on the unit rows of the top eigenvectors of D^-1/2 W D^-1/2.

    The number of clusters is that after which the eigenvalues drop furthest.
    Ng, Jordan and Weiss (2002), Advances in Neural Information Processing Systems 14.
    """
    from scipy.linalg import eigh

    size = len(graph)
    if fewest >= size:
        return np.arange(size)
    scale = np.maximum(graph.sum(axis=1, dtype=np.float32), NO_LENGTH) ** -0.5
    top = (max(size - most - 1, 0), size - 1)
    values, vectors = eigh(graph * scale * scale[:, None], subset_by_index=top, check_finite=False)
    count = fewest + int(np.diff(values)[::-1][fewest - 1 :].argmax())
    return k_means(unit(vectors[:, -count:]), count, seed)


def k_means(points: Array, count: int, seed: int) -> Array:
    """The tightest of several runs of Lloyd's algorithm. It may leave a cluster empty."""
    rng = np.random.default_rng(seed)
    runs = [_lloyd(points, _spread(points, count, rng)) for _ in range(RESTARTS)]
    return min(runs, key=lambda run: run[0])[1]


def _spread(points: Array, count: int, rng: np.random.Generator) -> Array:
    """k-means++: a point's chance to be the next centre is its squared distance to the others."""
    centres: list[Array] = []
    distances = np.full(len(points), 4.0)  # no two unit vectors are further apart
    while len(centres) < count and distances.any():
        centres.append(points[rng.choice(len(points), p=distances / distances.sum())])
        distances = np.minimum(distances, np.square(points - centres[-1]).sum(axis=1))
    return np.array(centres)


def _lloyd(points: Array, centres: Array) -> tuple[float, Array]:
    cluster = np.full(len(points), -1)
    for _ in range(MOST_ROUNDS):
        last, cluster = cluster, (np.square(centres).sum(1) - 2 * points @ centres.T).argmin(axis=1)
        if np.array_equal(cluster, last):
            break
        members = np.eye(len(centres), dtype=points.dtype)[cluster].T
        centres = members @ points / np.maximum(members.sum(axis=1, keepdims=True), 1)
    return float(np.square(points - centres[cluster]).sum()), cluster
