"""The papers behind a miRNA-disease pair: in a model, and before the changes that led to it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import numpy as np

from mirwatch.interests import Mirna, Names, Profile
from mirwatch.records import Standing
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import DOWN, PAPERS, RETRACTED, UP, Model


class Counts(NamedTuple):
    papers: int = 0
    up: int = 0
    down: int = 0
    retracted: int = 0


class Ledger:
    """A model's counts, from which changes are taken back one by one, the last first.

    So a paper is judged by what was known when it came, however many models were skipped.
    """

    def __init__(self, model: Model) -> None:
        self._tables = {level: each["all"] for level, each in model.contents.associations.items()}
        self._undone: dict[Mirna, dict[str, list[int]]] = defaultdict(dict)
        self.complete = model.manifest.complete
        self.now = cache(self._now)

    def _now(self, mirna: Mirna, mesh_id: str) -> Counts:
        tally = self._tables[mirna.level].tally
        row, column = tally.rows.codes.get(mesh_id), tally.columns.names.codes.get(mirna.name)
        if row is None or column is None:
            return Counts()
        codes, starts = tally.columns.codes.data, tally.starts.data
        cell = bisect_left(codes, column, starts[row], end := starts[row + 1])
        is_there = cell < end and codes[cell] == column
        return Counts(*tally.counts[cell].tolist()) if is_there else Counts()

    def before(self, mirna: Mirna, mesh_id: str) -> Counts:
        now, undone = self.now(mirna, mesh_id), self._undone[mirna].get(mesh_id)
        return Counts(*map(int.__sub__, now, undone)) if undone else now

    def take_back(self, paper: Profile, mirnas: Iterable[Mirna], sign: int) -> None:
        """`sign` is 1 for tags that a change brought, and -1 for those that it replaced."""
        for mirna in mirnas:
            kinds, undone = _kinds(paper, mirna), self._undone[mirna]
            for mesh_id in paper.diseases:
                counts = undone.setdefault(mesh_id, [0, 0, 0, 0])
                for kind in kinds:
                    counts[kind] += sign


def _kinds(paper: Profile, mirna: Mirna) -> tuple[int, ...]:
    """The counts that a paper adds to."""
    if paper.tags.standing.counted:
        return ((PAPERS,), (PAPERS, UP), (PAPERS, DOWN))[paper.direction(mirna)]
    return (RETRACTED,) if paper.tags.standing is Standing.RETRACTED else ()


def linking(model: Model, names: Names, mirna: Mirna, mesh_id: str) -> Array:
    """The rows of the counted or retracted papers that link a pair, in order of PMID."""
    corpus = model.corpus
    links = corpus.mirnas.at(mirna.level).rows_of([mirna.name])
    about = corpus.diseases.mesh_id.rows_of(names.descendants(mesh_id))
    papers: Array = np.intersect1d(
        corpus.mirnas.paper[links[~corpus.mirnas.negated[links]]],
        corpus.diseases.paper[about[~corpus.diseases.negated[about]]],
    )
    linked: Array = papers[corpus.papers.counted[papers] | corpus.papers.retracted[papers]]
    return linked
