from dataclasses import dataclass
from typing import Self

import numpy as np

from mirwatch.api.queries.similar import Similar, SimilarRow
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Model, per_model
from mirwatch_query import semantic, subjects
from mirwatch_query.context import Context, Found, best_first
from mirwatch_query.derived import derived
from mirwatch_query.subjects import Subject

BELOW_ANY_COSINE = -2


def answer(context: Context, params: Similar) -> Found[SimilarRow]:
    lsi = context.model.lsi
    if not (given := semantic.known_mirnas(context, params.mirna)):
        return Found([])
    scores = semantic.cosines_to_mirnas(lsi, given)
    scores[given] = BELOW_ANY_COSINE
    others, names = len(scores) - len(given), lsi.mirnas.all
    best = best_first(scores, params.limit)[:others]
    papers = _shared_papers(context.model, given)
    rows = zip(best.tolist(), scores[best].tolist(), papers[best].tolist(), strict=True)
    return Found([{"mirna": names[code], "score": s, "papers": n} for code, s, n in rows], others)


def _shared_papers(model: Model, given: list[int]) -> Array:
    if len(given) == 1:
        table, row = _co_occurrence(model), np.zeros(len(model.lsi.mirnas), int)
        cells = slice(*table.starts[given[0] : given[0] + 2].tolist())
        row[table.others[cells]] = table.papers[cells]
        return row
    names = model.lsi.mirnas.all
    shared = Subject.of(model.corpus, [names[code] for code in given]).per_mirna()
    return shared.take(subjects.indexed_codes(model))


@dataclass(frozen=True, eq=False)
class CoOccurrence:
    """The counted papers that the semantic index's miRNAs share, in compressed rows."""

    starts: Array
    others: Array
    papers: Array

    @classmethod
    def of(cls, model: Model) -> Self:
        links, rows = model.corpus.mirnas, subjects.everything(model).links
        shape = (len(model.corpus.papers), len(links.mirna.names))
        on = subjects.ordered_incidence(links.paper[rows], links.mirna.codes[rows], shape)
        on.sum_duplicates()  # the two arms of one miRNA
        on = on[:, subjects.indexed_codes(model)].astype(np.int32)
        shared = (on.T @ on).tocsr()
        return cls(shared.indptr, shared.indices, shared.data)


@per_model
def _co_occurrence(model: Model) -> CoOccurrence:
    return derived(model, "co-occurrence", CoOccurrence, lambda: CoOccurrence.of(model))
