"""The events that one change of one paper makes."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice, product
from typing import TypeAlias

import msgspec

from mirwatch.api.watches import Kind
from mirwatch.interests import Interest, Match, Mirna, Profile, finding
from mirwatch.records import Standing
from mirwatch.snapshot.model import ANY
from mirwatch.store.changes import Cause, Change
from mirwatch.store.events import Draft
from mirwatch_alerts import wording
from mirwatch_alerts.index import Listener
from mirwatch_alerts.support import Counts, Ledger

Told: TypeAlias = tuple[Kind, str, bytes]  # an event's kind, key and body

# A direction is well supported by this many papers, if they are this share of those that give one.
SETTLED_PAPERS, SETTLED_SHARE = 3, 0.8
MOST_PAIRS = 20  # whose remaining support a retraction gives


def may_matter(change: Change) -> bool:
    """A backfill's copy of a stored paper is no news, unless it tells of a retraction."""
    is_reloaded = change.cause == Cause.LOADED and change.previous_id is not None
    return change.cause >= Cause.REVISED or is_reloaded


def pair_key(kind: str, mirna: Mirna, mesh_id: str) -> str:
    return f"{kind} {mirna.level} {mirna.name} {mesh_id}"


def pair_of(key: str) -> tuple[Mirna, str]:
    _, level, name, mesh_id = key.split(" ")
    return msgspec.convert((level, name), Mirna), mesh_id


class Story:
    """`ledger` stands just before the change. Watches that match alike share their events' text."""

    def __init__(self, change: Change, old: Profile | None, new: Profile, ledger: Ledger) -> None:
        self.old, self.new, self.ledger = old, new, ledger
        tags = new.tags
        if change.cause == Cause.REVISED and old is None:
            # It was revised before it was first tagged, so only its year says whether it is new.
            self.is_news = (tags.year or 0) >= datetime.fromtimestamp(
                change.queued_at, UTC
            ).year - 1
        else:
            self.is_news = change.cause >= Cause.REVISED
        was = old.tags.standing if old else Standing.SOUND
        self.is_withdrawn = was < tags.standing <= Standing.RETRACTED and bool(old or self.is_news)
        self.is_news &= tags.standing.counted
        self._papers: dict[Match, bytes] = {}
        self._pairs: dict[tuple[Mirna, str], Told | None] = {}

    def events(self, listener: Listener) -> Iterator[Draft]:
        watch, interest = listener
        match = interest.match(self.new)
        if match and self.is_news:
            if not (self.old and interest.match(self.old)):
                yield Draft(watch.id, "paper", f"paper {self.new.tags.pmid}", self._paper(match))
            if interest.mirnas or interest.diseases:
                for mirna, mesh_id in product(match.mirnas, self._diseases(self.new, match)):
                    if told := self._of_pair(mirna, mesh_id):
                        yield Draft(watch.id, *told)
        if self.is_withdrawn and (body := self._retraction(interest, match)):
            key = f"{self.new.tags.standing.name.lower()} {self.new.tags.pmid}"
            yield Draft(watch.id, "retraction", key, body)

    def _paper(self, match: Match) -> bytes:
        if not (body := self._papers.get(match)):
            body = self._papers[match] = msgspec.json.encode(finding(self.new, match))
        return body

    def _diseases(self, paper: Profile, match: Match) -> tuple[str, ...]:
        """Those watched or, where none is, the paper's own."""
        return match.diseases or paper.narrowest

    def _of_pair(self, mirna: Mirna, mesh_id: str) -> Told | None:
        if (mirna, mesh_id) not in self._pairs:
            is_linked = mirna in self.new.affirmed
            self._pairs[mirna, mesh_id] = self._judge(mirna, mesh_id) if is_linked else None
        return self._pairs[mirna, mesh_id]

    def _judge(self, mirna: Mirna, mesh_id: str) -> Told | None:
        paper, before = self.new, self.ledger.before(mirna, mesh_id)
        pair = Match((mirna,), (mesh_id,), ())
        if before.papers == before.retracted == 0:
            body = wording.new_link(paper, pair, complete=self.ledger.complete)
            return "new_link", pair_key("new_link", mirna, mesh_id), body
        if self._contradicts(mirna, mesh_id, before):
            key = f"contradiction {paper.tags.pmid} {mirna.name}"
            return "contradiction", key, wording.contradiction(paper, pair, before)
        return None

    def _contradicts(self, mirna: Mirna, mesh_id: str, before: Counts) -> bool:
        direction, old = self.new.direction(mirna), self.old
        against = (0, before.down, before.up)[direction]
        if against < max(SETTLED_PAPERS, SETTLED_SHARE * (before.up + before.down)):
            return False
        was_linked = old and mirna in old.affirmed and mesh_id in old.diseases
        return not (old and was_linked and old.direction(mirna) == direction)

    def _retraction(self, interest: Interest, match: Match | None) -> bytes | None:
        """A publisher may blank a retracted abstract, so the text from before counts too."""
        paper = self.new
        if not match and self.old:
            paper, match = self.old, interest.match(self.old)
        if not match:
            return None
        pairs = islice(product(match.mirnas, self._diseases(paper, match) or [ANY]), MOST_PAIRS)
        remaining = [wording.support(paper, *pair, self.ledger.now(*pair)) for pair in pairs]
        found = finding(paper, match)
        found["retracted"] = self.new.tags.standing is Standing.RETRACTED
        found["concern"] = not found["retracted"]
        return wording.retraction(found, remaining)
