"""Look for the names of several dictionaries in one pass, which costs little more than for one."""

from collections.abc import Iterable
from typing import Protocol

from ahocorasick_rs import BytesAhoCorasick

from mirwatch.names.folding import fold
from mirwatch.tags import Mention

Hit = tuple[int, int, int]  # the index of a sign, its start and its end


class Dictionary(Protocol):
    def signs(self) -> Iterable[str]:
        """The stretches of folded text that show where a name may be."""

    def read(self, text: str, folded: str, hits: list[Hit]) -> list[Mention]:
        """The mentions at the hits, which come by end, and for one end the longest first.

        Both texts have a space added at each end, so that every word lies between two. The hits
        count the first of them and the mentions do not.
        """


class Finder:
    """One automaton for the signs of all its dictionaries."""

    def __init__(self, *dictionaries: Dictionary) -> None:
        signs: list[str] = []
        self._shares = []
        for dictionary in dictionaries:
            first = len(signs)
            signs += dictionary.signs()
            self._shares.append((dictionary, first, len(signs)))
        self._automaton = BytesAhoCorasick(map(str.encode, signs))

    def find(self, text: str) -> list[list[Mention]]:
        """What each dictionary finds in the text."""
        text = f" {text} "
        folded = fold(text)
        hits = self._automaton.find_matches_as_indexes(folded.encode(), overlapping=True)
        found = []
        for dictionary, first, last in self._shares:
            own = [(sign - first, start, end) for sign, start, end in hits if first <= sign < last]
            found.append(dictionary.read(text, folded, own))
        return found
