from collections.abc import Sequence

import numpy as np

from mirwatch.api.queries.network import NodeKind
from mirwatch.api.queries.space import PointRow, Space
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import NO_LENGTH, Model
from mirwatch_query import nodes, semantic, subjects, words
from mirwatch_query.context import Context, Found, best_first

AXES = 3


def answer(context: Context, params: Space) -> Found[PointRow]:
    lsi = context.model.lsi
    kept = float(lsi.spectrum[: lsi.k].sum() / lsi.spectrum.sum()) if lsi.k else 0.0
    details = {"k": lsi.k, "kept": kept, "spectrum": lsi.spectrum.round(semantic.DIGITS).tolist()}
    if params.mirna or params.term:
        points = nodes.chosen(context, params.mirna, params.term)
        rows = [
            _row(x.name, x.kind, x.vector[:AXES].tolist(), len(x.subject.papers)) for x in points
        ]
        return Found(rows, details=details)
    listed = _mirnas if params.kind == "mirna" else _terms
    return Found(*listed(context.model, params.limit), details)


def _mirnas(model: Model, limit: int) -> tuple[list[PointRow], int]:
    lsi, papers = model.lsi, subjects.indexed_papers(model)
    best = best_first(papers, limit)
    names = [lsi.mirnas.all[code] for code in best.tolist()]
    points = semantic.mirna_points(lsi, best)[:, :AXES]
    return _rows(names, "mirna", points, papers[best]), len(papers)


def _terms(model: Model, limit: int) -> tuple[list[PointRow], int]:
    """By length alone, "expression" and "cells" would lead."""
    lsi, readable = model.lsi, words.readable(model)
    readable = readable[words.is_widespread(lsi, readable)]
    first = lsi.tally.starts[readable]
    entropy_weights = lsi.weights[first] / np.log2(1 + lsi.tally.counts[first, 0])
    best = readable[best_first(lsi.term_norms[readable] * entropy_weights, limit)]
    names = lsi.terms.decode(best)
    scaled = semantic.weighted(model)[best] @ lsi.factors[:, :AXES]
    points = scaled / np.maximum(lsi.term_norms[best, None], NO_LENGTH)
    (papers,) = words.papers_per_word(model, names, subjects.everything(model).has)
    return _rows(names, "term", points, papers), len(readable)


def _rows(names: list[str], kind: NodeKind, points: Array, papers: Array) -> list[PointRow]:
    columns = zip(names, points.tolist(), papers.tolist(), strict=True)
    return [_row(name, kind, point, number) for name, point, number in columns]


def _row(name: str, kind: NodeKind, point: Sequence[float], papers: int) -> PointRow:
    """A model of a few papers may have fewer than three dimensions."""
    x, y, z = (round(value, semantic.DIGITS) for value in [*point, 0.0, 0.0, 0.0][:AXES])
    return PointRow(name=name, kind=kind, x=x, y=y, z=z, papers=papers)
