"""The random walk's validation, beside networkx's personalised PageRank."""

from collections.abc import Iterator
from functools import partial

import networkx as nx
import numpy as np

from benchmarks.bench import Bench
from benchmarks.measuring import Figure, agree, median, speedup
from benchmarks.processes import run_import
from mirwatch.api.queries.validation import Validation
from mirwatch.snapshot.columns import Array
from mirwatch_query import pairs, walk
from mirwatch_query.answering import answer
from mirwatch_query.context import Context
from mirwatch_query.queries.validation import SWEEP

PERMUTATIONS = 300


def validation(bench: Bench) -> Iterator[Figure]:
    """On real papers: redrawn names would link nearly every miRNA to every cancer.

    networkx needs a walk for each link, at each restart and in each permutation.
    """
    home = bench.scratch()
    run_import(home, [bench.data / "corpus" / "mirna-to-2013.xml.gz"])
    runtime = bench.runtime_at(home)
    params = Validation(level="family", permutations=PERMUTATIONS)
    ours, found = median(partial(answer, runtime, params))
    context = Context(runtime, runtime.archive.current())
    graph = walk.network(context.model, pairs.table(context, "family", "nci20"))
    links = found["details"]["links"]
    theirs = _pagerank_seconds(graph) * links * (len(SWEEP) + PERMUTATIONS)
    note = f"{links:,} real links; networkx walks once from each cancer, and is scaled."
    yield speedup(f"Leave-one-out and {PERMUTATIONS} permutations", ours, theirs, 100, note)


def _pagerank_seconds(graph: walk.Network) -> float:
    """The mean time of one walk, the graph being already built."""
    reference = nx.bipartite.from_biadjacency_matrix(graph.edges)
    tolerance = walk.TOLERANCE / len(reference)  # networkx multiplies it by the number of nodes
    nodes = np.arange(len(graph.mirnas)) + len(graph.diseases)

    def pagerank(seeds: Array) -> list[float]:
        start = dict.fromkeys(nodes[seeds].tolist(), 1)
        ranks = nx.pagerank(reference, 1 - walk.RESTART, start, tol=tolerance)
        return [ranks[node] for node in nodes.tolist()]

    starts = [seeds for each in graph.diseases.all if len(seeds := graph.mirnas_of(each))]
    seconds, ranks = median(lambda: list(map(pagerank, starts)))
    agree(np.allclose(ranks, [walk.walk(graph, seeds) for seeds in starts], atol=1e-5), "the walks")
    return seconds / len(starts)
