import numpy as np

from mirwatch.api.queries.similar import Similar, SimilarRow
from mirwatch_query import semantic
from mirwatch_query.context import Context, Found, best_first


def answer(context: Context, params: Similar) -> Found[SimilarRow]:
    lsi = context.model.lsi
    if not (given := semantic.known_mirnas(context, params.mirna)):
        return Found([])
    scores = semantic.mirna_cosines(lsi, semantic.of_mirnas(lsi, given))
    others = np.delete(np.arange(len(scores)), given)
    best = others[best_first(scores[others], params.limit)]
    rows = zip(best.tolist(), scores[best].tolist(), strict=True)
    return Found([{"mirna": lsi.mirnas.all[code], "score": s} for code, s in rows], len(others))
