"""Look for the names of several dictionaries in one pass, which costs little more than for one."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Protocol

from ahocorasick_rs import BytesAhoCorasick

from mirwatch.names.folding import fold
from mirwatch.tags import Mention

Hit = tuple[int, int, int]  # the index of a sign, its start and its end


class Dictionary(Hashable, Protocol):
    signs: list[str]  # stretches of folded text that show where a name may be

    def read(self, text: str, folded: str, hits: list[Hit]) -> list[Mention]:
        """The mentions at the hits, which come by end, and for one end the longest first.

        Both texts have a space added at each end, so that every word lies between two. The hits
        count the first of them and the mentions do not.
        """


def look_up(text: str, *dictionaries: Dictionary) -> list[list[Mention]]:
    """What each dictionary finds in the text."""
    automaton, ranges = _automaton(dictionaries)
    text = f" {text} "
    folded = fold(text)
    hits = automaton.find_matches_as_indexes(folded.encode(), overlapping=True)
    found = []
    for dictionary, (first, last) in zip(dictionaries, ranges, strict=True):
        own = [(sign - first, start, end) for sign, start, end in hits if first <= sign < last]
        found.append(dictionary.read(text, folded, own))
    return found


@lru_cache(maxsize=4)
def _automaton(
    dictionaries: tuple[Dictionary, ...],
) -> tuple[BytesAhoCorasick, list[tuple[int, int]]]:
    """One automaton for all signs, and the indexes that are each dictionary's."""
    signs: list[str] = []
    ranges = []
    for dictionary in dictionaries:
        first = len(signs)
        signs += dictionary.signs
        ranges.append((first, len(signs)))
    return BytesAhoCorasick(map(str.encode, signs)), ranges
