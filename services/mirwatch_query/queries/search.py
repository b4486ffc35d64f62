from mirwatch.api.queries.search import Search, SearchRow
from mirwatch.text import terms
from mirwatch_query import matching, semantic
from mirwatch_query.context import Context, Found, best_first


def answer(context: Context, params: Search) -> Found[SearchRow]:
    model = context.model
    words = terms(context.vocabularies.diseases.names.get(params.q.strip().upper(), params.q))
    if not words:
        context.note("The query has only words too common to search for.")
    if not (known := semantic.known_terms(context, words)):
        return Found([])
    scores = semantic.mirna_cosines(model.lsi, semantic.of_terms(model.lsi, known))
    best = best_first(scores, params.limit)
    names = [model.lsi.mirnas.all[code] for code in best.tolist()]
    papers, _ = matching.papers_with_words(model, [model.lsi.terms[code] for code in known])
    rows = zip(
        names, scores[best].tolist(), matching.papers_per_mirna(model, papers, names), strict=True
    )
    return Found([SearchRow(mirna=m, score=s, papers=n) for m, s, n in rows], len(scores))
