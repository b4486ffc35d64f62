"""A paper's text with its mentions sorted into sentences."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from mirwatch.tags import Mention, place
from mirwatch.text import sentence_starts, terms_by_sentence

BySentence = dict[int, list[Mention]]


@dataclass(frozen=True, slots=True)
class Sentences:
    text: str
    starts: list[int]
    spans: list[tuple[int, int]]
    terms: list[list[str]]

    @classmethod
    def of(cls, text: str) -> Self:
        starts = sentence_starts(text)
        spans = list(zip(starts, [*starts[1:], len(text)], strict=True))
        return cls(text, starts, spans, terms_by_sentence([text[a:b] for a, b in spans]))

    def sort(self, mentions: Iterable[Mention]) -> BySentence:
        """The mentions, which must be in text order, under the index of each one's sentence."""
        by_sentence: BySentence = {}
        end = 0
        for mention in mentions:
            if mention.start >= end:
                index = bisect_right(self.starts, mention.start) - 1
                end = self.spans[index][1]
                here = by_sentence[index] = []
            here.append(mention)
        return by_sentence


def places(by_sentence: BySentence) -> dict[str, int]:
    """For each id, the mask of the sentences that name it."""
    masks: dict[str, int] = {}
    for index, mentions in by_sentence.items():
        bit = place(index)
        for mention in mentions:
            masks[mention.id] = masks.get(mention.id, 0) | bit
    return masks
