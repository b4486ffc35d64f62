"""What each trial of the walk's validation holds out, and what it is set against."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from mirwatch.counting import Grouping
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import PAPERS, Associations
from mirwatch_query import pairs
from mirwatch_query.evaluation.leave_one_out import Trials, draw_negatives
from mirwatch_query.walk import Network


@dataclass(frozen=True, eq=False)
class Design:
    graph: Network
    full: Network  # of every descriptor, with the same miRNAs
    counts_for: csr_array  # the full network's descriptors x the graph's diseases

    @classmethod
    def of(cls, graph: Network, full: Network, groups: Grouping) -> "Design":
        codes = graph.diseases.codes
        cells = [
            (row, codes[key])
            for row, mesh_id in enumerate(full.diseases.all)
            for key in groups(mesh_id)
            if key in codes
        ]
        rows, columns = np.array(cells, int).reshape(-1, 2).T
        shape = (len(full.diseases), len(graph.diseases))
        return cls(graph, full, csr_array((np.ones(len(rows)), (rows, columns)), shape))

    def trials(self, disease: str, negatives: int, rng: np.random.Generator) -> Trials | None:
        """None if the disease has no second miRNA to start from, or too few unlinked ones."""
        mirnas = self.graph.mirnas_of(disease)
        pool = np.setdiff1d(np.flatnonzero(self.graph.mirna_degrees), mirnas)
        if len(mirnas) < 2 or len(pool) < negatives:
            return None
        drawn = draw_negatives(pool, len(mirnas), negatives, rng)
        return Trials(mirnas, drawn, self._held_out(disease, mirnas))

    def _held_out(self, disease: str, mirnas: Array) -> csr_array:
        """A paper on glioblastoma also makes edges to glioma, brain cancer and so on up. So with
        an edge go those of the disease's kinds, and those of all that these are kinds of.
        """
        kinds = self.counts_for[:, [self.graph.diseases.codes[disease]]].nonzero()[0]
        return csr_array(self.full.edges[kinds][:, mirnas].T @ self.counts_for[kinds])


def popularity(table: Associations, disease: str, trials: Trials) -> Array:
    """Like `held_out_scores`, by number of papers. The papers behind the edge are held out."""
    shared = table.tally.counts[pairs.cells(table, disease), PAPERS]
    held_out = table.mirna_papers[trials.mirnas] - shared
    return np.column_stack([held_out, table.mirna_papers[trials.negatives]])
