from mirwatch.api.queries.terms import TermRow, Terms
from mirwatch_query import semantic
from mirwatch_query.context import Context, Found, best_first


def answer(context: Context, params: Terms) -> Found[TermRow]:
    lsi = context.model.lsi
    if not (given := semantic.known_mirnas(context, params.mirna)):
        return Found([])
    scores = semantic.term_cosines(context.model, semantic.of_mirnas(lsi, given))
    best = best_first(scores, params.limit)
    rows = zip(best.tolist(), scores[best].tolist(), strict=True)
    return Found([{"term": lsi.terms[code], "score": score} for code, score in rows], len(scores))
