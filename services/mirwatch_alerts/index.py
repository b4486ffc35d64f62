"""Finding the few watches that a paper may match, among many."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

from mirwatch.interests import Interest, Mirna, Names, Profile
from mirwatch.store.watches import Watch


class Listener(NamedTuple):
    watch: Watch
    interest: Interest


class _Facet:
    """Watches by their number, under the keys of which a paper must have one."""

    def __init__(self, keys_of_each: Iterable[Collection[Hashable]]) -> None:
        self.filed: dict[Hashable, set[int]] = defaultdict(set)
        self.unbound: set[int] = set()
        for number, keys in enumerate(keys_of_each):
            for numbers in [self.filed[key] for key in keys] or [self.unbound]:
                numbers.add(number)

    def passing(self, keys: Iterable[Hashable]) -> set[int]:
        return self.unbound.union(*filter(None, map(self.filed.get, keys)))


def _text_keys(interest: Interest) -> list[str]:
    """Of its first term."""
    if not interest.terms:
        return []
    return [*interest.terms[0].ids, *next(iter(interest.phrases[0]), ())]


class Index:
    def __init__(self, watches: Iterable[Watch], names: Names) -> None:
        self._listeners = [Listener(watch, Interest(watch.topic, names)) for watch in watches]
        interests = [listener.interest for listener in self._listeners]
        self._mirnas = _Facet(each.mirnas for each in interests)
        self._diseases = _Facet(each.diseases for each in interests)
        self._texts = _Facet(map(_text_keys, interests))

    def candidates(self, change: int, *papers: Profile) -> list[Listener]:
        """Those that may match any of the papers, and were listening at this change."""
        found = self._among(set[int]().union(*map(self._passing, papers)))
        return [listener for listener in found if listener.watch.hears(change)]

    def _passing(self, paper: Profile) -> set[int]:
        numbers = self._mirnas.passing(paper.links) & self._diseases.passing(paper.diseases)
        if numbers <= self._texts.unbound:
            return numbers
        return numbers & self._texts.passing([*paper.ids, *paper.places])

    def _among(self, numbers: set[int]) -> list[Listener]:
        return [self._listeners[number] for number in sorted(numbers)]

    def may_want(self, mirna: Mirna) -> bool:
        """Whether any watch can hear of this miRNA's pairs."""
        return mirna.level == "mirna" or mirna in self._mirnas.filed

    def of_pair(self, mirna: Mirna, mesh_id: str) -> list[Listener]:
        """Those that list the miRNA or the disease, and do not rule the other out."""
        numbers = self._mirnas.passing([mirna]) & self._diseases.passing([mesh_id])
        unbound = self._mirnas.unbound
        return self._among(
            numbers - (unbound & self._diseases.unbound if mirna.level == "mirna" else unbound)
        )
