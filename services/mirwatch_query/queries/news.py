import numpy as np

from mirwatch.api.queries.news import News, NewsRow
from mirwatch.counting import grouping
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.records import Standing
from mirwatch.snapshot.columns import Array, Coded
from mirwatch.snapshot.corpus import LinkFilter, Papers, Strength
from mirwatch.snapshot.model import PAPERS, Model, per_model
from mirwatch.tags import Origin, Tags
from mirwatch_query import lookup
from mirwatch_query.context import Context, Found
from mirwatch_query.periods import Period


def answer(context: Context, params: News) -> Found[NewsRow]:
    model, papers = context.model, context.model.corpus.papers
    period = Period.latest(model, params.days)
    days = _days_flagged(papers) if params.kind == "retraction" else papers.entered
    if params.kind == "first_link":
        links, diseases = _first_links(model, period, context.vocabularies.diseases)
        rows = model.corpus.mirnas.paper[links]
        if not model.manifest.complete:
            context.note("These are first among the papers loaded.")
    else:
        rows = (
            period.rows(model) if params.kind == "paper" else np.flatnonzero(days >= period.first)
        )
    order = np.lexsort((-rows, -days[rows]))[: params.limit or None]
    tagged = context.tags(rows[order].tolist())
    found = [_row(tagged[row], params) for row in rows[order].tolist()]
    if params.kind == "first_link":
        for row, link, disease in zip(found, links[order], diseases[order], strict=True):
            _name_link(context, row, link, disease)
    return Found(found, len(rows), period.details)


def _days_flagged(papers: Papers) -> Array:
    """A retraction or concern with no date is at least as recent as its paper."""
    is_flagged = papers.retracted | (papers.standing == Standing.CONCERN)
    return np.where(is_flagged & (papers.flagged == 0), papers.entered, papers.flagged)


@per_model
def _first_links(
    model: Model, period: Period, vocabulary: DiseaseVocabulary
) -> tuple[Array, Array]:
    """For each pair with no paper before the period, the two links of its first paper."""
    corpus = model.corpus
    recent = corpus.diseases.rows_of_papers(period.rows(model))
    links, diseases = LinkFilter(Strength.ELSEWHERE).pairs(corpus, recent)
    rows = Coded(corpus.diseases.mesh_id.names, corpus.diseases.mesh_id.codes[diseases])
    columns = Coded(corpus.mirnas.mirna.names, corpus.mirnas.mirna.codes[links])
    lately, ever = (
        tally.counts_at(rows, columns)[:, PAPERS]
        for tally in (
            period.tally(model, grouping(vocabulary, "all")),
            model.contents.associations["mirna"]["all"].tally,
        )
    )
    new = np.flatnonzero(lately == ever)
    new = new[np.argsort(corpus.papers.entered[corpus.mirnas.paper[links[new]]], kind="stable")]
    pair = rows.codes[new].astype(np.int64) << 32 | columns.codes[new]
    first = new[np.unique(pair, return_index=True)[1]]
    return links[first], diseases[first]


def _row(tags: Tags, params: News) -> NewsRow:
    flagged = tags.flagged if params.kind == "retraction" else ""
    named = (link.mirna for link in tags.mirnas if link.origin != Origin.MEMBER)
    return {
        "date": flagged or tags.entered or str(tags.year),
        "pmid": tags.pmid,
        "title": tags.title,
        "mirnas": list(dict.fromkeys(named)),
        "mesh_id": None,
        "disease": None,
        "retracted": tags.standing is Standing.RETRACTED,
        "concern": tags.standing is Standing.CONCERN,
    }


def _name_link(context: Context, row: NewsRow, link: int, disease_link: int) -> None:
    mirnas, mesh_ids = context.model.corpus.mirnas.mirna, context.model.corpus.diseases.mesh_id
    disease = lookup.disease_of(context, mesh_ids.names[mesh_ids.codes[disease_link]])
    row["mirnas"] = [mirnas.names[mirnas.codes[link]]]
    row["mesh_id"], row["disease"] = disease.mesh_id, disease.name
