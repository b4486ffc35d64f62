import numpy as np

from mirwatch.api.queries.trends import TrendRow, Trends
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.corpus import LinkFilter
from mirwatch_query import lookup
from mirwatch_query.context import Context, Found
from mirwatch_query.subjects import mask


def answer(context: Context, params: Trends) -> Found[TrendRow]:
    corpus = context.model.corpus
    papers = corpus.papers
    chosen = mask(corpus, corpus.mirnas.paper[_links(context, params)])
    field = mask(corpus, corpus.mirnas.paper) & papers.counted
    if undated := np.count_nonzero(chosen & papers.counted & (papers.year == 0)):
        context.note(f"{undated:,} papers have no year and are left out.")
    years = papers.year[chosen & (papers.counted | papers.retracted) & (papers.year > 0)]
    if not len(years):
        return Found([])
    end = int(max(years.max(), papers.year[field].max(initial=0))) + 1
    counted, retracted, whole = (
        np.bincount(papers.year[which], minlength=end).tolist()
        for which in (chosen & papers.counted, chosen & papers.retracted, field)
    )
    return Found(
        [
            TrendRow(
                year=year,
                papers=counted[year],
                retracted=retracted[year],
                field_papers=whole[year],
                share=counted[year] / (whole[year] or 1),
            )
            for year in range(years.min(), end)
        ]
    )


def _links(context: Context, params: Trends) -> Array:
    corpus = context.model.corpus
    wanted = np.full(len(corpus.mirnas), not params.mirna)
    names = set(lookup.mirnas(context, params.mirna, params.level))
    if names:
        wanted[lookup.mirna_column(context, params.level).rows_of(names)] = True
    if not params.disease:
        return np.flatnonzero(wanted)
    mesh_ids = lookup.descriptors(context, lookup.disease(context, params.disease))
    links, _ = LinkFilter().pairs(corpus, corpus.diseases.mesh_id.rows_of(mesh_ids))
    return np.compress(wanted[links], links)
