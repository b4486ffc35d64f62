"""Finding the few watches that a paper may match, among many."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mirwatch.interests import Interest, Mirna, Names, Profile
from mirwatch.store.watches import Watch


class Listener(NamedTuple):
    watch: Watch
    interest: Interest


class Index:
    """Each watch is filed under things of which a matching paper must have one."""

    def __init__(self, watches: Iterable[Watch], names: Names) -> None:
        self.listeners = [Listener(watch, Interest(watch.topic, names)) for watch in watches]
        self._by_mirna: dict[Mirna, list[int]] = defaultdict(list)
        self._by_id: dict[str, list[int]] = defaultdict(list)
        self._by_word: dict[str, list[int]] = defaultdict(list)
        for number, (_, interest) in enumerate(self.listeners):
            for file in self._files(interest):
                file.append(number)

    def _files(self, interest: Interest) -> list[list[int]]:
        if interest.mirnas:
            return [self._by_mirna[each] for each in interest.mirnas]
        if interest.diseases:
            return [self._by_id[each] for each in interest.diseases]
        words = interest.phrases[0][0] if interest.phrases[0] else ()
        return [self._by_id[x] for x in interest.terms[0].ids] + [self._by_word[x] for x in words]

    def candidates(self, change: int, *papers: Profile) -> Iterator[Listener]:
        """Those that may match any of the papers, and were listening at this change."""
        numbers: set[int] = set()
        for paper in papers:
            numbers.update(*(self._by_mirna.get(each, ()) for each in paper.links))
            numbers.update(*(self._by_id.get(each, ()) for each in paper.ids))
            if self._by_word:
                numbers.update(*map(self._by_word.__getitem__, self._by_word.keys() & paper.places))
        found = (self.listeners[number] for number in sorted(numbers))
        return (listener for listener in found if listener.watch.hears(change))

    def may_want(self, mirna: Mirna) -> bool:
        """Whether any watch can hear of this miRNA's pairs."""
        return mirna.level == "mirna" or mirna in self._by_mirna

    def of_pair(self, mirna: Mirna, mesh_id: str) -> Iterator[Listener]:
        """Those that list the miRNA or the disease, and do not rule the other out."""
        by_disease = self._by_id.get(mesh_id, ()) if mirna.level == "mirna" else ()
        for number in (*self._by_mirna.get(mirna, ()), *by_disease):
            interest = self.listeners[number].interest
            if mesh_id in interest.diseases if interest.diseases else interest.mirnas:
                yield self.listeners[number]
