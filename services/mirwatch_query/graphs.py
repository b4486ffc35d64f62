"""Graphs of cosines, and their spectral clusters. A graph is a symmetric matrix."""

from typing import TYPE_CHECKING

import numpy as np

from mirwatch.snapshot.columns import Array, starts_of
from mirwatch.snapshot.model import NO_LENGTH
from mirwatch_query.semantic import unit

if TYPE_CHECKING:
    from scipy.sparse import csr_array

RESTARTS = 10
MOST_ROUNDS = 100
SAME_DIGITS = 5  # eigenvalues that agree so far are equal, in single precision
MANY_NODES = 500  # from here, the Lanczos method is quicker than a dense decomposition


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


def sparse(joined: Array, weights: Array | None = None) -> "csr_array":
    """The graph of the joined pairs, less any whose weight is not above 0."""
    from scipy.sparse import csr_array

    cells = np.flatnonzero(joined)
    values = np.ones(len(cells), np.float32) if weights is None else weights.take(cells)
    rows, columns = np.divmod(cells[values > 0], len(joined))
    parts = values[values > 0], columns, starts_of(rows, len(joined))
    return csr_array(parts, shape=joined.shape)


def components(graph: "csr_array") -> list[Array]:
    """Each one's nodes, in order."""
    from scipy.sparse.csgraph import connected_components

    count, component = connected_components(graph, directed=False)
    return np.split(np.argsort(component, kind="stable"), starts_of(component, count)[1:-1])


def spectral_clusters(graph: "csr_array", fewest: int, most: int, seed: int) -> Array:
    """Each node's cluster: k-means on the unit rows of the top eigenvectors of D^-1/2 W D^-1/2.

    The number of clusters is that after which the eigenvalues drop furthest.
    Ng, Jordan and Weiss (2002), Advances in Neural Information Processing Systems 14.
    """
    if fewest >= (size := graph.shape[0]):
        return np.arange(size)
    scale = np.maximum(graph.sum(axis=1), NO_LENGTH) ** -0.5
    values, vectors = _top_eigenpairs((graph * scale * scale[:, None]).tocsr(), most + 1)
    count = fewest + int(np.diff(values)[::-1][fewest - 1 :].argmax())
    return k_means(unit(vectors[:, -count:]), count, seed)


def _top_eigenpairs(graph: "csr_array", count: int) -> tuple[Array, Array]:
    """The smallest first. Components are taken apart, since all have the eigenvalue 1."""
    found = []
    for nodes in components(graph):
        part = graph[nodes][:, nodes]
        values, vectors = _by_lanczos(part, count) or _by_lapack(part, count)
        found += [(value, nodes, vector) for value, vector in zip(values, vectors.T, strict=True)]
    best = sorted(found, key=lambda each: (round(each[0], SAME_DIGITS), len(each[1])))[-count:]
    whole = np.zeros((graph.shape[0], len(best)), np.float32, order="F")
    for at, (_, nodes, vector) in enumerate(best):
        whole[nodes, at] = vector
    return np.array([value for value, _, _ in best]), whole


def _by_lanczos(graph: "csr_array", count: int) -> tuple[Array, Array] | None:
    """None if it is not worth it, or if it missed a repeated eigenvalue, as twins can make it."""
    from scipy.sparse.linalg import ArpackError, aslinearoperator, eigsh

    if (size := graph.shape[0]) < max(MANY_NODES, 10 * count):
        return None
    first, second = np.random.default_rng(0).random((2, size))
    try:
        values, vectors = eigsh(graph, count, which="LA", v0=first)
        found = aslinearoperator(vectors * (values + 1)) @ aslinearoperator(vectors.T)
        rest = aslinearoperator(graph) - found
        (next_value,), _ = eigsh(rest, 1, which="LA", v0=second, tol=1e-3)
    except ArpackError:
        return None
    return (values, vectors) if next_value <= values[0] + 10**-SAME_DIGITS else None


def _by_lapack(graph: "csr_array", count: int) -> tuple[Array, Array]:
    from scipy.linalg import eigh

    top = (max(graph.shape[0] - count, 0), graph.shape[0] - 1)
    values, vectors = eigh(graph.toarray(), subset_by_index=top, check_finite=False)
    return values, vectors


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
    """The clusters' sums change only by the points that move, which are soon few."""
    nowhere = len(centres)
    memberships, sums = np.eye(nowhere + 1, nowhere), np.zeros(centres.shape)
    cluster = np.full(len(points), nowhere)
    for _ in range(MOST_ROUNDS):
        nearness = points @ centres.T
        nearness -= np.square(centres).sum(axis=1) / 2
        last, cluster = cluster, nearness.argmax(axis=1)
        if not len(moved := np.flatnonzero(cluster != last)):
            break
        sums += (memberships[cluster[moved]] - memberships[last[moved]]).T @ points[moved]
        sizes = np.bincount(cluster, minlength=nowhere)
        centres = (sums / np.maximum(sizes, 1)[:, None]).astype(points.dtype)
    return float(np.square(points - centres[cluster]).sum()), cluster
