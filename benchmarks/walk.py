"""Time the random walk and its validation against networkx's personalised PageRank.

python benchmarks/walk.py, with MIRWATCH_HOME naming a data folder that has a model. Times are CPU.
"""

import time
from collections.abc import Callable
from functools import partial

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from mirwatch.api.queries.validation import Validation
from mirwatch.runtime import runtime
from mirwatch.snapshot.columns import Names
from mirwatch_query import pairs, walk
from mirwatch_query.answering import answer
from mirwatch_query.context import Context
from mirwatch_query.evaluation import leave_one_out as loo
from mirwatch_query.evaluation.trials import Design
from mirwatch_query.queries.validation import SWEEP


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The best of a few runs."""
    times = []
    for _ in range(runs):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def invented(diseases: int, mirnas: int, edges: int) -> walk.Network:
    """A network whose degrees fall off with rank on both sides."""
    weights = np.outer(*(np.arange(10.0, size + 10) ** -0.7 for size in (diseases, mirnas)))
    waits = np.random.default_rng(0).exponential(1 / weights)
    linked = waits < np.partition(waits, edges, axis=None)[edges]
    names = (Names.of([f"{n:05}" for n in range(size)]) for size in (diseases, mirnas))
    return walk.Network(next(names), next(names), csr_array(linked.astype(float)))


def pagerank_seconds(graph: walk.Network, diseases: list[str]) -> float:
    """The mean time of one walk, the graph being already built."""
    reference = nx.bipartite.from_biadjacency_matrix(graph.edges)
    starts = [
        dict.fromkeys((graph.mirnas_of(each) + len(graph.diseases)).tolist(), 1)
        for each in diseases
    ]
    tolerance = walk.TOLERANCE / len(reference)  # networkx multiplies it by the number of nodes

    def walks() -> None:
        for start in starts:
            nx.pagerank(reference, 1 - walk.RESTART, start, tol=tolerance)

    return seconds(walks) / len(starts)


def report(what: str, ours: float, theirs: float) -> None:
    print(f"{what}: {ours:.4f} s; networkx {theirs:.2f} s ({theirs / ours:,.0f}x)")


def one_walk() -> None:
    graph = invented(4000, 2000, 600_000)
    ours = seconds(lambda: walk.walk(graph, graph.mirnas_of("00100")))
    report("One walk, 600,000 edges", ours, pagerank_seconds(graph, ["00100"]))


def full_size_validation() -> None:
    graph, rng = invented(20, 2000, 15_000), np.random.default_rng(0)
    design = Design.of(graph, graph, lambda key: [key])

    def validate() -> None:
        study = loo.Study(
            graph, [t for d in graph.diseases.all if (t := design.trials(d, 20, rng))]
        )
        for restart in SWEEP:
            study.held_out_scores(restart)
        study.permuted_aucs(walk.RESTART, 300, rng)

    print(f"Sweep and permutations, 15,000 invented links: {seconds(validate, 1):.1f} s")


def real_validation() -> None:
    """networkx needs a walk for each link, restart and permutation; its time is one's multiple."""
    context = Context(runtime(), runtime().archive.current())
    graph = walk.network(context.model, pairs.table(context, "family", "nci20"))
    one = pagerank_seconds(graph, graph.diseases.all[1:]) * graph.edges.nnz
    for runs in (0, 300):
        params = Validation(level="family", permutations=runs)
        ours = seconds(partial(answer, context.runtime, params))
        what = f"Sweep and {runs} permutations, {graph.edges.nnz:,} links"
        report(what, ours, one * (len(SWEEP) + runs))


if __name__ == "__main__":
    one_walk()
    real_validation()
    full_size_validation()
