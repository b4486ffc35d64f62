from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mirwatch.api.queries.candidates import CandidateRow, Candidates
from mirwatch.snapshot.columns import Array, run_starts
from mirwatch.snapshot.model import Associations, Model, per_model
from mirwatch.tags import Level
from mirwatch_query import lookup, pairs
from mirwatch_query.context import Context, Found, best_first
from mirwatch_query.ranking import future, wording
from mirwatch_query.ranking.profiles import Reasons

NEAR_PLACES, NEAR_SHARE = 1, 0.2  # how far from popularity's place still counts as the same
HEAD_START = 10  # places added to both ranks, so that a step near the top is no great climb


class Scores(NamedTuple):
    """By the columns of the table of pairs."""

    own: Array
    general: Array  # what they would be for no disease in particular
    via: Callable[[Array], list[list[str]]]


def answer(context: Context, params: Candidates) -> Found[CandidateRow]:
    disease = lookup.disease(context, params.disease, params.panel)
    table = pairs.table(context, params.level, params.panel)
    linked = table.tally.columns.codes[pairs.cells(table, disease.key)]
    if not len(linked):
        context.note(f"No counted paper among those loaded links a miRNA to {disease.name}.")
    unlinked = np.setdiff1d(np.flatnonzero(table.mirna_papers), [0, *linked])  # 0 is the margin
    if not len(unlinked) or (params.method == "walk" and not len(linked)):
        return Found([])
    scores = _scores(context, params, disease, table)
    rows = _rows(table, unlinked, scores, params)
    details = {"mesh_id": disease.mesh_id, "disease": disease.name, "linked": len(linked)}
    return Found(rows, len(unlinked), details)


def _scores(
    context: Context, params: Candidates, disease: lookup.Disease, table: Associations
) -> Scores:
    if params.method == "best":
        return _best(context, disease, table, params.level)
    if params.method == "walk":
        return _walk(context.model, disease, table, params.restart)
    return Scores(table.mirna_papers, table.mirna_papers, lambda some: [[] for _ in some])


def _best(context: Context, disease: lookup.Disease, table: Associations, level: Level) -> Scores:
    """It works at level mirna. A family adds up its members, and arms divide their miRNA."""
    ranked = future.rank(context, disease)
    columns, mirnas, shares = _overlaps(context.model, table, level)

    def at_level(scores: Array) -> Array:
        sums = np.bincount(columns, np.exp(scores)[mirnas] * shares, len(table.mirna_papers))
        logs: Array = np.log(sums, out=np.zeros(len(sums)), where=sums > 0).round(4)
        return logs

    order = np.lexsort((-ranked.scores[mirnas], columns))
    leaders = order[run_starts(columns[order])]
    return Scores(
        at_level(ranked.scores),
        at_level(ranked.general),
        lambda some: ranked.reasons.via(mirnas[leaders[np.searchsorted(columns[leaders], some)]]),
    )


@per_model
def _overlaps(model: Model, table: Associations, level: Level) -> tuple[Array, Array, Array]:
    """Columns and miRNAs that have counted links in common, and the miRNA's share of them."""
    links = model.corpus.mirnas
    counted, named = model.corpus.papers.counted[links.paper], links.at(level)
    column = np.array([table.tally.columns.names.codes.get(x, 0) for x in named.names.all])
    keys = column[named.codes[counted]] << 32 | links.mirna.codes[counted]
    distinct, counts = np.unique(keys, return_counts=True)
    columns, mirnas = np.divmod(distinct, 1 << 32)
    return columns, mirnas, counts / np.bincount(mirnas, counts)[mirnas]


def _walk(model: Model, disease: lookup.Disease, table: Associations, restart: float) -> Scores:
    from mirwatch_query import walk

    graph = walk.network(model, table)
    seeds = graph.mirnas_of(disease.key)

    def via(some: Array) -> list[list[str]]:
        """The seeds that send each miRNA most in one round of the walk."""
        chosen = seeds[best_first(-graph.mirna_degrees[seeds], 100)]
        sent = graph.edges[:, chosen].toarray() / graph.mirna_degrees[chosen]
        sent /= np.maximum(graph.disease_degrees, 1)[:, None]
        labels = [graph.mirnas.all[seed] for seed in chosen]
        return Reasons(labels, (graph.edges[:, some].T @ sent).T).via(np.arange(len(some)))

    return Scores(walk.walk(graph, seeds, restart), table.mirna_papers, via)


def _rows(
    table: Associations, unlinked: Array, scores: Scores, params: Candidates
) -> list[CandidateRow]:
    own, papers = scores.own[unlinked], table.mirna_papers[unlinked]
    ranks, popular = _ranks(own), _ranks(papers)
    climb = (_ranks(scores.general[unlinked]) + HEAD_START) / (ranks + HEAD_START)
    near = np.abs(ranks - popular) <= np.maximum(NEAR_PLACES, NEAR_SHARE * ranks)
    best = np.lexsort((-own, -climb) if params.order == "specificity" else (-own,))
    best = best[: params.limit or None]
    columns = (unlinked, own.astype(float), papers, np.log2(climb).round(4), popular, near)
    return [
        {
            "mirna": table.tally.columns.names.all[column],
            "score": score,
            "mirna_papers": count,
            "specificity": specificity,
            "popularity_rank": rank,
            "as_popularity": is_near,
            "via": via,
            "reason": wording.inferred(params.method, via, count)
            + (wording.AS_POPULARITY if is_near and via else ""),
        }
        for column, score, count, specificity, rank, is_near, via in zip(
            *(each[best].tolist() for each in columns), scores.via(unlinked[best]), strict=True
        )
    ]


def _ranks(scores: Array) -> Array:
    """From 1 for the highest. Ties share the best of their places."""
    return np.searchsorted(np.sort(-scores), -scores) + 1
