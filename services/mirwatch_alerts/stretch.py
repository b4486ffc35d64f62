"""The events of a stretch of the change log, which ends at a model."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from mirwatch.interests import Match, Mirna, Names, Profile
from mirwatch.snapshot.model import Model
from mirwatch.store.changes import Cause, Change
from mirwatch.store.database import chunked
from mirwatch.store.events import Draft
from mirwatch.tags import Tags
from mirwatch_alerts import significance, wording
from mirwatch_alerts.index import Index
from mirwatch_alerts.stories import Story, may_matter, pair_key
from mirwatch_alerts.support import Ledger, linking

Load: TypeAlias = Callable[[Collection[int]], Mapping[int, Tags]]  # tags by their ids
Placed: TypeAlias = tuple[int, Draft]  # with the change that it belongs to

CHANGES_AT_ONCE = 1000


class Stretch:
    def __init__(
        self, model: Model, names: Names, index: Index, log: Sequence[Change], load: Load
    ) -> None:
        self._model, self._names, self._index = model, names, index
        self._log, self._load = log, load
        self._ledger = Ledger(model)
        self._news: set[int] = set()  # the changes that brought a counted paper, or revised one

    def events(self, crossed: Mapping[Mirna, Sequence[str]]) -> list[Draft]:
        """In order. `crossed` has the diseases with which each miRNA became significant."""
        placed = list(self._of_papers())
        if self._news:
            for mirna in filter(self._index.may_want, crossed):
                placed += self._of_crossings(mirna, crossed[mirna])
        return [draft for _, draft in sorted(placed, key=lambda each: each[0])]

    def _of_papers(self) -> Iterator[Placed]:
        for some in chunked(filter(may_matter, reversed(self._log)), CHANGES_AT_ONCE):
            tags = self._load({x for each in some for x in (each.tags_id, each.previous_id) if x})
            for change in some:
                old, new = (
                    Profile(tags[x], self._names) if x else None
                    for x in (change.previous_id, change.tags_id)
                )
                yield from self._of_change(change, old, new)

    def _of_change(
        self, change: Change, old: Profile | None, new: Profile | None
    ) -> Iterator[Placed]:
        for paper, sign in ((new, 1), (old, -1)):
            if paper:
                self._ledger.take_back(paper, filter(self._index.may_want, paper.affirmed), sign)
        if new:
            story = Story(change, old, new, self._ledger)
            if story.is_news:
                self._news.add(change.id)
            for listener in self._index.candidates(change.id, *filter(None, (new, old))):
                for draft in story.events(listener):
                    yield change.id, draft

    def _of_crossings(self, mirna: Mirna, mesh_ids: Sequence[str]) -> Iterator[Placed]:
        """A watch that lists no disease hears of the narrowest that crossed together."""
        narrowest = self._names.narrowest(mesh_ids)
        for mesh_id in mesh_ids:
            watching = [
                listener
                for listener in self._index.of_pair(mirna, mesh_id)
                if listener.interest.diseases or mesh_id in narrowest
            ]
            if not (watching and (witness := self._witness(mirna, mesh_id))):
                continue
            change, paper = witness
            pair, counts = Match((mirna,), (mesh_id,), ()), self._ledger.now(mirna, mesh_id)
            body = wording.significant(paper, pair, counts, significance.ENTRY)
            key = pair_key("significant", mirna, mesh_id)
            for watch, interest in watching:
                if watch.hears(change) and interest.match(paper):
                    yield change, Draft(watch.id, "significant", key, body)

    def _witness(self, mirna: Mirna, mesh_id: str) -> tuple[int, Profile] | None:
        """The change that a crossing is put down to, and the paper to show for it.

        A pair can cross with no paper of its own, as the rest of the literature grows. That is
        news only if no old paper came meanwhile.
        """
        papers, rows = self._model.corpus.papers, linking(self._model, self._names, mirna, mesh_id)
        ids = papers.tags_id[rows[papers.counted[rows]]].tolist()
        if own := self._news.intersection(ids):
            change = tags_id = max(own)  # tags have the id of the change that brought them
        elif ids and self._is_all_news:
            change, tags_id = self._log[0].id, ids[-1]
        else:
            return None
        return change, Profile(self._load([tags_id])[tags_id], self._names)

    @cached_property
    def _is_all_news(self) -> bool:
        return all(change.cause >= Cause.REVISED for change in self._log)
