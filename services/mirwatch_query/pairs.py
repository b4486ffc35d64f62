"""The table of miRNA-disease pairs that a query asks for, and its cells as rows."""

from dataclasses import astuple

import numpy as np

from mirwatch.api.queries.associations import AssociationRow
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.memo import Memo
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.snapshot.columns import Array, Coded, Names
from mirwatch.snapshot.corpus import LinkFilter
from mirwatch.snapshot.model import DOWN, PAPERS, RETRACTED, UP, Associations, Model, per_model
from mirwatch.stats import odds_ratios
from mirwatch.tags import LEVELS, MirnaGrouping, Panel
from mirwatch_query import lookup
from mirwatch_query.context import Context
from mirwatch_query.derived import derived

EVERY_LINK = LinkFilter()


def table(
    context: Context,
    level: MirnaGrouping = "mirna",
    panel: Panel = "all",
    links: LinkFilter = EVERY_LINK,
) -> Associations:
    """The published table, or a recount of the model's papers under other rules."""
    if level in LEVELS and links == EVERY_LINK:
        return context.model.contents.associations[level][panel]
    mirnas = lookup.mirna_column(context, level)
    return _recounted(context.model, level, mirnas, context.vocabularies, panel, links)


@per_model
def _recounted(
    model: Model, level: str, mirnas: Coded, known: Vocabularies, panel: Panel, links: LinkFilter
) -> Associations:
    def recount() -> Associations:
        from mirwatch.counting import assess, count_pairs, grouping

        return assess(count_pairs(model.corpus, mirnas, grouping(known.diseases, panel), links))

    rules = "-".join(str(int(each)) for each in astuple(links))
    return derived(model, f"pairs-{level}-{panel}-{rules}-{known.version}", Associations, recount)


def cells(pairs: Associations, disease: str | None = None, mirna: str | None = None) -> Array:
    """The cells of the pairs that share a counted paper, for a row and a column if given."""
    tally = pairs.tally
    span = slice(0, len(tally.counts)) if disease is None else tally.cells_of(disease)
    if mirna is None:
        found = np.arange(span.start, span.stop)
    elif disease is None:
        found = tally.columns.rows_of([mirna])
    else:
        code = tally.columns.names.codes.get(mirna, -1)
        found = np.flatnonzero(tally.columns.codes[span] == code) + span.start
    return found[pairs.is_pair(found)]


@per_model
def _diseases(
    _: Model, rows: Names, vocabulary: DiseaseVocabulary, panel: Panel
) -> Memo[int, lookup.Disease]:
    return Memo(lambda code: lookup.Disease.of(vocabulary, rows[code], panel))


def rows(
    context: Context, pairs: Associations, chosen: Array, panel: Panel
) -> list[AssociationRow]:
    tally = pairs.tally
    _, mirna_papers, disease_papers, background = tables = pairs.tables(chosen)
    row_codes = tally.row_codes(chosen).tolist()
    diseases = _diseases(context.model, tally.rows, context.vocabularies.diseases, panel)
    mirnas, log_p = tally.columns.names.all, pairs.log_p[chosen]
    columns = (
        *(tally.columns.codes[chosen], tally.counts[chosen]),
        *(np.exp(log_p), np.abs(log_p) / np.log(10), pairs.q[chosen], odds_ratios(*tables)),
        *(mirna_papers, disease_papers),
    )
    return [
        {
            "mirna": mirnas[column],
            "mesh_id": diseases[row].mesh_id,
            "disease": diseases[row].name,
            "papers": counts[PAPERS],
            "p_value": p,
            "neg_log10_p": neg_log10_p,
            "q_value": q,
            "odds_ratio": odds,
            "up": counts[UP],
            "down": counts[DOWN],
            "retracted": counts[RETRACTED],
            "mirna_papers": of_mirna,
            "disease_papers": of_disease,
            "background": background,
        }
        for row, column, counts, p, neg_log10_p, q, odds, of_mirna, of_disease in zip(
            row_codes, *(each.tolist() for each in columns), strict=True
        )
    ]
