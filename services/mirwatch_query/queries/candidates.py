import numpy as np

from mirwatch.api.queries.candidates import CandidateRow, Candidates
from mirwatch_query import lookup, pairs
from mirwatch_query.context import Context, Found, best_first


def answer(context: Context, params: Candidates) -> Found[CandidateRow]:
    disease = lookup.disease(context, params.disease, params.panel)
    table = pairs.table(context, params.level, params.panel)
    papers = table.mirna_papers.copy()
    papers[:1] = papers[table.tally.columns.codes[pairs.cells(table, disease.key)]] = 0
    unlinked = np.flatnonzero(papers)
    best = unlinked[best_first(papers[unlinked], params.limit)].tolist()
    rows = [
        CandidateRow(
            mirna=table.tally.columns.names.all[code],
            score=float(papers[code]),
            mirna_papers=int(papers[code]),
            specificity=0.0,
            popularity_rank=rank,
            as_popularity=True,
            via=[],
            reason=f"Has {papers[code]} papers on other subjects.",
        )
        for rank, code in enumerate(best, 1)
    ]
    return Found(rows, len(unlinked))
