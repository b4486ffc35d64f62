from collections import Counter
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from mirwatch.api.queries.evaluate import Evaluate, EvaluationRow
from mirwatch.errors import BadInputError
from mirwatch_query.context import Context, Found, listing
from mirwatch_query.evaluation.gold import Gold, resolve
from mirwatch_query.evaluation.gold_files import Entry
from mirwatch_query.evaluation.protocol import Cutoff
from mirwatch_query.evaluation.scorecard import Scorecard

STAGES = 3


def answer(context: Context, params: Evaluate) -> Found[EvaluationRow]:
    columns = zip_longest(params.mirna, params.disease, params.pmid, params.year, fillvalue=0)
    gold = resolve(map(Entry._make, columns), context.vocabularies)
    account, cutoff = _account(context, gold, len(params.mirna)), _cutoff(context, params)
    # The queries that it asks must not report their own progress as the whole's.
    card = Scorecard(replace(context, progress=lambda _: None), gold.pairs)
    for stage, steps in enumerate((card.rank_diseases(cutoff), card.test_the_index())):
        for _ in steps:
            context.progress(stage / STAGES)
    context.progress((STAGES - 1) / STAGES)
    details = {
        "gold": account,
        "last_pmid": cutoff.pmid,
        "validation": card.validate_the_walk(params.seed),
        "cancers": card.confirm_candidates(),
        "diseases": card.diseases,
    }
    return Found(card.rows, details=details)


def _cutoff(context: Context, params: Evaluate) -> Cutoff:
    if params.last_pmid:
        return Cutoff(params.last_pmid)
    pmids = context.model.corpus.papers.pmid
    if not len(pmids):
        raise BadInputError("The model has no papers to evaluate.")
    # PubMed adds a few papers years late, so a dated model's highest PMID is far past its time.
    last = np.quantile(pmids, 0.99 if params.as_of else 1, method="lower")
    return Cutoff(int(last), params.as_of)


def _account(context: Context, gold: Gold, rows: int) -> dict[str, Any]:
    """Say what became of the rows."""
    mirnas, diseases = gold.unknown_mirnas, gold.unknown_diseases
    if not gold.pairs:
        raise BadInputError(f"None of the {rows:,} rows has both a miRNA and a disease.")
    if gold.incomplete:
        context.note(f"Rows left out, lacking a miRNA or a disease: {gold.incomplete:,}.")
    if mirnas:
        context.note(f"Rows left out, the miRNA not being understood: {_examples(mirnas)}.")
    if diseases:
        context.note(
            f"Rows in miRLiN's tests only, MeSH lacking the disease: {_examples(diseases)}."
        )
    if undated := sum(not (pair.pmid or pair.year) for pair in gold.pairs):
        context.note(f"Rows taken as known already, having no PMID or year: {undated:,}.")
    return {
        "rows": rows,
        "used": len(gold.pairs),
        "incomplete": gold.incomplete,
        "unknown_mirna": mirnas.total(),
        "unknown_disease": diseases.total(),
    }


def _examples(names: Counter[str]) -> str:
    shown = [f'"{name[:50]}"' for name, _ in names.most_common()]
    return f"{names.total():,} ({listing(shown, 5)})"
