import re

import numpy as np

from mirwatch.api.queries.complete import Complete, CompletionRow
from mirwatch.snapshot.model import Model, per_model
from mirwatch_query import pairs, words
from mirwatch_query.context import Context, Found, best_first
from mirwatch_query.queries.hierarchy import papers_on

DISEASES_WEIGHED = 300
SHORT_NAME = 12  # characters
WORDS = 3

_NOT_OF_THE_NAME = re.compile(r"^\s*(?:hsa|mmu|rno)|(?<=mi)cro|(?<=r)na|[\W_]")


def answer(context: Context, params: Complete) -> Found[CompletionRow]:
    if context.served is None:
        return Found([])
    rows = _mirnas(context, params.q) if params.kind != "disease" else []
    if params.kind != "mirna" and not (rows and any(map(str.isdigit, params.q))):
        rows += _diseases(context, params.q)
    rows.sort(key=_likelihood, reverse=True)
    rows.sort(key=lambda row: _key(row["text"]) != _key(params.q))
    if params.kind == "any":
        named = {row["text"].lower() for row in rows}
        at = max(params.limit - WORDS, WORDS) if params.limit else len(rows)
        rows[at:at] = (x for x in _words(context.model, params.q) if x["text"].lower() not in named)
    return Found(rows)


def _likelihood(row: CompletionRow) -> float:
    """A long name is often a rare synonym of a broad disease, whose papers say little of it."""
    return (row["papers"] or 0) / max(len(row["text"]), SHORT_NAME) ** 3


def _key(text: str) -> str:
    """The same for miR-21, hsa-mir21, microRNA 21 and 21."""
    key = _NOT_OF_THE_NAME.sub("", text.lower())
    return f"mir{key}" if key[:1].isdigit() else key


@per_model
def _keys(model: Model) -> list[str]:
    return [
        _key(name) for name in model.contents.associations["mirna"]["all"].tally.columns.names.all
    ]


def _mirnas(context: Context, typed: str) -> list[CompletionRow]:
    table, start = pairs.table(context), _key(typed)
    columns = (_keys(context.model), table.tally.columns.names.all, table.mirna_papers.tolist())
    return [
        CompletionRow(text=name, kind="mirna", id=name, papers=papers)
        for key, name, papers in zip(*columns, strict=True)
        if start and key.startswith(start)
    ]


def _diseases(context: Context, typed: str) -> list[CompletionRow]:
    return [
        CompletionRow(text=term, kind="disease", id=mesh_id, papers=papers_on(context, mesh_id))
        for term, mesh_id in context.vocabularies.diseases.complete(typed, DISEASES_WEIGHED)
    ]


def _words(model: Model, typed: str) -> list[CompletionRow]:
    """The text with its last word finished, by the words that the most miRNAs' papers use."""
    lsi, last = model.lsi, typed.rpartition(" ")[2]
    if len(last) < 2:
        return []
    span, readable = lsi.terms.starting_with(last.lower()), words.readable(model)
    codes = readable[slice(*np.searchsorted(readable, [span.start, span.stop]))]
    best = codes[best_first(lsi.tally.starts[codes + 1] - lsi.tally.starts[codes], WORDS)]
    before = typed.removesuffix(last)
    return [
        CompletionRow(text=before + lsi.terms[code], kind="word", id=None, papers=None)
        for code in best.tolist()
    ]
