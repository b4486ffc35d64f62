"""Where the nodes of a network, and labels, go."""

from functools import cache, lru_cache

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import shortest_path

from mirwatch.snapshot.columns import Array

ROUNDS = 120
STEP = 7  # pixels between the places that a box tries


@lru_cache(maxsize=32)
def arranged(size: int, edges: tuple[tuple[int, int], ...]) -> Array:
    """Points in the unit square, about as far apart as their nodes are in the graph.

    Stress majorization from a start by classical scaling: Gansner, Koren and North (2004),
    Graph Drawing, 239-250.
    """
    if size < 3:
        return np.array([[0.5, 0.5]] if size == 1 else [[0.15, 0.5], [0.85, 0.5]])
    hops = _hops(size, edges)
    weights = (1 - np.eye(size)) / np.maximum(hops, 1) ** 2
    inverse = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / size)
    points, pulls = _classical(hops), weights * hops
    for _ in range(ROUNDS):
        ratios = pulls / np.maximum(np.abs(points[:, None] - points), 1e-9)
        points = inverse @ (ratios.sum(axis=1) * points - ratios @ points)
    plane = np.column_stack([points.real, points.imag])
    plane -= plane.min(axis=0)
    scaled: Array = plane / np.maximum(plane.max(axis=0), 1e-9)
    return scaled


def _hops(size: int, edges: tuple[tuple[int, int], ...]) -> Array:
    """Unconnected parts are kept just beyond the usual distance, so that they waste no room."""
    graph = coo_array((np.ones(len(edges)), np.reshape(edges, (-1, 2)).T.astype(int)), (size, size))
    hops = shortest_path(graph.tocsr(), directed=False, unweighted=True)
    reached = np.isfinite(hops)
    capped: Array = np.where(reached, hops, np.percentile(hops[reached], 75) + 1)
    return capped


def _classical(hops: Array) -> Array:
    """As complex numbers, with a little noise to part the nodes that have the same neighbours."""
    squares = hops**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    plane = vectors[:, -2:] * np.sqrt(np.abs(values[-2:]))
    plane += np.random.default_rng(0).normal(0, 0.05, plane.shape)
    points: Array = plane[:, 1] + 1j * plane[:, 0]
    return points


class Room:
    """A strip of a set width, in which boxes are put so that none overlaps another."""

    def __init__(self, width: float, height: float = np.inf) -> None:
        self._corner = np.array([width, height])
        self._centres, self._sizes = np.empty((0, 2)), np.empty((0, 2))

    def take(self, centre: Array, size: Array) -> None:
        self._centres = np.vstack([self._centres, centre])
        self._sizes = np.vstack([self._sizes, size])

    def take_first(self, centres: Array, size: Array) -> Array | None:
        """Put a box at the first of these centres that is free, if any is."""
        inside = ((centres >= size / 2) & (centres <= self._corner - size / 2)).all(axis=1)
        gaps = np.abs(centres[:, None] - self._centres) - (self._sizes + size) / 2
        free = centres[inside & ((gaps[..., 0] >= 0) | (gaps[..., 1] >= 0)).all(axis=1)]
        if not len(free):
            return None
        first: Array = free[0]
        self.take(first, size)
        return first

    def take_near(self, centre: Array, size: Array) -> Array:
        """The strip must be endless, and as wide as the box: then there is room below the rest."""
        for offsets in _rings():
            if (found := self.take_first(centre + offsets, size)) is not None:
                return found
        below = np.array([self._corner[0] / 2, self.height + size[1] / 2])
        self.take(below, size)
        return below

    @property
    def height(self) -> float:
        return float((self._centres + self._sizes / 2)[:, 1].max(initial=0))


@cache
def _rings() -> list[Array]:
    """Offsets, nearest first, in batches that grow."""
    grid = np.mgrid[-30:31, -30:31].reshape(2, -1).T * STEP
    return np.split(grid[np.argsort(np.hypot(*grid.T), kind="stable")], [1, 50, 200, 600, 1500])
