"""Which papers match the parts of a text. `search` counts them, and `evidence` lists them."""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Array, run_starts
from mirwatch.snapshot.corpus import Corpus
from mirwatch.snapshot.model import Model, per_model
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


NOTHING = Matches(np.empty(0, np.int64), np.empty(0, np.uint32))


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
    links, rows = corpus.diseases, affirming(corpus, mesh_ids)
    return _in_any([Matches(links.paper.take(rows), links.placed(rows))])


def affirming(corpus: Corpus, mesh_ids: Iterable[str]) -> Array:
    """The rows of the links that name any of the descriptors, and are no denials."""
    rows = corpus.diseases.mesh_id.rows_of(mesh_ids)
    return rows.compress(~corpus.diseases.negated.take(rows))


def of_phrase(model: Model, words: Sequence[str]) -> Matches:
    """The papers with a sentence that has all the words, in any of their spellings."""
    found = in_all(list(of_words(model, words).values()))
    return found.where(found.places != 0)


def of_words(model: Model, phrase: Sequence[str], *, counted: bool = False) -> dict[str, Matches]:
    """Each word's papers, or only those that count."""
    keys = _segment_keys(model, counted)
    return {word: _of_terms(model, keys, spelled) for word, spelled in spellings(phrase).items()}


@per_model
def _segment_keys(model: Model, counted: bool) -> list[Array]:
    """For each segment, the keys of its papers: negative for those that are not wanted."""
    wanted = model.corpus.papers.counted | (not counted)
    return [_keys(np.where(wanted[rows], rows, -1)) for rows in model.contents.segment_rows]


def _of_terms(model: Model, keys: Sequence[Array], spelled: Iterable[str]) -> Matches:
    """The papers that have any of these terms, alone or at the head of a hyphenated one."""
    bounds = [each for term in sorted(spelled) for each in (term, term + _AFTER_HYPHEN)]
    papers, places = [NOTHING.papers], [NOTHING.places]
    for segment, of_papers in zip(model.segments, keys, strict=True):
        starts = map(segment.starts.item, segment.terms.places(bounds))
        for start, end in zip(starts, starts, strict=True):  # two by two
            if start < end:
                papers.append(of_papers.take(segment.papers[start:end]))
                places.append(segment.places[start:end])
    return _merged(np.concatenate(papers) | np.concatenate(places))


def _in_any(found: Sequence[Matches]) -> Matches:
    """These may come in any order, and with a paper more than once."""
    papers, places = map(np.concatenate, zip(*found, strict=True))
    return _merged(_keys(papers) | places)


def _keys(papers: Array) -> Array:
    """Numbers that sort as the papers do, and have room for their places."""
    return papers.astype(np.int64) << 32


def _merged(keys: Array) -> Matches:
    keys.sort()
    keys = keys[keys.searchsorted(0) :]
    papers, places = keys >> 32, keys.astype(np.uint32)
    first = run_starts(papers)
    if len(first) < len(papers):
        papers, places = papers.take(first), np.bitwise_or.reduceat(places, first)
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
