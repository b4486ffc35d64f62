from typing import Any

import numpy as np

from mirwatch.api.queries.validation import Validation, ValidationRow
from mirwatch.counting import grouping
from mirwatch.errors import BadInputError
from mirwatch.names.disease_panels import NCI20
from mirwatch.snapshot.columns import Array
from mirwatch.tags import Panel
from mirwatch_query import lookup, pairs, walk
from mirwatch_query.context import Context, Found, listing
from mirwatch_query.evaluation import leave_one_out as loo
from mirwatch_query.evaluation.trials import Design, popularity

SWEEP = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
DIGITS = 6


def answer(context: Context, params: Validation) -> Found[ValidationRow]:
    panel = params.panel or ("all" if params.disease else "nci20")
    links = lookup.link_filter("member", params.source)
    table, full = (pairs.table(context, params.level, each, links) for each in (panel, "all"))
    graph, rng = walk.network(context.model, table), np.random.default_rng(params.seed)
    groups = grouping(context.vocabularies.diseases, panel)
    design = Design.of(graph, walk.network(context.model, full), groups)
    if not (trials := _trials(context, params, panel, design, rng)):
        return Found([])
    study = loo.Study(graph, list(trials.values()))
    popular = np.concatenate([popularity(table, key, each) for key, each in trials.items()])

    scores, restarts = {}, sorted({*SWEEP, params.restart})
    for done, restart in enumerate(restarts):
        context.progress(done / (len(restarts) + 1))
        scores[restart] = study.held_out_scores(restart)
    rows = {
        restart: ValidationRow(restart=restart, auc=_auc(each), popularity_auc=_auc(popular))
        for restart, each in scores.items()
    }
    permuted = study.permuted_aucs(params.restart, params.permutations, rng).round(DIGITS)
    details = {
        **rows[params.restart],
        "links": len(popular),
        "diseases": len(trials),
        "mirnas": int(np.count_nonzero(graph.mirna_degrees)),
        "roc": {"walk": _curve(scores[params.restart]), "popularity": _curve(popular)},
        **_permutation_test(rows[params.restart]["auc"], permuted),
    }
    return Found(list(rows.values()), details=details)


def _trials(
    context: Context, params: Validation, panel: Panel, design: Design, rng: np.random.Generator
) -> dict[str, loo.Trials]:
    if panel == "all" and not params.disease:
        raise BadInputError("With the panel `all`, name the diseases whose links to hold out.")
    named = {lookup.disease(context, text, panel) for text in params.disease or NCI20}
    diseases = sorted(named, key=lambda disease: disease.key)
    trials = {each: design.trials(each.key, params.negatives, rng) for each in diseases}
    if skipped := [disease.name for disease, each in trials.items() if each is None]:
        context.note(
            f"The validation leaves out the diseases with fewer than 2 linked miRNAs or "
            f"{params.negatives} unlinked ones: {listing(skipped)}."
        )
    return {disease.key: each for disease, each in trials.items() if each}


def _auc(scores: Array) -> float:
    return round(loo.auc(scores), DIGITS)


def _curve(scores: Array) -> dict[str, list[float]]:
    false, true = (rates.round(DIGITS).tolist() for rates in loo.roc(scores))
    return {"false_positive_rate": false, "true_positive_rate": true}


def _permutation_test(auc: float, permuted: Array) -> dict[str, Any]:
    """The real seeds count as one of the runs, so the p-value is never 0."""
    return {
        "permuted_aucs": permuted.tolist(),
        "permuted_auc": round(float(permuted.mean()), DIGITS) if len(permuted) else None,
        "p_value": (1 + int(np.count_nonzero(permuted >= auc))) / (1 + len(permuted)),
    }
