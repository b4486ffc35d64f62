import math
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mirwatch.api.queries.associations import AssociationRow
from mirwatch.api.queries.bipartite import SHARE, Bipartite
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Associations
from mirwatch_query import lookup, pairs
from mirwatch_query.context import Context, Found, best_first


def answer(context: Context, params: Bipartite) -> Found[AssociationRow]:
    panel = params.panel or ("all" if params.disease else "nci20")
    keys = sorted({lookup.disease(context, text, panel).key for text in params.disease})
    links = lookup.link_filter(params.strength, params.source)
    table = pairs.table(context, params.level, panel, links)
    cells = np.concatenate([pairs.cells(table, key) for key in keys] or [pairs.cells(table)])
    edges = _significant(table, cells, params)
    if not len(edges):
        context.note(f"None of the {len(cells)} pairs among the papers loaded is kept.")
    shown = edges[best_first(-table.log_p[edges], params.limit)]
    details = {"pairs": len(cells), **_shape(table, edges)}
    return Found(pairs.rows(context, table, shown, panel), len(edges), details)


def _significant(table: Associations, cells: Array, params: Bipartite) -> Array:
    """Pairs that tie with the last of a share are kept too: their names must not decide."""
    if params.max_q:
        kept: Array = table.q[cells] <= params.max_q
    else:
        log_p = table.log_p[cells]
        wanted = math.ceil(round((params.share or SHARE) * len(cells), 9))
        kept = log_p <= np.sort(log_p)[:wanted].max(initial=-np.inf)
    return np.compress(kept, cells)


def _shape(table: Associations, edges: Array) -> dict[str, Any]:
    mirnas, left = np.unique(table.tally.columns.codes[edges], return_inverse=True)
    diseases, right = np.unique(table.tally.row_codes(edges), return_inverse=True)
    size = len(mirnas) + len(diseases)
    graph = coo_array((np.ones(len(edges)), (left, right + len(mirnas))), shape=(size, size))
    components = connected_components(graph, directed=False, return_labels=False)
    return {"mirnas": len(mirnas), "diseases": len(diseases), "components": int(components)}
