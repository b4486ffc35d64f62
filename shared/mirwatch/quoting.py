"""The sentence of a paper that best shows a link, and what to highlight in it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from mirwatch.api.queries.evidence import Highlight
from mirwatch.names.concept_mentions import find_concepts
from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.tags import Mention, MirnaLink, Tags, place
from mirwatch.text import terms
from mirwatch.word_forms import heads, spellings

_WORD = re.compile(r"\w+(?:[-‐‑‒–−]\w+)*")


@dataclass(frozen=True)
class Focus:
    """What the reader is after, besides the miRNA."""

    mesh_ids: Collection[str] = frozenset()
    phrases: Collection[Sequence[str]] = ()  # each as its words
    concept_ids: Collection[str] = ()
    other_mirnas: Collection[str] = ()

    @cached_property
    def _words(self) -> dict[str, str]:
        spelled = (each for phrase in self.phrases for each in spellings(phrase).items())
        return {spelling: word for word, some in spelled for spelling in sorted(some)}

    def words_in(self, text: str) -> set[str]:
        """The words of the phrases that the text holds, in any spelling."""
        found = (head for term in terms(text) for head in heads(term))
        return {self._words[head] for head in found if head in self._words}


def quote(tags: Tags, links: Sequence[MirnaLink], focus: Focus) -> tuple[str, list[Highlight]]:
    start, end = tags.sentence_span(best_sentence(tags, links, focus))
    return tags.text[start:end], highlights(tags, start, end, links, focus)


def best_sentence(tags: Tags, links: Sequence[MirnaLink], focus: Focus) -> int:
    """Best is one that names the miRNA, holds the words, gives the direction, names the disease."""
    directed = {link.direction_sentence for link in links if link.direction}
    diseases = [each for each in tags.diseases if each.mesh_id in focus.mesh_ids]
    named = [each.places for each in tags.concepts if each.id in focus.concept_ids]
    named += [each.places for each in tags.mirnas if each.mirna in focus.other_mirnas]

    def merit(index: int) -> tuple[bool, int, bool, bool]:
        words = (
            focus.words_in(tags.text[slice(*tags.sentence_span(index))]) if focus.phrases else ()
        )
        return (
            any(link.places & place(index) for link in links),
            len(words) + sum(bool(places & place(index)) for places in named),
            index in directed,
            any(each.places & place(index) for each in diseases),
        )

    return max(range(len(tags.sentences)), key=merit)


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
        yield from (match.span() for match in _WORD.finditer(text) if focus.words_in(match[0]))


@cache
def _alone(concept_id: str) -> ConceptVocabulary:
    """Preparing to find all concepts would take longer than the query."""
    return ConceptVocabulary([ConceptVocabulary.bundled().concepts[concept_id]])
