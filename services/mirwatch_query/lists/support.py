"""The papers behind each of many miRNAs, found in one pass over the model's links."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mirwatch import quoting
from mirwatch.api.queries.report import Quote
from mirwatch.records import Standing
from mirwatch.snapshot.columns import Array, run_starts
from mirwatch.snapshot.corpus import Corpus, LinkFilter
from mirwatch.tags import Origin, Tags
from mirwatch_query.context import Context


@dataclass(frozen=True, eq=False)
class Support:
    """One miRNA's links, the most quotable first."""

    corpus: Corpus
    links: Array  # of counted papers, on the disease if there is one
    anywhere: Array  # of counted papers
    retracted: int

    def papers(self, links: Array) -> int:
        return len(set(self.corpus.mirnas.paper[links].tolist()))

    def of_arms(self, arms: Iterable[str]) -> Array:
        """A link that gives no arm has the miRNA's own name in place of one."""
        column = self.corpus.mirnas.arm
        codes = [column.names.codes.get(arm, -1) for arm in arms]
        return np.compress((column.codes[self.links, None] == codes).any(axis=1), self.links)

    def directions(self, links: Array) -> tuple[int, int]:
        """How many of the links' papers say up, and how many down."""
        _, paper = np.unique(self.corpus.mirnas.paper[links], return_inverse=True)
        sums = np.bincount(paper, self.corpus.mirnas.direction[links])
        return int((sums > 0).sum()), int((sums < 0).sum())

    def quotable(self, most: int) -> list[int]:
        """The best few links of each arm, the best first."""
        links = self.links if len(self.links) else self.anywhere
        arms = self.corpus.mirnas.arm.codes[links]
        best = (place for arm in np.unique(arms) for place in np.flatnonzero(arms == arm)[:most])
        return [int(links[place]) for place in sorted(best)]


def find(corpus: Corpus, names: Collection[str], mesh_ids: frozenset[str]) -> dict[str, Support]:
    mirnas, papers = corpus.mirnas, corpus.papers
    tied, together = _ties(corpus, mesh_ids)
    links = _in_order(corpus, mirnas.mirna.rows_of(names), together)
    codes = mirnas.mirna.codes[links]
    found = dict.fromkeys(names, Support(corpus, links[:0], links[:0], 0))
    for start, end in pairwise([*run_starts(codes).tolist(), len(links)]):
        own = links[start:end]
        paper = mirnas.paper[own]
        counted, withdrawn = papers.counted[paper], paper[papers.retracted[paper] & tied[own]]
        support = Support(corpus, own[counted & tied[own]], own[counted], len(set(withdrawn)))
        found[mirnas.mirna.names.all[codes[start]]] = support
    return found


def _ties(corpus: Corpus, mesh_ids: frozenset[str]) -> tuple[Array, Array]:
    """For each miRNA link: whether it counts for the disease, and shares a sentence with it."""
    tied, together = np.full(len(corpus.mirnas), not mesh_ids), np.zeros(len(corpus.mirnas), bool)
    mirnas, diseases = LinkFilter().pairs(corpus, corpus.diseases.mesh_id.rows_of(mesh_ids))
    tied[mirnas] = True
    together[mirnas[corpus.mirnas.places[mirnas] & corpus.diseases.places[diseases] != 0]] = True
    return tied, together


def _in_order(corpus: Corpus, links: Array, together: Array) -> Array:
    """By miRNA, and then by how well one sentence will stand for the paper."""
    mirnas = corpus.mirnas
    paper = mirnas.paper[links]
    keys = (
        mirnas.mirna.codes[links],
        mirnas.negated[links] | (mirnas.origin[links] & Origin.NAMED.value == 0),
        ~together[links],
        mirnas.direction[links] == 0,
        np.minimum(corpus.papers.named[paper], 3),
        -paper,
    )
    ordered: Array = links[np.lexsort(keys[::-1])]
    return ordered


def quotes(context: Context, links: list[int], mesh_ids: frozenset[str]) -> dict[int, Quote]:
    mirnas = context.model.corpus.mirnas
    papers = mirnas.paper[links]
    tagged, focus = context.tags(papers.tolist()), quoting.Focus(mesh_ids)
    firsts = mirnas.bounds(papers)[0].tolist()
    return {
        link: _quote(tagged[paper], link - first, focus)
        for link, paper, first in zip(links, papers.tolist(), firsts, strict=True)
    }


def _quote(tags: Tags, index: int, focus: quoting.Focus) -> Quote:
    link = tags.mirnas[index]
    sentence, highlights = quoting.quote(tags, [link], focus)
    return {
        "arm": link.arm if link.arm != link.mirna else None,
        "pmid": tags.pmid,
        "year": tags.year,
        "sentence": sentence,
        "highlights": highlights,
        "direction": (None, "up", "down")[link.direction],
        "concern": tags.standing is Standing.CONCERN,
    }
