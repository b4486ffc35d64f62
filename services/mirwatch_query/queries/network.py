from functools import partial

import numpy as np

from mirwatch.api.queries.network import EdgeRow, Network, Node
from mirwatch.snapshot.columns import Array
from mirwatch_query import graphs, nodes, semantic
from mirwatch_query.context import Context, Found, best_first
from mirwatch_query.nodes import Point

LATEST = 10


def answer(context: Context, params: Network) -> Found[EdgeRow]:
    if not (points := nodes.chosen(context, params.mirna, params.term)):
        return Found([], details={"nodes": [], "papers": 0, "pmids": []})
    vectors = np.array([point.vector for point in points])
    cosines = vectors @ vectors.T
    joined = cosines > params.threshold
    if params.neighbours:
        joined &= graphs.nearest(cosines, params.neighbours)
    sources, targets = np.nonzero(np.triu(joined, 1))
    scores = semantic.rounded(cosines[sources, targets])
    best = best_first(scores, params.limit)
    if not len(best) and len(points) > 1:
        context.note(f"No pair has a cosine above {params.threshold}. Try a lower `threshold`.")
    edges = zip(sources[best].tolist(), targets[best].tolist(), scores[best].tolist(), strict=True)
    row = partial(_row, context.model.corpus.papers.pmid)
    rows = [row(points[source], points[target], cosine) for source, target, cosine in edges]
    shared = nodes.shared_papers(points)
    details = {
        "nodes": [Node(name=x.name, kind=x.kind, papers=len(x.subject.papers)) for x in points],
        "papers": len(shared),
        "pmids": _latest(context.model.corpus.papers.pmid, shared),
    }
    return Found(rows, len(scores), details)


def _row(pmids: Array, source: Point, target: Point, cosine: float) -> EdgeRow:
    shared = nodes.shared_papers([source, target])
    return EdgeRow(
        source=source.name,
        target=target.name,
        source_kind=source.kind,
        target_kind=target.kind,
        cosine=cosine,
        papers=len(shared),
        pmids=_latest(pmids, shared),
    )


def _latest(pmids: Array, papers: Array) -> list[int]:
    latest: list[int] = pmids[papers[: -LATEST - 1 : -1]].tolist()
    return latest
