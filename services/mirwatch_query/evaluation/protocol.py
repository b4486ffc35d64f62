"""The two tests of a ranking of miRNAs for a disease.

Known: does it find what curators had recorded by the model's time? Future: among the miRNAs that
neither the model's papers nor the curators had tied to the disease, does it find the later ones?
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mirwatch.api import catalog
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import PAPERS, Associations
from mirwatch_query import pairs, walk
from mirwatch_query.answering import ask
from mirwatch_query.context import Context
from mirwatch_query.evaluation.gold import Pair
from mirwatch_query.evaluation.measures import auc, average_precision

FEWEST_POSITIVES = 5

Ranker: TypeAlias = Callable[[str], Mapping[str, float]]  # from a MeSH id to miRNAs' scores


@dataclass(frozen=True, eq=False)
class Case:
    mesh_id: str
    mirnas: list[str]  # those that compete
    positive: Array


class Score(NamedTuple):
    auc: float
    average_precision: float


@dataclass(frozen=True)
class Cutoff:
    """The model's time. A year decides where there is one on both sides, and else the PMID."""

    pmid: int
    year: int | None = None

    def covers(self, pair: Pair) -> bool:
        return pair.year <= self.year if pair.year and self.year else pair.pmid <= self.pmid


def known(table: Associations, gold: Sequence[Pair], cutoff: Cutoff) -> list[Case]:
    mirnas = list(_papers(table))
    earlier = _by_disease(filter(cutoff.covers, gold))
    return _usable(table, (_case(mesh_id, mirnas, found) for mesh_id, found in earlier.items()))


def future(table: Associations, gold: Sequence[Pair], cutoff: Cutoff) -> list[Case]:
    mirnas, linked = list(_papers(table)), shared_papers(table)
    earlier = _by_disease(filter(cutoff.covers, gold))

    def case(mesh_id: str, found: set[str]) -> Case:
        taken = earlier.get(mesh_id, set()).union(linked(mesh_id))
        return _case(mesh_id, [mirna for mirna in mirnas if mirna not in taken], found)

    return _usable(table, (case(*each) for each in _by_disease(gold).items()))


def _by_disease(gold: Iterable[Pair]) -> dict[str, set[str]]:
    mirnas = defaultdict(set)
    for pair in gold:
        if pair.mesh_id:
            mirnas[pair.mesh_id].add(pair.mirna)
    return dict(sorted(mirnas.items()))


def _case(mesh_id: str, mirnas: list[str], found: set[str]) -> Case:
    return Case(mesh_id, mirnas, np.array([mirna in found for mirna in mirnas], bool))


def _usable(table: Associations, cases: Iterable[Case]) -> list[Case]:
    return [
        case
        for case in cases
        if FEWEST_POSITIVES <= case.positive.sum() < len(case.mirnas)
        and len(pairs.cells(table, case.mesh_id))
    ]


def score(case: Case, ranker: Ranker) -> Score:
    """The miRNAs that the ranker leaves out tie last."""
    ranked = ranker(case.mesh_id)
    scores = np.array([ranked.get(mirna, -np.inf) for mirna in case.mirnas], float)
    return Score(auc(scores, case.positive), average_precision(scores, case.positive))


def mean_score(cases: Iterable[Case], ranker: Ranker) -> Score:
    """The mean AUC and the MAP."""
    return Score(*map(fmean, zip(*(score(case, ranker) for case in cases), strict=True)))


def by_query(context: Context, name: str, **params: Any) -> Ranker:
    """The scores that a query such as `search` gives its users."""
    query = catalog.find(name)

    def ranker(mesh_id: str) -> dict[str, float]:
        answer = ask(context, query.parse({str(query.main): mesh_id, "limit": 0, **params}))
        return {row["mirna"]: row["score"] for row in answer["rows"]}

    return ranker


def popularity(table: Associations) -> Ranker:
    """The baseline: a miRNA's number of papers, whatever the disease."""
    papers = _papers(table)
    return lambda _: papers


def shared_papers(table: Associations) -> Ranker:
    def ranker(mesh_id: str) -> dict[str, float]:
        cells, tally = pairs.cells(table, mesh_id), table.tally
        mirnas = [tally.columns.names.all[code] for code in tally.columns.codes[cells]]
        return dict(zip(mirnas, tally.counts[cells, PAPERS].tolist(), strict=True))

    return ranker


def by_walk(graph: walk.Network) -> Ranker:
    """Unlike `candidates`, this also ranks the disease's own miRNAs."""

    def ranker(mesh_id: str) -> dict[str, float]:
        scores = walk.walk(graph, graph.mirnas_of(mesh_id))
        return dict(zip(graph.mirnas.all, scores.tolist(), strict=True))

    return ranker


def _papers(table: Associations) -> dict[str, float]:
    """The number of counted papers of each miRNA that has any. The first column is the margin."""
    counts = zip(table.tally.columns.names.all[1:], table.mirna_papers[1:].tolist(), strict=True)
    return {mirna: papers for mirna, papers in counts if papers}
