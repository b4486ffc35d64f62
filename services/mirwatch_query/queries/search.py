from typing import Any

import numpy as np

from mirwatch.api.queries.search import Search, SearchRow
from mirwatch.snapshot.columns import Array
from mirwatch_query import reading, semantic, subjects
from mirwatch_query.context import Context, Found, best_first, listing
from mirwatch_query.ranking import known, profiles, wording
from mirwatch_query.ranking.profiles import Reasons, Standing
from mirwatch_query.ranking.reported import Parts, Reported, report


def answer(context: Context, params: Search) -> Found[SearchRow]:
    asked = tuple(reading.read(context, params.q))
    if not asked:
        context.note("The query has only words too common to search for.")
        return Found([])
    model, vocabularies = context.model, context.vocabularies
    reported = report(model, vocabularies.diseases, asked)
    if reported.unknown and (params.method == "best" or not reported.parts):  # LSI notes its own
        context.note(f"No paper among those loaded mentions: {listing(reported.unknown)}.")
    if not reported.parts:
        return Found([])
    standing = profiles.standing(model, vocabularies.mirnas)
    if params.method == "lsi":
        (mirnas, scores), reasons = _cosines(context, params.q), None
    else:
        scores, reasons = known.rank(model, vocabularies, reported)
        mirnas, scores = standing.studied, scores[standing.studied]
    _explain(context, params, reported)
    if params.order == "specificity":
        specificities = known.specificity(standing, reported, mirnas)
        best = np.lexsort((-scores, -specificities))[: params.limit or None]
    else:
        best = best_first(scores, params.limit)
    rows = _rows(standing, reported, mirnas[best], scores[best], reasons)
    return Found(rows, len(mirnas), _details(reported.parts))


def _explain(context: Context, params: Search, reported: Reported) -> None:
    parts = reported.parts
    as_typed = len(parts) == 1 and parts[0].label.lower() == params.q.strip().lower()
    if not as_typed and any(part.kind != "phrase" for part in parts):
        context.note(f"Read as: {' + '.join(map(wording.part, parts))}.")
    if not reported.papers.per_mirna.any():
        context.note("No counted paper on a miRNA matches the whole query: every row is inferred.")


def _cosines(context: Context, text: str) -> tuple[Array, Array]:
    """The miRNAs of the semantic index, and their cosines with the text."""
    model = context.model
    text = context.vocabularies.diseases.names.get(text.strip().upper(), text)
    if (cosines := semantic.cosines_to_text(context, text)) is None:
        return np.empty(0, int), np.empty(0)
    return subjects.indexed_codes(model), cosines


def _rows(
    standing: Standing, reported: Reported, mirnas: Array, scores: Array, reasons: Reasons | None
) -> list[SearchRow]:
    papers, method = reported.papers.per_mirna[mirnas], "best" if reasons else "lsi"
    vias = iter(reasons.via(mirnas[papers == 0]) if reasons else ())
    specificities = known.specificity(standing, reported, mirnas)
    columns = (mirnas, scores, papers, standing.papers[mirnas], specificities)
    rows: list[SearchRow] = []
    for mirna, score, shared, own, specificity in zip(*(c.tolist() for c in columns), strict=True):
        via = [] if shared else next(vias, [])
        reason = wording.reported(shared, own) if shared else wording.inferred(method, via, own)
        rows.append(
            {
                "mirna": standing.names[mirna],
                "score": score,
                "papers": shared,
                "mirna_papers": own,
                "specificity": specificity,
                "basis": "reported" if shared else "inferred",
                "via": via,
                "reason": reason,
            }
        )
    return rows


def _details(parts: Parts) -> dict[str, Any]:
    diseases = [part for part in parts if part.kind == "disease"][:1]
    evidence: dict[str, Any] = {"disease": diseases[0].text} if diseases else {}
    if terms := [part.text for part in parts if part not in diseases]:
        evidence["term"] = terms
    return {
        "evidence": evidence | {"retracted": False},
        "parts": [{"kind": part.kind, "label": part.label, "ids": [*part.ids]} for part in parts],
    }
