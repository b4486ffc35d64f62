"""Which papers match the parts of a text. `search` counts them, and `evidence` lists them."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Array, run_starts
from mirwatch.snapshot.corpus import Corpus
from mirwatch.snapshot.model import Model
from mirwatch.tags import TITLE, Source
from mirwatch.word_forms import spellings
from mirwatch_query.context import Context
from mirwatch_query.reading import Part
from mirwatch_query.subjects import mask

_AFTER_HYPHEN = "."  # so a word and its compounds sort together, and nothing else among them


class Matches(NamedTuple):
    papers: Array  # rows of the corpus, in order, counted or not
    places: Array  # the sentences that hold all that was asked for

    def where(self, wanted: Array) -> "Matches":
        return Matches(self.papers.compress(wanted), self.places.compress(wanted))


NOTHING = Matches(np.empty(0, np.int32), np.empty(0, np.uint32))


def having(context: Context, parts: Sequence[Part]) -> Array:
    """For each paper of the corpus, whether it has all the parts."""
    corpus = context.model.corpus
    matched = np.ones(len(corpus.papers), bool)
    for part in parts:
        papers = of_part(context.model, context.vocabularies.diseases, part).papers
        if not len(papers):
            context.note(f'No paper says "{part.label[:100]}".')
        matched &= mask(corpus, papers)
    return matched


def of_part(model: Model, diseases: DiseaseVocabulary, part: Part) -> Matches:
    corpus = model.corpus
    if part.kind == "phrase":
        return of_phrase(model, part.words)
    if part.kind == "disease":
        return of_descriptors(corpus, diseases.descendants(part.ids[0]))
    links = corpus.mirnas if part.kind == "mirna" else corpus.concepts
    rows = (corpus.mirnas.mirna if part.kind == "mirna" else corpus.concepts.id).rows_of(part.ids)
    tagged = Matches(links.paper[rows], links.places[rows])
    return _in_any([tagged, of_phrase(model, part.words)] if part.words else [tagged])


def of_descriptors(corpus: Corpus, mesh_ids: Iterable[str]) -> Matches:
    """A MeSH major topic is placed in the title."""
    links, rows = corpus.diseases, affirming(corpus, mesh_ids)
    is_major = links.source.take(rows) & Source.MAJOR.value != 0
    places = links.places.take(rows) | is_major * np.uint32(TITLE)
    return _in_any([Matches(links.paper.take(rows), places)])


def affirming(corpus: Corpus, mesh_ids: Iterable[str]) -> Array:
    """The rows of the links that name any of the descriptors, and are no denials."""
    rows = corpus.diseases.mesh_id.rows_of(mesh_ids)
    return rows.compress(~corpus.diseases.negated.take(rows))


def of_phrase(model: Model, words: Sequence[str]) -> Matches:
    """The papers with a sentence that has all the words, in any of their spellings."""
    found = in_all(list(of_words(model, words).values()))
    return found.where(found.places != 0)


def of_words(model: Model, phrase: Sequence[str]) -> dict[str, Matches]:
    return {word: _of_terms(model, spelled) for word, spelled in spellings(phrase).items()}


def _of_terms(model: Model, spelled: Iterable[str]) -> Matches:
    """The papers that have any of these terms, alone or at the head of a hyphenated one."""
    found = [NOTHING]
    for segment, rows in zip(model.segments, model.contents.segment_rows, strict=True):
        for term in spelled:
            first = segment.terms.place(term)
            if first < len(segment.terms) and segment.terms[first].startswith(term):
                end = segment.terms.place(term + _AFTER_HYPHEN)
                span = slice(segment.starts[first], segment.starts[end])
                found.append(Matches(rows.take(segment.papers[span]), segment.places[span]))
    merged = _in_any(found)
    return merged.where(merged.papers >= 0)


def _in_any(found: Sequence[Matches]) -> Matches:
    """These may come in any order, and with a paper more than once."""
    papers, places = map(np.concatenate, zip(*found, strict=True))
    packed = np.sort(papers.astype(np.int64) << 32 | places)
    papers, places = packed >> 32, packed.astype(np.uint32)
    first = run_starts(papers)
    if len(first) < len(papers):
        papers, places = papers[first], np.bitwise_or.reduceat(places, first)
    return Matches(papers, places)


def in_all(found: Sequence[Matches]) -> Matches:
    def both(few: Matches, many: Matches) -> Matches:
        at = np.minimum(np.searchsorted(many.papers, few.papers), len(many.papers) - 1)
        return Matches(few.papers, few.places & many.places[at]).where(
            many.papers[at] == few.papers
        )

    return reduce(both, sorted(found, key=lambda each: len(each.papers)))


def needs_affirming(parts: Iterable[Part]) -> bool:
    """Whether a paper that only denies its miRNA's tie to disease is left out."""
    return any(part.kind == "disease" for part in parts)
