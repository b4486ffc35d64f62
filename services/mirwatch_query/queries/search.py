from typing import Any

import numpy as np

from mirwatch.api.queries.search import Search, SearchRow
from mirwatch.snapshot.columns import Array
from mirwatch_query import reading, semantic
from mirwatch_query.context import Context, Found, best_first, listing
from mirwatch_query.ranking import known, profiles, wording
from mirwatch_query.ranking.known import Known, Subject


def answer(context: Context, params: Search) -> Found[SearchRow]:
    asked = tuple(reading.read(context, params.q))
    if not asked:
        context.note("The query has only words too common to search for.")
        return Found([])
    ranked = known.rank(context.model, context.vocabularies, asked)
    if ranked.unknown and (params.method == "best" or not ranked.parts):  # LSI notes its own
        context.note(f"No paper among those loaded mentions: {listing(ranked.unknown)}.")
    if not ranked.parts:
        return Found([])
    standing = profiles.standing(context.model, context.vocabularies.mirnas)
    if params.method == "lsi":
        mirnas, scores = _cosines(context, params.q)
    else:
        mirnas = np.flatnonzero(standing.papers)
        scores = ranked.scores[mirnas]
    _explain(context, params, ranked)
    if params.order == "specificity":
        best = np.lexsort((-scores, -ranked.specificity[mirnas]))[: params.limit or None]
    else:
        best = best_first(scores, params.limit)
    rows = _rows(standing, ranked, mirnas[best], scores[best], params.method)
    return Found(rows, len(mirnas), _details(ranked.parts))


def _explain(context: Context, params: Search, ranked: Known) -> None:
    parts = ranked.parts
    as_typed = len(parts) == 1 and parts[0].label.lower() == params.q.strip().lower()
    if not as_typed and any(part.kind != "phrase" for part in parts):
        context.note(f"Read as: {' + '.join(map(wording.part, parts))}.")
    if not ranked.papers.any():
        context.note("No counted paper on a miRNA matches the whole query: every row is inferred.")


def _cosines(context: Context, text: str) -> tuple[Array, Array]:
    """The miRNAs of the semantic index, and their cosines with the text."""
    model = context.model
    text = context.vocabularies.diseases.names.get(text.strip().upper(), text)
    if (vector := semantic.of_text(context, text)) is None:
        return np.empty(0, int), np.empty(0)
    mirnas = model.corpus.mirnas.mirna.names.encode(model.lsi.mirnas.all)
    return mirnas, semantic.mirna_cosines(model.lsi, vector)


def _rows(
    standing: profiles.Standing, ranked: Known, mirnas: Array, scores: Array, method: str
) -> list[SearchRow]:
    papers = ranked.papers[mirnas]
    vias = iter(ranked.reasons.via(mirnas[papers == 0]) if method == "best" else ())
    columns = (mirnas, scores, papers, standing.papers[mirnas], ranked.specificity[mirnas])
    rows: list[SearchRow] = []
    for mirna, score, shared, own, specificity in zip(*(c.tolist() for c in columns), strict=True):
        via = [] if shared else next(vias, [])
        rows.append(
            {
                "mirna": standing.names[mirna],
                "score": score,
                "papers": shared,
                "mirna_papers": own,
                "specificity": specificity,
                "basis": "reported" if shared else "inferred",
                "via": via,
                "reason": wording.reported(shared, own)
                if shared
                else wording.inferred(method, via, own),
            }
        )
    return rows


def _details(parts: Subject) -> dict[str, Any]:
    diseases = [part for part in parts if part.kind == "disease"][:1]
    evidence: dict[str, Any] = {"disease": diseases[0].text} if diseases else {}
    if terms := [part.text for part in parts if part not in diseases]:
        evidence["term"] = terms
    return {
        "evidence": evidence | {"retracted": False},
        "parts": [{"kind": part.kind, "label": part.label, "ids": [*part.ids]} for part in parts],
    }
