"""The latest stretch of a model's literature. Days are counted from 1970."""

from dataclasses import dataclass

import numpy as np

from mirwatch.counting import Grouping, count_pairs
from mirwatch.snapshot.columns import Array, Tally
from mirwatch.snapshot.corpus import LinkFilter
from mirwatch.snapshot.model import Model


@dataclass(frozen=True)
class Period:
    first: int
    last: int

    @staticmethod
    def latest(model: Model, days: int) -> "Period":
        """It ends with the newest paper, so that a corpus of old files has a latest period too.

        A notice does not move it, and nor does a paper of an issue that has yet to appear.
        """
        papers, today = model.corpus.papers, np.datetime64(model.manifest.built_at[:10], "D")
        has_appeared = papers.counted & (papers.entered <= today.astype(int))
        last = int(papers.entered[has_appeared].max(initial=0))
        return Period(max(1, last - days + 1), max(last, int(papers.flagged.max(initial=0))))

    def rows(self, model: Model) -> Array:
        papers = model.corpus.papers
        return np.flatnonzero(papers.counted & (papers.entered >= self.first))

    def tally(self, model: Model, groups: Grouping) -> Tally:
        corpus = model.corpus.take(self.rows(model))
        return count_pairs(corpus, corpus.mirnas.mirna, groups, LinkFilter())

    @property
    def details(self) -> dict[str, str]:
        return {"from": _iso(self.first), "to": _iso(self.last)}


def _iso(day: int) -> str:
    return str(np.datetime64(day, "D"))
