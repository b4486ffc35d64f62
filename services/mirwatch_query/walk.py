"""Random walk with restart on the miRNA-disease network (Li et al. 2014, section 2.4)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from mirwatch.snapshot.columns import Array, Names
from mirwatch.snapshot.model import Associations, Model, per_model

RESTART = 0.9
TOLERANCE = 1e-6


@dataclass(frozen=True, eq=False)
class Network:
    """An edge joins a miRNA and a disease that share a counted paper, however many they share.

    The codes are those of the table of pairs, so its margins are here too, with no edges.
    """

    diseases: Names
    mirnas: Names
    edges: csr_array  # diseases x miRNAs, of ones

    @classmethod
    def of(cls, pairs: Associations) -> "Network":
        tally = pairs.tally
        linked = pairs.is_pair(np.arange(len(tally.counts)))
        starts = np.concatenate([[0], np.cumsum(linked)])[tally.starts].astype(np.int32)
        parts = (np.ones(starts[-1]), tally.columns.codes[linked], starts)
        shape = (len(tally.rows), len(tally.columns.names))
        return cls(tally.rows, tally.columns.names, csr_array(parts, shape=shape))

    @cached_property
    def disease_degrees(self) -> Array:
        degrees: Array = np.diff(self.edges.indptr)
        return degrees

    @cached_property
    def mirna_degrees(self) -> Array:
        return np.bincount(self.edges.indices, minlength=len(self.mirnas))

    def mirnas_of(self, disease: str) -> Array:
        """The codes of a disease's miRNAs, in order."""
        code = self.diseases.find(disease)
        span = slice(0, 0) if code is None else slice(*self.edges.indptr[code : code + 2])
        codes: Array = self.edges.indices[span]
        return codes


@per_model
def network(_: Model, pairs: Associations) -> Network:
    """The network of one of a model's tables, built once."""
    return Network.of(pairs)


def walk(graph: Network, seeds: Array, restart: float = RESTART) -> Array:
    """Each miRNA's lasting probability under p <- (1 - restart) M p + restart p0.

    M is the column-normalised adjacency, and p0 is equal on the seeds, which are miRNAs' codes.
    A round goes to the diseases and back, and the last moves p by less than TOLERANCE in L1.
    """
    start = np.zeros(len(graph.mirnas))
    start[seeds] = restart / max(len(seeds), 1)
    from_mirna = (1 - restart) / np.maximum(graph.mirna_degrees, 1)
    from_disease = (1 - restart) / np.maximum(graph.disease_degrees, 1)
    back = graph.edges.T
    p, moved = start, np.inf
    while moved >= TOLERANCE:
        last, p = p, start + back @ (from_disease * (graph.edges @ (from_mirna * p)))
        moved = np.abs(p - last).sum()
    return p
