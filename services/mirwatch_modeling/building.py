"""The next model, from the last one and the papers that came and went."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from mirwatch.counting import assess, count_pairs, grouping
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Tally
from mirwatch.snapshot.corpus import Corpus, LinkFilter
from mirwatch.snapshot.model import Associations, Contents, Model, Segment
from mirwatch.store.database import chunked
from mirwatch.tags import LEVELS, PANELS, Level, Panel, Tags
from mirwatch_modeling import lsi, segments
from mirwatch_modeling.batches import Batch

TagsLoader: TypeAlias = Callable[[list[int]], Mapping[int, Tags]]


@dataclass
class Sums:
    """The additive part of a model."""

    pairs: dict[tuple[Level, Panel], Tally]
    terms: Tally
    limit: int  # the outlier limit under which `terms` is counted

    @staticmethod
    def of(model: Model) -> "Sums":
        tables = model.contents.associations
        pairs = {(level, p): tables[level][p].tally for level in LEVELS for p in PANELS}
        return Sums(pairs, model.lsi.tally, model.lsi.outlier_limit)

    @staticmethod
    def empty(diseases: DiseaseVocabulary) -> "Sums":
        nothing = Batch.of({})
        no_terms = nothing.count_terms(np.empty(0, bool))
        return Sums(_count_pairs(nothing.corpus, diseases), no_terms, lsi.LOWEST_OUTLIER_LIMIT)

    def apply(self, batch: Batch, diseases: DiseaseVocabulary, sign: int) -> None:
        papers = batch.corpus.papers
        self.terms = self.terms.plus(
            batch.count_terms(papers.counted & (papers.named < self.limit)), sign
        )
        for key, tally in _count_pairs(batch.corpus, diseases).items():
            self.pairs[key] = self.pairs[key].plus(tally, sign)


def build(
    base: Model | None,
    added: Sequence[int],
    removed: Sequence[int],
    load: TagsLoader,
    diseases: DiseaseVocabulary,
) -> tuple[Contents, list[Segment]]:
    """Only the papers that changed, given by their tags ids, are read and counted."""
    sums = Sums.of(base) if base else Sums.empty(diseases)
    parts, index = ([base.corpus], list(base.segments)) if base else ([Batch.of({}).corpus], [])

    for batch in _batches(removed, load):
        sums.apply(batch, diseases, -1)
    for batch in _batches(added, load):
        sums.apply(batch, diseases, +1)
        parts.append(batch.corpus)
        index.append(batch.segment)
    corpus = Corpus.join(parts, without=removed)
    _move_outlier_limit(sums, corpus, load)

    with ThreadPoolExecutor(1) as thread:  # the fit starts with steps that use only one core
        tested = thread.submit(_test_pairs, sums)
        fitted = lsi.fit(sums.terms, sums.limit)
    index = segments.compact(index, corpus.papers.tags_id)
    rows = segments.locate(index, corpus.papers.tags_id)
    return Contents(corpus, tested.result(), fitted, rows), index


def _test_pairs(sums: Sums) -> dict[str, dict[str, Associations]]:
    return {level: {p: assess(sums.pairs[level, p]) for p in PANELS} for level in LEVELS}


def _batches(tags_ids: Iterable[int], load: TagsLoader) -> Iterator[Batch]:
    return (Batch.of(load(some)) for some in chunked(tags_ids, segments.SEGMENT_PAPERS))


def _count_pairs(corpus: Corpus, diseases: DiseaseVocabulary) -> dict[tuple[Level, Panel], Tally]:
    return {
        (level, panel): count_pairs(
            corpus, corpus.mirnas.at(level), grouping(diseases, panel), LinkFilter()
        )
        for level in LEVELS
        for panel in PANELS
    }


def _move_outlier_limit(sums: Sums, corpus: Corpus, load: TagsLoader) -> None:
    """Recount only the papers that lie between the old limit and the new."""
    papers = corpus.papers
    limit = lsi.outlier_limit(papers)
    crossed = papers.counted & ((papers.named < limit) != (papers.named < sums.limit))
    for batch in _batches(papers.tags_id[crossed].tolist(), load):
        terms = batch.count_terms(batch.corpus.papers.counted)
        sums.terms = sums.terms.plus(terms, 1 if limit > sums.limit else -1)
    sums.limit = limit
