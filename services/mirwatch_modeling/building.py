"""The next model, from the last one and the papers that came and went."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

from mirwatch.counting import assess, count_pairs, grouping
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Tally
from mirwatch.snapshot.corpus import Corpus, LinkFilter
from mirwatch.snapshot.model import Associations, Contents, Model, Segment
from mirwatch.store.database import chunked
from mirwatch.tags import LEVELS, PANELS, Level, Panel, Tags
from mirwatch_modeling import disease_sums, lsi, segments
from mirwatch_modeling.batches import Batch
from mirwatch_modeling.tallies import plus

TagsLoader: TypeAlias = Callable[[list[int]], Mapping[int, Tags]]

BATCH_PAPERS = 30_000  # whose tags are in memory at once


@dataclass
class Sums:
    """The additive part of a model."""

    pairs: dict[tuple[Level, Panel], Tally]
    weights: Tally
    companions: Tally
    terms: Tally
    limit: int  # the outlier limit under which `terms` is counted

    @staticmethod
    def of(model: Model) -> "Sums":
        contents, tables = model.contents, model.contents.associations
        pairs = {(level, p): tables[level][p].tally for level in LEVELS for p in PANELS}
        return Sums(
            pairs, contents.weights, contents.companions, model.lsi.tally, model.lsi.outlier_limit
        )

    @staticmethod
    def empty(diseases: DiseaseVocabulary) -> "Sums":
        return Sums.count(Batch.of({}), diseases, lsi.LOWEST_OUTLIER_LIMIT)

    @staticmethod
    def count(batch: Batch, diseases: DiseaseVocabulary, limit: int) -> "Sums":
        corpus = batch.corpus
        return Sums(
            _count_pairs(corpus, diseases),
            *disease_sums.count(corpus, grouping(diseases, "all")),
            batch.count_terms(corpus.papers.counted & (corpus.papers.named < limit)),
            limit,
        )

    def add(self, other: "Sums", sign: int) -> None:
        """Table by table, so that only one is held twice."""
        for key, tally in other.pairs.items():
            self.pairs[key] = plus(self.pairs[key], tally, sign)
        self.weights = plus(self.weights, other.weights, sign)
        self.companions = plus(self.companions, other.companions, sign)
        self.terms = plus(self.terms, other.terms, sign)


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
        sums.add(Sums.count(batch, diseases, sums.limit), -1)
    for batch in _batches(added, load):
        sums.add(Sums.count(batch, diseases, sums.limit), +1)
        parts.append(batch.corpus)
        index.append(batch.segment)
    corpus = Corpus.join(parts, without=removed)
    _move_outlier_limit(sums, corpus, load)

    with ThreadPoolExecutor(1) as thread:  # the fit starts with steps that use only one core
        tested = thread.submit(_test_pairs, sums)
        fitted = lsi.fit(sums.terms, sums.limit)
    index = segments.compact(index, corpus.papers.tags_id)
    rows = segments.locate(index, corpus.papers.tags_id)
    return Contents(corpus, tested.result(), sums.weights, sums.companions, fitted, rows), index


def _test_pairs(sums: Sums) -> dict[str, dict[str, Associations]]:
    return {level: {p: assess(sums.pairs[level, p]) for p in PANELS} for level in LEVELS}


def _batches(tags_ids: Iterable[int], load: TagsLoader) -> Iterator[Batch]:
    return (Batch.of(load(some)) for some in chunked(tags_ids, BATCH_PAPERS))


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
        sums.terms = plus(sums.terms, terms, 1 if limit > sums.limit else -1)
    sums.limit = limit
