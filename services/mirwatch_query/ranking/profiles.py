"""Profiles: how much each of the model's miRNAs is written about with one disease or term.

Every array here is by the codes of the corpus's miRNAs.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.snapshot.columns import Array, Names, Tally, spans
from mirwatch.snapshot.model import ANY, PAPERS, Associations, Model, per_model
from mirwatch_query.subjects import pairs

REASONS = 2  # the most profiles that a row names
SMALL_PROFILE = 5  # added to a profile's total, so that one of a paper or two has less say
BREADTH_SHARE = 0.2  # of a prior, which is thus never 0


@dataclass(frozen=True, eq=False)
class Standing:
    """How each miRNA is studied, whatever the subject."""

    names: list[str]
    papers: Array  # counted ones
    diseases: Array  # how many it shares a paper with, ancestors included
    human: Array

    @cached_property
    def paper_shares(self) -> Array:
        return shares(self.papers)

    @cached_property
    def studied(self) -> Array:
        return np.flatnonzero(self.papers)

    @cached_property
    def _breadth(self) -> Array:
        return BREADTH_SHARE * shares(self.diseases + 0.1)

    def prior(self, votes: Array) -> Array:
        """Shares of the votes, mixed with shares of all links to diseases."""
        return shares(votes) + self._breadth


@per_model
def standing(model: Model, vocabulary: MirnaVocabulary) -> Standing:
    table, names = pairs(model), model.corpus.mirnas.mirna.names.all
    tally = table.tally
    margin, codes = tally.cells_of(ANY).stop, _recode(model, tally.columns.names)
    linked = tally.columns.codes[margin:][tally.counts[margin:, PAPERS] > 0]
    by_column = (table.mirna_papers, np.bincount(linked, minlength=len(codes)))
    papers, diseases = (
        np.bincount(codes, each, len(names) + 1)[:-1].astype(int) for each in by_column
    )
    return Standing(names, papers, diseases, np.array(list(map(vocabulary.is_human, names)), bool))


def _recode(model: Model, columns: Names) -> Array:
    """The miRNA of each of a tally's columns. The margin comes after the last miRNA."""
    codes = model.corpus.mirnas.mirna.names.codes
    return np.array([codes.get(name, len(codes)) for name in columns.all], int)


_recoding = per_model(_recode)


def of_rows(model: Model, tally: Tally, rows: Array) -> Array:
    """Rows x miRNAs: the first count in each cell of these rows of a tally."""
    starts, ends = tally.starts[rows], tally.starts[rows + 1]
    cells, width = spans(starts, ends), len(model.corpus.mirnas.mirna.names) + 1
    places = _recoding(model, tally.columns.names)[tally.columns.codes[cells]]
    places += np.repeat(np.arange(len(rows)) * width, ends - starts)
    counts = np.zeros(len(rows) * width, np.float32)
    counts[places] = tally.counts[:, 0][cells]
    return counts.reshape(-1, width)[:, :-1]


def of_row(model: Model, tally: Tally, name: str) -> Array:
    """The same for one row, which the tally need not have, in whole numbers."""
    cells, counts = tally.cells_of(name), np.zeros(len(model.corpus.mirnas.mirna.names) + 1, int)
    mirnas = _recoding(model, tally.columns.names).take(tally.columns.codes[cells])
    counts[mirnas] = tally.counts[cells, 0]
    return counts[:-1]


def disease_rows(table: Associations, mesh_ids: Iterable[str]) -> Array:
    """The rows of those diseases that have one, in order."""
    codes = table.tally.rows.codes
    return np.array(sorted({codes[each] for each in mesh_ids if each in codes}), int)


def shares(values: Array) -> Array:
    divided: Array = values / (values.sum() or 1)
    return divided


@dataclass(frozen=True, eq=False)
class Reasons:
    """The profiles that did most for each miRNA."""

    labels: Sequence[str]
    votes: Array  # labels x miRNAs

    def via(self, mirnas: Array) -> list[list[str]]:
        if not len(mirnas):
            return []
        against = -self.votes.take(mirnas, axis=1).T
        strongest = against.argsort(kind="stable")[:, :REASONS]
        labels = np.array(self.labels, object)[strongest].tolist()
        voters = np.count_nonzero(against < 0, axis=1).tolist()
        return [some[:count] for some, count in zip(labels, voters, strict=True)]
