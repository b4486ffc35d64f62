import numpy as np

from mirwatch.api.queries.search import Search, SearchRow
from mirwatch.text import terms
from mirwatch_query import matching, pairs, semantic
from mirwatch_query.context import Context, Found, best_first


def answer(context: Context, params: Search) -> Found[SearchRow]:
    model = context.model
    words = terms(context.vocabularies.diseases.names.get(params.q.strip().upper(), params.q))
    if not words:
        context.note("The query has only words too common to search for.")
    if not (known := semantic.known_terms(context, words)):
        return Found([])
    names, words = model.lsi.mirnas.all, [model.lsi.terms[code] for code in known]
    papers = matching.papers_with_words(model, words)[0]
    shared = np.array(matching.papers_per_mirna(model, papers, names))
    table = pairs.table(context)
    own = table.mirna_papers[table.tally.columns.names.encode(names)]
    scores = shared + own / (own.max() + 1)
    if params.method == "lsi":
        scores = semantic.mirna_cosines(model.lsi, semantic.of_terms(model.lsi, known))
    specificity = np.log2((shared + 1) / (own * shared.sum() / own.sum() + 1))
    best = best_first(scores if params.order == "score" else specificity, params.limit)
    rows = [
        SearchRow(
            mirna=names[code],
            score=float(scores[code]),
            papers=int(shared[code]),
            mirna_papers=int(own[code]),
            specificity=float(specificity[code]),
            basis="reported" if shared[code] else "inferred",
            via=[],
            reason=f"Reported in {shared[code]} of its {own[code]} papers.",
        )
        for code in best.tolist()
    ]
    return Found(rows, len(scores), {"evidence": {"term": words, "retracted": False}})
