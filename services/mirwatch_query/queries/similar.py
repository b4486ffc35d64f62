from mirwatch.api.queries.similar import Similar, SimilarRow
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Model, per_model
from mirwatch_query import semantic
from mirwatch_query.context import Context, Found, best_first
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
    if len(given) > 1:
        return _count(model, given)
    rows = _co_occurrence(model)
    if given[0] not in rows:
        rows[given[0]] = _count(model, given)
    return rows[given[0]]


@per_model
def _co_occurrence(_: Model) -> dict[int, Array]:
    """The miRNAs x miRNAs matrix of shared papers, whose rows are counted as they are needed."""
    return {}


def _count(model: Model, given: list[int]) -> Array:
    names = model.lsi.mirnas.all
    shared = Subject.of(model.corpus, [names[code] for code in given]).per_mirna()
    return shared[model.corpus.mirnas.mirna.names.encode(names)].astype("i4")
