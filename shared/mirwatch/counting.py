"""Counting the papers that miRNAs and diseases share, and testing the counts.

Every count is a sum over papers, so the tally of a changed corpus is the old tally plus that of the
papers that came, minus that of the papers that went.
"""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

from mirwatch.names.disease_panels import NCI20
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Array, Coded, Names, Tally, unite
from mirwatch.snapshot.corpus import Corpus, LinkFilter
from mirwatch.snapshot.model import ANY, Associations
from mirwatch.stats import benjamini_hochberg, fisher_log_p
from mirwatch.tags import PANELS, Direction

Grouping: TypeAlias = Callable[[str], Iterable[str]]  # the rows that a descriptor counts for


@lru_cache(maxsize=len(PANELS))
def grouping(vocabulary: DiseaseVocabulary, panel: str) -> Grouping:
    """A paper counts for its disease's ancestors too, or for the panel's cancers that hold it."""

    @cache
    def ancestors(mesh_id: str) -> Iterable[str]:
        return vocabulary.ancestors(mesh_id) if mesh_id in vocabulary.names else ()

    @cache
    def cancers(mesh_id: str) -> Iterable[str]:
        above = set(ancestors(mesh_id))
        return tuple(label for label, members in NCI20.items() if not above.isdisjoint(members))

    return cancers if panel == "nci20" else ancestors


def count_pairs(corpus: Corpus, mirnas: Coded, groups: Grouping, links: LinkFilter) -> Tally:
    """Groups of diseases x miRNAs, with the margins under ANY. `mirnas` names each miRNA link."""
    names, (_, recoded) = unite([Names.of([ANY]), mirnas.names])
    # A unit is one miRNA in one paper, however many of its arms or members the paper names.
    keys, unit = np.unique(
        corpus.mirnas.paper.astype(np.int64) * len(names) + recoded[mirnas.codes],
        return_inverse=True,
    )
    paper, column = np.divmod(keys, len(names))
    direction = np.sign(np.bincount(unit, corpus.mirnas.direction, len(keys)))

    rows, membership = membership_of(corpus.diseases.mesh_id.names, groups)
    mirna_rows, disease_rows = links.pairs(corpus, np.arange(len(corpus.diseases)))
    linked = incidence(
        np.concatenate([np.arange(len(keys)), unit[mirna_rows]]),
        np.concatenate([np.zeros(len(keys), int), corpus.diseases.mesh_id.codes[disease_rows] + 1]),
        (len(keys), membership.shape[0]),
    )
    by_paper = incidence(paper, np.arange(len(keys)), (len(corpus.papers), len(keys)))

    eligible = links.papers(corpus)
    counted, retracted = corpus.papers.counted & eligible, corpus.papers.retracted & eligible
    of_units = (
        counted[paper],
        counted[paper] & (direction == Direction.UP),
        counted[paper] & (direction == Direction.DOWN),
        retracted[paper],
    )
    of_papers = (counted, np.zeros_like(counted), np.zeros_like(counted), retracted)
    sums = _sums(linked @ membership, column, of_units, len(names)) + _sums(
        by_paper @ linked @ membership, np.zeros(len(counted), int), of_papers, len(names)
    )
    return tally_of(sums.T, rows, names, len(of_units))


def incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> csr_array:
    """A boolean matrix: in its products, sums become "or"."""
    return csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)


def membership_of(diseases: Names, groups: Grouping) -> tuple[Names, csr_array]:
    """Descriptors x groups, after a first row for having a paper at all."""
    of_each = [[ANY], *(list(groups(mesh_id)) for mesh_id in diseases.all)]
    group = Coded.of([label for labels in of_each for label in labels])
    descriptor = np.repeat(np.arange(len(of_each)), [len(labels) for labels in of_each])
    return group.names, incidence(descriptor, group.codes, (len(of_each), len(group.names)))


def _sums(members: csr_array, column: Array, kinds: tuple[Array, ...], width: int) -> csr_array:
    """(miRNA and kind of count) x groups: how many of the rows of `members` each has."""
    kind, item = np.nonzero(kinds)
    shape = (width * len(kinds), len(column))
    picks = csr_array(
        (np.ones(len(item), np.int32), (column[item] * len(kinds) + kind, item)), shape
    )
    return picks @ members


def tally_of(sums: csr_array, rows: Names, columns: Names, kinds: int = 1) -> Tally:
    cells = csr_array(sums).tobsr(blocksize=(1, kinds))
    cells.sort_indices()
    return Tally.of(rows, cells.indptr, Coded(columns, cells.indices), cells.data[:, 0])


def assess(tally: Tally) -> Associations:
    """Test every pair. Pairs that share no paper have p = 1, and count among the tests."""
    every = np.arange(len(tally.counts))
    log_p, q = np.zeros(len(every)), np.ones(len(every))
    table = Associations(tally, log_p, q)
    cells = every[table.is_pair(every)]
    if len(cells):
        log_p[cells] = fisher_log_p(*table.tables(cells))
        tests = np.count_nonzero(table.mirna_papers[1:]) * np.count_nonzero(
            table.disease_papers[1:]
        )
        q[cells] = benjamini_hochberg(np.exp(log_p[cells]), int(tests))
    return table
