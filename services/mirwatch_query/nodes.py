"""Chosen miRNAs and phrases as points of the semantic space, with their papers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mirwatch.api.queries.network import NodeKind
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Model
from mirwatch.text import terms
from mirwatch_query import given, matching, semantic, subjects
from mirwatch_query.context import Context
from mirwatch_query.subjects import Subject


@dataclass(frozen=True, eq=False)
class Point:
    name: str
    kind: NodeKind
    vector: Array  # at length 1
    papers: Array  # counted, in order


def chosen(context: Context, mirnas: Sequence[str], phrases: Sequence[str]) -> list[Point]:
    """The miRNAs by name, then the phrases as given. What has no place is named in the notes."""
    model, lsi = context.model, context.model.lsi
    names = given.mirnas(context, mirnas, lsi.mirnas.codes, "list").names
    vectors = semantic.mirna_points(lsi, lsi.mirnas.encode(names))
    points = [
        Point(name, "mirna", vector, Subject.of(model.corpus, [name]).papers)
        for name, vector in zip(names, vectors, strict=True)
    ]
    for phrase in dict.fromkeys(map(str.strip, phrases)):
        if not (words := terms(phrase)):
            context.note(f'"{phrase[:100]}" has only words too common to search for.')
        elif known := semantic.known_terms(context, words):
            vector = semantic.unit(semantic.of_phrase(lsi, known))
            points.append(Point(phrase, "term", vector, papers_saying(model, words)))
    return points


def papers_saying(model: Model, words: Sequence[str]) -> Array:
    """The counted papers on miRNAs that have all the words in one sentence."""
    papers, sentences = matching.papers_with_words(model, words)
    return np.compress((sentences != 0) & subjects.everything(model).has[papers], papers)
