"""The sentence of a paper that best shows a link, and what to highlight in it."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from mirwatch.api.queries.evidence import Highlight
from mirwatch.tags import Mention, MirnaLink, Tags, place
from mirwatch.text import terms

_WORD = re.compile(r"\w+(?:[-‐‑‒–−]\w+)*")


@dataclass(frozen=True)
class Focus:
    """What the reader is after, besides the miRNA."""

    mesh_ids: Collection[str] = frozenset()
    words: frozenset[str] = frozenset()


def quote(tags: Tags, links: Sequence[MirnaLink], focus: Focus) -> tuple[str, list[Highlight]]:
    start, end = tags.sentence_span(best_sentence(tags, links, focus))
    return tags.text[start:end], highlights(tags, start, end, links, focus)


def best_sentence(tags: Tags, links: Sequence[MirnaLink], focus: Focus) -> int:
    """Best is one that names the miRNA, holds the words, gives the direction, names the disease."""
    directed = {link.direction_sentence for link in links if link.direction}
    diseases = [each for each in tags.diseases if each.mesh_id in focus.mesh_ids]

    def merit(index: int) -> tuple[bool, int, bool, bool]:
        sentence = tags.text[slice(*tags.sentence_span(index))] if focus.words else ""
        return (
            any(link.places & place(index) for link in links),
            len(focus.words.intersection(terms(sentence))) if sentence else 0,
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

    mirnas = within(tags.mirna_mentions, {link.arm for link in links})
    diseases = within(tags.disease_mentions, focus.mesh_ids)
    marks = [Highlight(kind="mirna", start=a, end=b) for a, b in mirnas]
    marks += (Highlight(kind="disease", start=a, end=b) for a, b in diseases)
    words = _word_spans(tags.text[start:end], focus.words) if focus.words else ()
    marks += (Highlight(kind="term", start=a, end=b) for a, b in words)
    return sorted(marks, key=lambda mark: mark["start"])


def _word_spans(text: str, words: frozenset[str]) -> Iterator[tuple[int, int]]:
    return (match.span() for match in _WORD.finditer(text) if words.intersection(terms(match[0])))
