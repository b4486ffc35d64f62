"""The sentence of a paper that best shows a link, and what to highlight in it."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, reduce
from operator import or_

from mirwatch.api.queries.evidence import Highlight
from mirwatch.names.concept_mentions import find_concepts
from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.tags import SENTENCE_BREAK, Mention, MirnaLink, Tags, place
from mirwatch.text import terms
from mirwatch.word_forms import heads, spellings

_WORD = re.compile(r"\w+(?:[-‐‑‒–−]\w+)*")
_terms_of = lru_cache(1 << 14)(terms)  # of single words, which come again and again


@dataclass(frozen=True)
class Focus:
    """What the reader is after, besides the miRNA."""

    mesh_ids: Collection[str] = frozenset()
    phrases: Collection[Sequence[str]] = ()  # each as its words
    concept_ids: Collection[str] = ()
    other_mirnas: Collection[str] = ()

    @cached_property
    def _words(self) -> dict[str, str]:
        return _words_by_spelling(*map(tuple, self.phrases))

    def words_in(self, held: Sequence[str]) -> set[str]:
        """The words of the phrases that these terms hold, in any spelling."""
        found = {*held, *(head for term in held if "-" in term for head in heads(term))}
        return {self._words[each] for each in self._words.keys() & found}


@lru_cache(1 << 12)
def _words_by_spelling(*phrases: tuple[str, ...]) -> dict[str, str]:
    spelled = (each for phrase in phrases for each in spellings(phrase).items())
    return {spelling: word for word, some in spelled for spelling in sorted(some)}


def quote(tags: Tags, links: Sequence[MirnaLink], focus: Focus) -> tuple[str, list[Highlight]]:
    start, end = tags.sentence_span(best_sentence(tags, links, focus))
    return tags.text[start:end], highlights(tags, start, end, links, focus)


def best_sentence(tags: Tags, links: Sequence[MirnaLink], focus: Focus) -> int:
    """Best is one that names the miRNA, holds the words, gives the direction, names the disease."""
    directed = {link.direction_sentence for link in links if link.direction}
    diseases = _union(each.places for each in tags.diseases if each.mesh_id in focus.mesh_ids)
    named = [each.places for each in tags.concepts if each.id in focus.concept_ids]
    named += [each.places for each in tags.mirnas if each.mirna in focus.other_mirnas]
    held = tags.terms.split(SENTENCE_BREAK) if focus.phrases else ()
    naming, every = _union(link.places for link in links), range(len(tags.sentences))

    def merit(index: int) -> tuple[int, bool, bool]:
        words = focus.words_in(held[index].split()) if held else ()
        bit = place(index)
        wanted = len(words) + len([places for places in named if places & bit])
        return wanted, index in directed, bool(diseases & bit)

    return max([index for index in every if naming & place(index)] or every, key=merit)


def _union(places: Iterable[int]) -> int:
    return reduce(or_, places, 0)


def highlights(
    tags: Tags, start: int, end: int, links: Sequence[MirnaLink], focus: Focus
) -> list[Highlight]:
    """The marks within a span of the text, in order, counted from its start."""

    def within(mentions: list[Mention], ids: Collection[str]) -> list[tuple[int, int]]:
        """Those with any of the ids or, failing that, all."""
        inside = [each for each in mentions if start <= each.start < end]
        chosen = [each for each in inside if each.id in ids] or inside
        return [(each.start - start, min(each.end, end) - start) for each in chosen]

    others = [link for link in tags.mirnas if link.mirna in focus.other_mirnas]
    mirnas = within(tags.mirna_mentions, {link.arm for link in (*links, *others)})
    diseases = within(tags.disease_mentions, focus.mesh_ids)
    marks = [Highlight(kind="mirna", start=a, end=b) for a, b in mirnas]
    marks += (Highlight(kind="disease", start=a, end=b) for a, b in diseases)
    for a, b in _term_spans(tags.text[start:end], focus):
        if not any(a < mark["end"] and mark["start"] < b for mark in marks):
            marks.append(Highlight(kind="term", start=a, end=b))
    return sorted(marks, key=lambda mark: mark["start"])


def _term_spans(text: str, focus: Focus) -> Iterator[tuple[int, int]]:
    for concept_id in focus.concept_ids:
        yield from ((each.start, each.end) for each in find_concepts(text, _alone(concept_id)))
    if focus.phrases:
        yield from (x.span() for x in _WORD.finditer(text) if focus.words_in(_terms_of(x[0])))


@cache
def _alone(concept_id: str) -> ConceptVocabulary:
    """Preparing to find all concepts would take longer than the query."""
    return ConceptVocabulary([ConceptVocabulary.bundled().concepts[concept_id]])
