"""Sets of counted papers, and how many of them each disease, gene, process and miRNA has."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Array, Names, run_starts, starts_of
from mirwatch.snapshot.corpus import Corpus
from mirwatch.snapshot.model import Associations, Model, per_model

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SAME_SHARE = 0.75  # a label that has this share of a wider one's papers says the same thing


@dataclass(frozen=True, eq=False)
class Subject:
    """The papers of some miRNA links."""

    corpus: Corpus
    links: Array  # in order, and of counted papers only

    @classmethod
    def of(cls, corpus: Corpus, mirnas: Iterable[str] | None = None) -> Self:
        """The papers on any of these miRNAs, or on any miRNA at all."""
        column = corpus.mirnas.mirna
        links = (
            np.arange(len(column.codes), dtype=np.int32)
            if mirnas is None
            else column.rows_of(mirnas)
        )
        return cls(corpus, links).within(corpus.papers.counted)

    def within(self, wanted: Array) -> Self:
        return type(self)(self.corpus, self.links[wanted[self.corpus.mirnas.paper[self.links]]])

    @cached_property
    def papers(self) -> Array:
        return _distinct(self.corpus.mirnas.paper[self.links])

    @cached_property
    def has(self) -> Array:
        """For each paper of the corpus, whether it is one of these."""
        return mask(self.corpus, self.papers)

    @cached_property
    def affirmed(self) -> Self:
        """The papers that may count for a disease, as they do more than deny a tie."""
        return type(self)(self.corpus, self.links[~self.corpus.mirnas.negated[self.links]])

    @cached_property
    def per_concept(self) -> Array:
        """By the codes of the corpus's concepts."""
        concepts = self.corpus.concepts
        return np.bincount(
            concepts.id.codes[self.has[concepts.paper]], minlength=len(concepts.id.names)
        )

    def per_mirna(self) -> Array:
        """By the codes of the corpus's miRNAs."""
        links = self.corpus.mirnas
        rows, size = links.rows_of_papers(self.papers), len(links.mirna.names)
        units = np.sort(links.paper[rows].astype(np.int64) * size + links.mirna.codes[rows])
        return np.bincount(_distinct(units) % size, minlength=size)


def mask(corpus: Corpus, papers: Array) -> Array:
    chosen = np.zeros(len(corpus.papers), bool)
    chosen[papers] = True
    return chosen


def _distinct(ordered: Array) -> Array:
    distinct: Array = ordered[run_starts(ordered)]
    return distinct


@per_model
def everything(model: Model) -> Subject:
    """The background of every count: the counted papers on any miRNA."""
    return Subject.of(model.corpus)


def pairs(model: Model) -> Associations:
    return model.contents.associations["mirna"]["all"]


@per_model
def rows_in_pairs(model: Model, mesh_ids: Names) -> Array:
    """Each descriptor's row, or -1 if it has none."""
    rows = pairs(model).tally.rows.codes
    return np.array([rows.get(each, -1) for each in mesh_ids.all], int)


@per_model
def indexed_codes(model: Model) -> Array:
    """The corpus's code of each miRNA of the semantic index."""
    return model.corpus.mirnas.mirna.names.encode(model.lsi.mirnas.all)


@per_model
def indexed_papers(model: Model) -> Array:
    """The counted papers of each miRNA of the semantic index."""
    table = pairs(model)
    papers: Array = table.mirna_papers[table.tally.columns.names.encode(model.lsi.mirnas.all)]
    return papers


@dataclass(frozen=True, eq=False)
class Tree:
    """The diseases that papers name, and the rows of `pairs` that each counts for."""

    rows: Array  # by the codes of the corpus's diseases: its own row, or -1 if it has none
    above: "csr_array"  # those codes x rows

    def count(self, corpus: Corpus, papers: Array) -> Array:
        """By row: how many of the papers are on the disease or a descendant."""
        links, chosen = corpus.diseases, _disease_links(corpus, papers)
        shape = (len(corpus.papers), len(self.rows))
        named = ordered_incidence(links.paper[chosen], links.mesh_id.codes[chosen], shape)
        return np.bincount((named @ self.above).indices, minlength=self.above.shape[1])

    def count_by_name(self, corpus: Corpus, papers: Array) -> Array:
        """By row: how many of the papers name that very disease."""
        rows = self.rows[corpus.diseases.mesh_id.codes[_disease_links(corpus, papers)]]
        return np.bincount(rows[rows >= 0], minlength=self.above.shape[1])

    def worth_naming(self, papers: Array, named: Array) -> Array:
        """Of the named rows, those whose papers are not mostly on one named kind of them."""
        own, wider = np.repeat(self.rows, np.diff(self.above.indptr)), self.above.indices
        covers = (own >= 0) & (own != wider) & named[own]
        covers &= papers[own] >= SAME_SHARE * papers[wider]
        wanted: Array = named & (papers > 0)
        wanted[wider[covers]] = False
        return wanted


def _disease_links(corpus: Corpus, papers: Array) -> Array:
    return np.flatnonzero(mask(corpus, papers)[corpus.diseases.paper] & ~corpus.diseases.negated)


@per_model
def tree(model: Model, vocabulary: DiseaseVocabulary) -> Tree:
    rows, named = pairs(model).tally.rows.codes, model.corpus.diseases.mesh_id.names.all
    above = [[rows[x] for x in vocabulary.ancestors(each) if x in rows] for each in named]
    descriptor = np.repeat(np.arange(len(named)), list(map(len, above)))
    ancestor = np.array([row for some in above for row in some], int)
    own = rows_in_pairs(model, model.corpus.diseases.mesh_id.names)
    return Tree(own, ordered_incidence(descriptor, ancestor, (len(named), len(rows))))


def ordered_incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> "csr_array":
    """A boolean matrix, from cells in order of row."""
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(rows), bool), columns, starts_of(rows, shape[0])), shape=shape)
