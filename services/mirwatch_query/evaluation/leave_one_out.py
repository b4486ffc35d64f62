"""The walk's leave-one-out validation, without walking (Li et al. 2014, section 2.5).

With A the adjacency, D the degrees and c = 1 - restart, the walk's lasting probabilities are
proportional to D K p0, where K = (D - cA)^-1. One SVD gives K for every restart. Taking a miRNA's
edges away changes D - cA only among that miRNA and those diseases, so Woodbury's identity gives
the walk on the smaller graph from a system of as many equations.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from mirwatch.snapshot.columns import Array
from mirwatch_query.walk import Network

TIE = 1e-13  # scores this close differ by rounding alone


@dataclass(frozen=True, eq=False)
class Trials:
    """One disease's trials: each of its miRNAs in turn is held out and set against negatives."""

    mirnas: Array
    negatives: Array  # trials x negatives
    held_out: csr_array  # trials x diseases: the miRNA's edges that leave the graph


def draw_negatives(pool: Array, trials: int, size: int, rng: np.random.Generator) -> Array:
    """For each trial, `size` of the pool without replacement: a window on a shuffled ring."""
    windows = rng.integers(len(pool), size=(trials, 1)) + np.arange(size)
    drawn: Array = rng.permutation(pool).take(windows, mode="wrap")
    return drawn


class Study:
    """Trials on a graph. K's nodes are all the miRNAs, then the diseases that lose an edge."""

    def __init__(self, graph: Network, trials: Sequence[Trials]) -> None:
        self.graph, self.trials = graph, trials
        diseases = np.unique(np.concatenate([each.held_out.indices for each in trials]))
        of_mirnas = np.maximum(graph.mirna_degrees, 1)
        of_diseases = np.maximum(graph.disease_degrees, 1)
        normalised = graph.edges.toarray() / np.sqrt(np.outer(of_diseases, of_mirnas))
        left, self._singular, right = np.linalg.svd(normalised, full_matrices=False)
        self._mirnas = right.T / np.sqrt(of_mirnas)[:, None]
        self._diseases = (left / np.sqrt(of_diseases)[:, None])[diseases]
        self._degrees = np.concatenate([of_mirnas, of_diseases[diseases]])
        self._node_of_disease = np.full(len(of_diseases), -1)
        self._node_of_disease[diseases] = len(of_mirnas) + np.arange(len(diseases))

    def _kernel(self, restart: float) -> Array:
        """K as a sum of powers of cA: the even ones stay on a side, and the odd ones cross."""
        step = (1 - restart) * self._singular
        odd = step / (1 - step**2)
        mirnas, diseases = self._mirnas, self._diseases
        across = (diseases * odd) @ mirnas.T
        among = [(side * (step * odd)) @ side.T for side in (mirnas, diseases)]
        kernel = np.block([[among[0], across.T], [across, among[1]]])
        kernel[np.diag_indices_from(kernel)] += 1 / self._degrees
        return kernel

    def held_out_scores(self, restart: float) -> Array:
        """Trials x (the held-out miRNA, then its negatives): the walk from the other miRNAs."""
        kernel = self._kernel(restart)
        return np.concatenate([self._scores(kernel, restart, each) for each in self.trials])

    def _scores(self, kernel: Array, restart: float, trials: Trials) -> Array:
        scores = np.empty((len(trials.mirnas), 1 + trials.negatives.shape[1]))
        from_all = kernel[trials.mirnas].sum(axis=0)
        for rows, diseases in _by_size(trials.held_out):
            mirna = trials.mirnas[rows, None]
            touched = np.hstack([mirna, self._node_of_disease[diseases]])
            asked = np.hstack([mirna, trials.negatives[rows]])
            change = _change(self._degrees[touched], 1 - restart)
            system = change @ _blocks(kernel, touched, touched) + np.eye(touched.shape[1])
            before = from_all[touched] - kernel[mirna, touched]
            shift = np.linalg.solve(system, change @ before[:, :, None])
            after = from_all[asked] - kernel[mirna, asked]
            after -= (_blocks(kernel, asked, touched) @ shift)[:, :, 0]
            degrees = self._degrees[asked]
            degrees[:, 0] -= diseases.shape[1]
            scores[rows] = degrees * after
        return scores * (restart / (len(trials.mirnas) - 1))

    def permuted_aucs(self, restart: float, runs: int, rng: np.random.Generator) -> Array:
        """A run gives each disease as many miRNAs, drawn at random. They have no edge to lose."""
        nodes = np.flatnonzero(self.graph.mirna_degrees)
        walks = self._kernel(restart)[np.ix_(nodes, nodes)] * self._degrees[nodes]
        aucs = [_permuted(walks, each, runs, rng) for each in self.trials]
        mean: Array = np.average(aucs, axis=0, weights=[len(each.mirnas) for each in self.trials])
        return mean


def _permuted(walks: Array, trials: Trials, runs: int, rng: np.random.Generator) -> Array:
    """One disease's AUC in each run. Row i of `walks` scores the miRNAs for the one seed i."""
    count, size = trials.negatives.shape
    orders = rng.permuted(np.tile(np.arange(len(walks)), (runs, 1)), axis=1)
    chosen = np.zeros(orders.shape)
    np.put_along_axis(chosen, orders[:, :count], 1, axis=1)
    aucs = np.empty(runs)
    for run, (order, from_all) in enumerate(zip(orders, chosen @ walks, strict=True)):
        seeds = order[:count, None]
        asked = np.hstack([seeds, draw_negatives(order[count:], count, size, rng)])
        aucs[run] = auc(from_all[asked] - walks[seeds, asked])
    return aucs


def _blocks(kernel: Array, rows: Array, columns: Array) -> Array:
    blocks: Array = kernel[rows[:, :, None], columns[:, None]]
    return blocks


def _by_size(held_out: csr_array) -> Iterator[tuple[Array, Array]]:
    """The trials that hold out equally many edges, with those edges' diseases."""
    sizes = np.diff(held_out.indptr)
    for size in np.unique(sizes):
        rows = np.flatnonzero(sizes == size)
        yield rows, held_out.indices[held_out.indptr[rows, None] + np.arange(size)]


def _change(degrees: Array, step: float) -> Array:
    """What D - cA gains when the first of each row's nodes loses its edges to the others.

    A node that is left with no edge keeps a degree of 1, so that the matrix stays regular.
    """
    trials, size = degrees.shape
    lost = np.ones(size)
    lost[0] = size - 1
    change = np.zeros((trials, size, size))
    change[:, 0, 1:] = change[:, 1:, 0] = step
    change[:, range(size), range(size)] = np.maximum(degrees - lost, 1) - degrees
    return change


def _standing(scores: Array) -> tuple[Array, Array]:
    """How many negatives beat each held-out miRNA, and how many tie with it."""
    lead = scores[:, 1:] - scores[:, :1]
    ahead = np.count_nonzero(lead > TIE, axis=1)
    return ahead, np.count_nonzero(lead >= -TIE, axis=1) - ahead


def auc(scores: Array) -> float:
    ahead, tied = _standing(scores)
    return float(1 - np.mean(ahead + tied / 2) / (scores.shape[1] - 1))


def roc(scores: Array) -> tuple[Array, Array]:
    """False and true positive rates when the top 0, 1, 2... of each trial are called.

    A held-out miRNA that ties is spread evenly over the ranks that it shares.
    """
    ahead, tied = _standing(scores)
    called = np.arange(scores.shape[1] + 1)
    found = np.clip((called[:, None] - ahead) / (tied + 1), 0, 1).mean(axis=1)
    return (called - found) / (scores.shape[1] - 1), found
