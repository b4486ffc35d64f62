"""miRLiN's three tests of the semantic index (Roy et al. 2016), each beside popularity.

A disease is its name as the curators wrote it, with those of its miRNAs that the index has. Each
test yields the disease, the method and the AUC.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import rankdata

from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Model
from mirwatch.text import terms
from mirwatch_query import semantic
from mirwatch_query.context import best_first
from mirwatch_query.evaluation.gold import Pair
from mirwatch_query.evaluation.measures import auc

TOP_TERMS = 300
METHODS = ("lsi", "co-occurrence", "popularity")


class Group(NamedTuple):
    """A disease, with its codes in the index."""

    name: str
    terms: list[int]
    mirnas: list[int]


Results: TypeAlias = Iterator[tuple[Group, str, float]]


def groups_of(model: Model, gold: Sequence[Pair]) -> list[Group]:
    lsi, mirnas = model.lsi, defaultdict(set)
    for pair in gold:
        if pair.mirna in lsi.mirnas.codes:
            mirnas[pair.disease].add(lsi.mirnas.codes[pair.mirna])

    def indexed(name: str) -> list[int]:
        return sorted({code for code in map(lsi.terms.find, terms(name)) if code is not None})

    return [Group(name, indexed(name), sorted(mirnas[name])) for name in sorted(mirnas)]


def term_to_mirna(model: Model, groups: Sequence[Group]) -> Results:
    """The disease's words rank every miRNA of the index."""
    lsi, papers = model.lsi, _papers(model)
    for group in groups:
        if group.terms and len(group.mirnas) < len(papers):
            positive = np.isin(np.arange(len(papers)), group.mirnas)
            cosines = semantic.cosines_to_terms(lsi, group.terms)
            yield group, "lsi", auc(cosines, positive)
            yield group, "popularity", auc(papers, positive)


def mirna_to_term(model: Model, groups: Sequence[Group]) -> Results:
    """The disease's miRNAs rank the top 300 terms. With none of its words there, it has no AUC."""
    lsi = model.lsi
    uses = np.diff(np.concatenate([[0], np.cumsum(lsi.tally.counts[:, 0])])[lsi.tally.starts])
    commonest = best_first(uses, TOP_TERMS)
    for group in groups:
        cosines = semantic.term_cosines(model, semantic.of_mirnas(lsi, group.mirnas))
        closest = best_first(cosines, TOP_TERMS)
        for method, scores, top in (("lsi", cosines, closest), ("popularity", uses, commonest)):
            if 0 < (positive := np.isin(top, group.terms)).sum() < len(top):
                yield group, method, auc(scores[top], positive)


def cohesion(model: Model, groups: Sequence[Group]) -> Results:
    """Each of a disease's miRNAs ranks the gold standard's others; the median of those AUCs."""
    pool = np.array(sorted({mirna for group in groups for mirna in group.mirnas}), int)
    lsi, papers = model.lsi, _incidence(model)[pool]
    vectors = semantic.unit(lsi.factors[pool] * lsi.spectrum[: lsi.k])
    similarities = {
        "lsi": (vectors @ vectors.T).round(semantic.DIGITS),
        "co-occurrence": (papers @ papers.T).toarray(),
        "popularity": np.tile(_papers(model)[pool], (len(pool), 1)),
    }
    for method, similarity in similarities.items():
        # Each miRNA comes last in its own row, so the others' ranks start from 1.
        ranks = rankdata(np.where(np.eye(len(pool)), -np.inf, similarity), axis=-1) - 1
        for group in groups:
            if 1 < len(group.mirnas) < len(pool):
                yield group, method, _median_auc(ranks, np.searchsorted(pool, group.mirnas))


def _median_auc(ranks: Array, members: Array) -> float:
    """From the sum of the positives' ranks, as in the Mann-Whitney test."""
    positives, negatives = len(members) - 1, len(ranks) - len(members)
    wins = ranks[np.ix_(members, members)].sum(axis=1) - positives * (positives + 1) / 2
    return float(np.median(wins) / (positives * negatives))


def _papers(model: Model) -> Array:
    """The number of counted papers of each miRNA of the index."""
    table = model.contents.associations["mirna"]["all"]
    papers: Array = table.mirna_papers[table.tally.columns.names.encode(model.lsi.mirnas.all)]
    return papers


def _incidence(model: Model) -> csr_array:
    """The index's miRNAs x the papers that it was made of."""
    links, papers, lsi = model.corpus.mirnas, model.corpus.papers, model.lsi
    used = (papers.counted & (papers.named < lsi.outlier_limit))[links.paper]
    cells = (links.mirna.codes[used], links.paper[used])
    linked = csr_array((np.ones(used.sum(), bool), cells), (len(links.mirna.names), len(papers)))
    return linked[links.mirna.names.encode(lsi.mirnas.all)].astype(np.int32)
