"""Chosen miRNAs and phrases as points of the semantic space, with their papers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from mirwatch.api.queries.network import NodeKind
from mirwatch.snapshot.columns import Array
from mirwatch.text import terms
from mirwatch_query import given, matching, reading, semantic, subjects
from mirwatch_query.context import Context
from mirwatch_query.reading import Part
from mirwatch_query.subjects import Subject


@dataclass(frozen=True, eq=False)
class Point:
    name: str
    kind: NodeKind
    vector: Array  # at length 1
    subject: Subject
    is_disease: bool = False


def shared_papers(points: Sequence[Point]) -> Array:
    """In order. Beside a disease, a paper that only denies a miRNA's tie to it is not shared."""
    is_strict = any(point.is_disease for point in points)
    each = (point.subject.affirmed if is_strict else point.subject for point in points)
    return reduce(_both, (subject.papers for subject in each))


def _both(first: Array, second: Array) -> Array:
    few, many = sorted((first, second), key=len)
    return np.compress(many.take(np.searchsorted(many, few), mode="clip") == few, few)


def chosen(context: Context, mirnas: Sequence[str], phrases: Sequence[str]) -> list[Point]:
    """The miRNAs by name, then the phrases as given. What has no place is named in the notes."""
    model, lsi = context.model, context.model.lsi
    names = given.mirnas(context, mirnas, lsi.mirnas.codes, "list").names
    vectors = semantic.mirna_points(lsi, lsi.mirnas.encode(names))
    points = [
        Point(name, "mirna", vector, Subject.of(model.corpus, [name]))
        for name, vector in zip(names, vectors, strict=True)
    ]
    for phrase in dict.fromkeys(map(str.strip, phrases)):
        if not (parts := reading.read(context, phrase)):
            context.note(f'"{phrase[:100]}" has only words too common to search for.')
        elif known := semantic.known_terms(context, terms(spelt_out(phrase, parts))):
            vector = semantic.unit(semantic.of_phrase(lsi, known))
            subject = matching_all(context, subjects.everything(model), parts)
            points.append(Point(phrase, "term", vector, subject, matching.needs_affirming(parts)))
    return points


def spelt_out(text: str, parts: Sequence[Part]) -> str:
    """The text or, if it is the id of a disease, gene or process, that thing's name."""
    is_id = len(parts) == 1 and parts[0].ids == (text.strip().upper(),)
    return parts[0].label if is_id else text


def matching_all(context: Context, subject: Subject, parts: Sequence[Part]) -> Subject:
    """The subject's papers that match every part, as `evidence` lists them."""
    model, diseases = context.model, context.vocabularies.diseases
    for part in parts:
        papers = matching.of_part(model, diseases, part).papers
        subject = subject.within(subjects.mask(model.corpus, papers))
    return subject.affirmed if matching.needs_affirming(parts) else subject
