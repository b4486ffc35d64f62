import numpy as np

from mirwatch.api.queries.cancers import CancerRow, Cancers
from mirwatch.names.disease_panels import NCI20
from mirwatch.snapshot.columns import Array
from mirwatch_query import lookup, pairs, walk
from mirwatch_query.context import Context, Found, best_first


def answer(context: Context, params: Cancers) -> Found[CancerRow]:
    links = lookup.link_filter("member", params.source)
    table = pairs.table(context, params.level, "nci20", links)
    graph = walk.network(context.model, table)

    def row(cancer: str) -> CancerRow:
        code, seeds = graph.diseases.find(cancer), graph.mirnas_of(cancer)

        def best(scores: Array) -> list[str]:
            others = np.setdiff1d(np.flatnonzero(scores), np.append(seeds, 0))  # 0 is the margin
            top = others[best_first(scores[others], 0)[: params.top]]
            return [graph.mirnas[each] for each in top]

        return {
            "disease": cancer,
            "mesh_id": NCI20[cancer][0],
            "papers": 0 if code is None else int(table.disease_papers[code]),
            "mirnas": len(seeds),
            "candidates": best(walk.walk(graph, seeds)),
            "most_studied": best(table.mirna_papers),
        }

    return Found(sorted(map(row, NCI20), key=lambda each: -each["papers"]))
