"""What the papers say of a subject: their numbers and weights, and the diseases they name."""

from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from mirwatch import weighing
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Array, Names, Tally, spans
from mirwatch.snapshot.model import Model, per_model
from mirwatch.tags import TITLE
from mirwatch_query import matching, reading
from mirwatch_query.derived import derived
from mirwatch_query.matching import Matches
from mirwatch_query.ranking import profiles
from mirwatch_query.reading import Part
from mirwatch_query.subjects import mask, pairs, rows_in_pairs

SAMPLE = 1000  # papers, evenly spread, which are enough to tell what a subject is related to

Parts: TypeAlias = tuple[Part, ...]


class Matched:
    """Counted papers that were found for the occasion."""

    def __init__(self, model: Model, matches: Matches, parts: Parts) -> None:
        self._model, self._matches, self._parts = model, matches, parts
        self._units = _units(model, matching.needs_affirming(parts))
        starts, ends = (
            each.take(matches.papers) for each in (self._units.starts, self._units.starts[1:])
        )
        self._lengths, self._rows = ends - starts, spans(starts, ends)
        self._mirnas = self._units.mirnas.take(self._rows).astype(np.intp)
        self.count = len(matches.papers)
        self.per_mirna = np.bincount(self._mirnas, minlength=len(model.corpus.mirnas.mirna.names))

    def weights(self) -> Array:
        """By miRNA, as `mirwatch.weighing` has them."""
        corpus, (papers, places) = self._model.corpus, self._matches
        names_itself = (
            mask(corpus, corpus.diseases.paper[matching.affirming(corpus, part.ids)])[papers]
            for part in self._parts
            if part.kind == "disease"
        )
        weights = weighing.of_papers(places & TITLE, *names_itself).repeat(self._lengths)
        weights *= self._units.weights.take(self._rows)
        return np.bincount(self._mirnas, weights, len(self.per_mirna))

    def companions(self) -> Array:
        """By row of `pairs`: about how many of the papers name that very disease."""
        links, some = self._model.corpus.diseases, sample(self._matches.papers)
        rows = links.rows_of_papers(some)
        named = links.mesh_id.codes.take(rows.compress(~links.negated.take(rows)))
        return _by_row(self._model, links.mesh_id.names, named) * (self.count / max(len(some), 1))


class Summed:
    """The counted papers of one disease, for which the model keeps the same figures."""

    def __init__(self, model: Model, mesh_id: str) -> None:
        self._model, self._mesh_id = model, mesh_id
        self._cells = model.contents.companions.cells_of(mesh_id)
        counts = model.contents.companions.counts[self._cells, 0]
        self.count = int(counts[0]) if len(counts) else 0  # ANY sorts first
        self.per_mirna = self._row_of(pairs(model).tally)

    def weights(self) -> Array:
        return self._row_of(self._model.contents.weights)

    def companions(self) -> Array:
        tally, cells = self._model.contents.companions, self._cells
        columns, papers = tally.columns.codes[cells], tally.counts[cells, 0]
        return _by_row(self._model, tally.columns.names, columns, papers)

    def _row_of(self, tally: Tally) -> Array:
        return profiles.of_row(self._model, tally, self._mesh_id)


@dataclass(frozen=True, eq=False)
class Reported:
    parts: Parts  # less what no paper says
    unknown: list[str]
    facets: dict[str, Matches]  # by single word or name, where there are several
    papers: Matched | Summed  # those that have every part


def report(model: Model, diseases: DiseaseVocabulary, asked: Parts) -> Reported:
    if len(asked) == 1 and asked[0].kind == "disease":
        summed = Summed(model, asked[0].ids[0])
        return Reported(asked, [] if summed.count else [asked[0].label], {}, summed)
    found, facets, unknown = _match(model, diseases, asked)
    matches = matching.in_all(list(found.values())) if found else matching.NOTHING
    parts = tuple(found)
    return Reported(
        parts, unknown, facets if len(facets) > 1 else {}, Matched(model, matches, parts)
    )


def _match(
    model: Model, diseases: DiseaseVocabulary, asked: Parts
) -> tuple[dict[Part, Matches], dict[str, Matches], list[str]]:
    """The counted papers of each part and of each word or name, and the labels that have none.

    A disease with no paper stays, as its place in the tree still says something.
    """
    found, unknown = {}, []
    facets: dict[str, Matches] = {}
    for part in asked:
        pieces = _pieces(model, diseases, part)
        missing = [label for label, each in pieces.items() if not len(each.papers)]
        unknown += missing
        if len(missing) == len(pieces) and part.kind != "disease":
            continue
        if missing and part.kind == "phrase":
            part = reading.phrase([word for word in pieces if word not in missing])
            pieces = _pieces(model, diseases, part)
        facets |= {label: each for label, each in pieces.items() if len(each.papers)}
        together = matching.in_all(list(pieces.values()))
        found[part] = together.where(together.places != 0) if len(pieces) > 1 else together
    return found, facets, unknown


def _pieces(model: Model, diseases: DiseaseVocabulary, part: Part) -> dict[str, Matches]:
    if part.kind == "phrase":
        return matching.of_words(model, part.words, counted=True)
    matches = matching.of_part(model, diseases, part)
    return {part.label: matches.where(model.corpus.papers.counted.take(matches.papers))}


@per_model
def _units(model: Model, affirmed: bool) -> weighing.Units:
    build = partial(weighing.units, model.corpus, affirmed)
    return derived(model, f"units-{affirmed:d}", weighing.Units, build)


def _by_row(model: Model, mesh_ids: Names, codes: Array, papers: Array | None = None) -> Array:
    """A descriptor that has no row goes to the margin."""
    rows = rows_in_pairs(model, mesh_ids).take(codes)
    return np.bincount(np.maximum(rows, 0), papers, len(pairs(model).tally.rows)).astype(float)


def sample(papers: Array) -> Array:
    return papers[:: len(papers) // SAMPLE + 1]
