import math
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from mirwatch.api.queries.clusters import ClusterRow, Clusters
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Lsi, Model, per_model
from mirwatch_query import given, graphs, semantic, topics, words
from mirwatch_query.context import Context, Found, best_first

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PERCENTILE = 99
CLUSTERS = 25
NEIGHBOURS = 6  # of each miRNA in a user's list
LABEL_WORDS = 10  # the best, from which a cluster with no topic is labelled


@dataclass(frozen=True, eq=False)
class Cut:
    clusters: list[Array]  # of miRNAs' codes
    details: dict[str, Any]


def answer(context: Context, params: Clusters) -> Found[ClusterRow]:
    model, lsi = context.model, context.model.lsi
    names, left_out = given.mirnas(context, params.mirna, lsi.mirnas.codes, "list")
    if not (names if params.mirna else len(lsi.mirnas)):
        return Found([], details={"threshold": None, "edges": [], "left_out": left_out})
    if params.mirna:
        cut = _of_list(lsi, lsi.mirnas.encode(names), params.clusters, params.seed)
    else:
        cut = _of_model(model, params.clusters or CLUSTERS, params.seed)
    members = [[lsi.mirnas.all[code] for code in each.tolist()] for each in cut.clusters]
    labelled = list(zip(cut.clusters, topics.labels(context, members), strict=True))
    shown = enumerate(labelled[: params.limit or None], 1)
    rows = [_row(model, number, *cluster, params) for number, cluster in shown]
    return Found(rows, len(cut.clusters), cut.details | {"left_out": left_out})


@per_model
def _of_model(model: Model, count: int, seed: int) -> Cut:
    """miRLiN's graph: the top 1% of pairs, and of that the largest component."""
    lsi = model.lsi
    joined, threshold = graphs.above_percentile(lsi.cosines, PERCENTILE)
    graph = graphs.sparse(joined)
    mirnas = max(graphs.components(graph), key=len)
    graph = graph[mirnas][:, mirnas]
    cluster = graphs.spectral_clusters(graph, count, count, seed)
    return _cut(lsi, mirnas, graph, cluster, round(threshold, semantic.DIGITS))


def _of_list(lsi: Lsi, mirnas: Array, count: int | None, seed: int) -> Cut:
    """That graph would leave most of a list out, so here each miRNA joins its nearest.

    The first factor is set aside: it measures how much a miRNA is studied, and would gather the
    famous ones in one cluster.
    """
    cosines = semantic.beyond_first_factor(lsi, mirnas)
    graph = graphs.sparse(graphs.nearest(cosines, NEIGHBOURS), cosines)
    fewest, most = (min(math.ceil(math.sqrt(len(mirnas) * x)), CLUSTERS) for x in (1 / 4, 2))
    most = max(fewest, min(most, len(mirnas) // 2))
    cluster = graphs.spectral_clusters(graph, count or fewest, count or most, seed)
    return _cut(lsi, mirnas, graph, cluster, None)


def _cut(
    lsi: Lsi, mirnas: Array, graph: "csr_array", cluster: Array, threshold: float | None
) -> Cut:
    clusters = [mirnas[cluster == each] for each in np.unique(cluster)]
    clusters.sort(key=lambda members: (-len(members), members[0]))
    first, second = graph.sorted_indices().nonzero()
    sources, targets = mirnas[first[first < second]], mirnas[second[first < second]]
    cosines, names = semantic.rounded(lsi.cosines[sources, targets]), lsi.mirnas.all
    edges = [
        {"source": names[source], "target": names[target], "cosine": cosine}
        for source, target, cosine in zip(
            sources.tolist(), targets.tolist(), cosines.tolist(), strict=True
        )
    ]
    return Cut(clusters, {"threshold": threshold, "edges": edges})


def _row(
    model: Model, number: int, members: Array, label: list[str], params: Clusters
) -> ClusterRow:
    lsi, size = model.lsi, len(members)
    cosines = lsi.cosines[np.ix_(members, members)].astype(float)
    closeness = cosines.sum(axis=1) - cosines.diagonal()
    names = [lsi.mirnas.all[code] for code in members[best_first(closeness, 0)].tolist()]
    cohesion = float(closeness.sum()) / (size * (size - 1)) if size > 1 else None
    terms = _terms(model, members, params.method, params.terms) if params.terms else []
    if not label:
        is_at_hand = params.method == "best" and params.terms >= LABEL_WORDS
        best = terms[:LABEL_WORDS] if is_at_hand else _terms(model, members, "best", LABEL_WORDS)
        label = list(islice(words.once(best), topics.LABELS))
    return ClusterRow(
        cluster=number,
        label="; ".join(label) or "No common topic",
        size=size,
        cohesion=cohesion and round(cohesion, semantic.DIGITS),
        mirnas=names,
        terms=terms,
    )


def _terms(model: Model, members: Array, method: str, count: int) -> list[str]:
    if method == "lsi":
        scores = semantic.term_cosines(model, semantic.of_mirnas(model.lsi, members.tolist()))
        codes = np.arange(len(scores))
    else:
        shares = np.bincount(members, minlength=len(model.lsi.mirnas))
        codes, scores = words.standing_out(model, shares, widespread=True)
    return model.lsi.terms.decode(codes[best_first(scores, count)])
