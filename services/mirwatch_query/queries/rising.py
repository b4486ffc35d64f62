"""Each subject's recent and earlier papers are set against the field's, by Fisher's test."""

from typing import NamedTuple

import numpy as np

from mirwatch.api.queries.rising import Rising, RisingRow
from mirwatch.counting import grouping
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Array, Coded
from mirwatch.snapshot.model import ANY, PAPERS, Model, per_model
from mirwatch.stats import benjamini_hochberg, fisher_log_p
from mirwatch_query import lookup, pairs
from mirwatch_query.context import Context, Found, best_first
from mirwatch_query.periods import Period

FEWEST_PAPERS = 3  # recent ones, for a rise to be worth a row


class Growth(NamedTuple):
    diseases: Coded  # ANY where the subject has none
    mirnas: Coded
    recent: Array
    earlier: Array
    growth: Array
    log_p: Array
    q: Array


def answer(context: Context, params: Rising) -> Found[RisingRow]:
    period = Period.latest(context.model, params.days)
    found = _growth(context.model, period, params.of, context.vocabularies.diseases)
    rising = np.flatnonzero((found.growth > 1) & (found.recent >= FEWEST_PAPERS))
    best = rising[best_first(-found.log_p[rising], params.limit)]
    return Found([_row(context, found, each) for each in best], len(rising), period.details)


@per_model
def _growth(model: Model, period: Period, of: str, diseases: DiseaseVocabulary) -> Growth:
    published = model.contents.associations["mirna"]["all"]
    lately = period.tally(model, (lambda _: ()) if of == "mirna" else grouping(diseases, "all"))
    cells = np.arange(len(lately.counts))
    rows, columns = Coded(lately.rows, lately.row_codes(cells)), lately.columns
    recent = lately.counts[:, PAPERS].astype(np.int64)
    total = published.tally.counts_at(rows, columns)[:, PAPERS]
    field_recent, field = int(recent[:1].sum()), int(total[:1].sum())  # the cell of ANY and ANY

    has_disease, has_mirna = rows.codes > 0, columns.codes > 0
    subjects = np.flatnonzero((has_disease == (of != "mirna")) & (has_mirna == (of != "disease")))
    recent, total = recent[subjects], total[subjects]
    log_p = fisher_log_p(recent, total, np.full_like(total, field_recent), field)
    tests = {
        "mirna": int(np.count_nonzero(published.mirna_papers[1:])),
        "disease": int(np.count_nonzero(published.disease_papers[1:])),
        "pair": len(pairs.cells(published)),
    }[of]
    # Half a paper keeps the growth of a subject with no earlier paper finite.
    growth = recent / np.maximum(total - recent, 0.5) * (field - field_recent) / (field_recent or 1)
    q = benjamini_hochberg(np.exp(log_p), tests)
    return Growth(rows[subjects], columns[subjects], recent, total - recent, growth, log_p, q)


def _row(context: Context, found: Growth, index: int) -> RisingRow:
    mirna, mesh_id = (each.names[each.codes[index]] for each in (found.mirnas, found.diseases))
    return {
        "mirna": None if mirna == ANY else mirna,
        "mesh_id": None if mesh_id == ANY else mesh_id,
        "disease": None if mesh_id == ANY else lookup.disease_of(context, mesh_id).name,
        "recent": int(found.recent[index]),
        "earlier": int(found.earlier[index]),
        "growth": float(found.growth[index]),
        "p_value": float(np.exp(found.log_p[index])),
        "q_value": float(found.q[index]),
    }
