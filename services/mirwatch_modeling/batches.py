"""From tagged papers to the columns that a model is made of."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from operator import attrgetter
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from mirwatch.snapshot.columns import Array, Coded, Names, Tally, run_starts, starts_of
from mirwatch.snapshot.corpus import ConceptLinks, Corpus, DiseaseLinks, MirnaLinks, Papers
from mirwatch.snapshot.model import Segment
from mirwatch.tags import LAST_PLACE, SENTENCE_BREAK, Origin, Tags


@dataclass(frozen=True)
class Batch:
    """Some papers, in the same order in the corpus and in the segment."""

    corpus: Corpus
    segment: Segment

    @staticmethod
    def of(tagged: Mapping[int, Tags]) -> "Batch":
        ids = sorted(tagged, key=lambda tags_id: tagged[tags_id].pmid)
        papers = [tagged[tags_id] for tags_id in ids]
        tags_ids = np.array(ids, np.int64)
        return Batch(_corpus(tags_ids, papers), _segment(tags_ids, papers))

    def count_terms(self, chosen: Array) -> Tally:
        """Terms x miRNAs over the chosen papers: a miRNA's document is all its papers together."""
        links, segment = self.corpus.mirnas, self.segment
        own = chosen[links.paper] & (links.origin != Origin.MEMBER.value)
        documents = csr_array(
            (np.ones(own.sum(), bool), (links.paper[own], links.mirna.codes[own])),
            shape=(len(chosen), len(links.mirna.names)),
        )
        terms = csr_array(
            (segment.counts.astype(np.int32), segment.papers, segment.starts),
            shape=(len(segment.terms), len(chosen)),
        )
        sums = (terms @ documents).tocsc().tocsr()  # the quickest way to order each row
        columns = Coded(links.mirna.names, sums.indices)
        return Tally.of(segment.terms, sums.indptr, columns, sums.data[:, None])


def _column(items: Sequence[Any], field: str, dtype: type) -> Array:
    return np.fromiter(map(attrgetter(field), items), dtype, len(items))


def _coded(items: Sequence[Any], field: str) -> Coded:
    return Coded.of(list(map(attrgetter(field), items)))


def _days(dates: Iterable[str]) -> Array:
    return np.array([each or "1970" for each in dates], "datetime64[D]").astype(np.int32)


def _links(of_each: Iterable[Sequence[Any]]) -> tuple[list[Any], Array, Array]:
    """Every paper's links in one list, with the two columns that all links have."""
    lists = list(of_each)
    links = [link for some in lists for link in some]
    paper = np.repeat(np.arange(len(lists), dtype=np.int32), list(map(len, lists)))
    return links, paper, _column(links, "places", np.uint32)


def _corpus(tags_ids: Array, papers: list[Tags]) -> Corpus:
    mirnas, *of_mirnas = _links(tags.mirnas for tags in papers)
    diseases, *of_diseases = _links(tags.diseases for tags in papers)
    concepts, *of_concepts = _links(tags.concepts for tags in papers)
    named = [len({x.mirna for x in tags.mirnas if x.origin != Origin.MEMBER}) for tags in papers]
    return Corpus(
        Papers(
            pmid=_column(papers, "pmid", np.int64),
            tags_id=tags_ids,
            year=np.array([tags.year or 0 for tags in papers], np.int16),
            entered=_days(tags.entered or str(tags.year or "") for tags in papers),
            flagged=_days(tags.flagged for tags in papers),
            standing=_column(papers, "standing", np.int8),
            review=_column(papers, "review", bool),
            indexed=_column(papers, "indexed", bool),
            named=np.array(named, np.int32),
        ),
        MirnaLinks(
            of_mirnas[0],
            of_mirnas[1],
            arm=_coded(mirnas, "arm"),
            mirna=_coded(mirnas, "mirna"),
            family=_coded(mirnas, "family"),
            origin=_column(mirnas, "origin", np.uint8),
            direction=_column(mirnas, "direction", np.int8),
            negated=_column(mirnas, "negated", bool),
        ),
        DiseaseLinks(
            of_diseases[0],
            of_diseases[1],
            mesh_id=_coded(diseases, "mesh_id"),
            source=_column(diseases, "source", np.uint8),
            negated=_column(diseases, "negated", bool),
        ),
        ConceptLinks(of_concepts[0], of_concepts[1], id=_coded(concepts, "id")),
    )


def _segment(tags_ids: Array, papers: list[Tags]) -> Segment:
    seen: dict[str, int] = defaultdict(count(1).__next__, {SENTENCE_BREAK: 0})
    tokens: list[int] = []
    ends = []
    for tags in papers:
        tokens += map(seen.__getitem__, tags.terms.split())
        ends.append(len(tokens))
    token = np.fromiter(tokens, np.int32, len(tokens))
    bounds = np.array([0, *ends])
    breaks = np.concatenate([[0], np.cumsum(token == 0)])
    sentence = breaks[1:] - np.repeat(breaks[bounds[:-1]], np.diff(bounds))
    paper = np.repeat(np.arange(len(papers)), np.diff(bounds))

    terms = Names.of(sorted(seen.keys() - {SENTENCE_BREAK}))
    code = np.zeros(len(seen), np.int64)
    code[[seen[term] for term in terms.all]] = np.arange(len(terms))
    # One sortable number per occurrence: 32 bits of term, 27 of paper, 5 of sentence.
    occurrences = np.sort(
        (code[token] << 32 | paper << 5 | np.minimum(sentence, LAST_PLACE))[token > 0]
    )
    first = run_starts(occurrences >> 5)
    places = np.uint32(1) << (occurrences & LAST_PLACE).astype(np.uint32)
    return Segment(
        tags_ids,
        terms,
        starts=starts_of(occurrences[first] >> 32, len(terms)),
        papers=((occurrences[first] & 0xFFFF_FFFF) >> 5).astype(np.int32),
        places=np.bitwise_or.reduceat(places, first),
        counts=np.minimum(np.diff(first, append=len(occurrences)), 0xFF).astype(np.uint8),
    )
