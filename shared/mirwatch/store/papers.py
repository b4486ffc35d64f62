"""Stored papers, and the rules for which copy of a record wins."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto
from hashlib import blake2b
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, func, select
from sqlalchemy import delete as sql_delete

from mirwatch.records import Paper, Richness, Standing
from mirwatch.store import backlog
from mirwatch.store.backlog import Priority
from mirwatch.store.changes import Cause
from mirwatch.store.database import Database, chunked, pack, unpack, upsert
from mirwatch.store.schema import curated_links, papers, records, retractions


class Arrival(Enum):
    """How a paper reached us, which decides whether it is news and how soon it is tagged."""

    POLL = auto()
    IMPORT = auto()
    BACKFILL = auto()


_PRIORITY = {
    Arrival.POLL: Priority.FRESH,
    Arrival.IMPORT: Priority.IMPORT,
    Arrival.BACKFILL: Priority.BULK,
}


class Copy(NamedTuple):
    """A row of the table `papers`. A paper that PubMed deleted has version 0."""

    pmid: int
    version: int
    revised: str
    richness: int
    digest: bytes | None

    @property
    def rank(self) -> tuple[bool, int, str, int]:
        """A citation has no revision date, so any full record outranks it."""
        return self.richness > Richness.CITATION, self.version, self.revised, self.richness


@dataclass
class Outcome:
    """What became of a batch, counted in records."""

    kept: int = 0  # stored now, or already
    changed: int = 0  # of those kept: new or revised
    removed: int = 0  # stored papers whose revision is no longer wanted
    outdated: int = 0  # old copies of papers that have been removed
    absent: set[int] = field(default_factory=set)  # the batch's PMIDs that are not stored


def save(db: Database, arrivals: Iterable[Paper], arrival: Arrival) -> int:
    """Store a batch in one write and queue what changed. Returns how many records that is."""
    return sift(db, arrivals, arrival, lambda _: True).changed


def sift(
    db: Database, arrivals: Iterable[Paper], arrival: Arrival, is_wanted: Callable[[Paper], bool]
) -> Outcome:
    """Like `save`, but an unwanted paper is not stored, and removes its older copy.

    A paper with curated links, or a notice that withdraws a stored paper, is always wanted.
    """
    notices_last = sorted(arrivals, key=lambda paper: bool(paper.retracts))
    offers = [
        _Offer(paper, _copy_of(paper), pack(paper), is_wanted(paper)) for paper in notices_last
    ]
    with db.write() as connection:
        batch = _Batch(connection, offers, is_live=arrival is not Arrival.IMPORT)
        for offer in offers:
            batch.consider(offer)
        batch.write(arrival)
    batch.outcome.absent = {o.paper.pmid for o in offers if not batch.holds(o.paper.pmid)}
    return batch.outcome


class _Offer(NamedTuple):
    paper: Paper
    copy: Copy
    body: bytes
    wanted: bool


def _copy_of(paper: Paper) -> Copy:
    """The digest leaves the revision date out: PubMed moves it for fields that we do not keep."""
    content = msgspec.msgpack.encode(msgspec.structs.replace(paper, revised=""))
    digest = blake2b(content, digest_size=16).digest()
    return Copy(paper.pmid, paper.version, paper.revised, paper.richness, digest)


class _Batch:
    """Weighs each offer against the latest copy, stored or offered, and then writes the result."""

    def __init__(self, connection: Connection, offers: list[_Offer], *, is_live: bool) -> None:
        self.connection = connection
        self.is_live = is_live  # from PubMed itself, whose record is never a poorer copy
        self.outcome = Outcome()
        named = {pmid for each in offers for pmid in (each.paper.pmid, *each.paper.retracts)}
        self.stored = copies(connection, named)
        self.latest = dict(self.stored)
        self.curated = _curated(connection, (o.paper.pmid for o in offers if not o.wanted))
        self.changed: dict[int, _Offer] = {}
        self.notices: dict[int, tuple[int, ...]] = {}

    def consider(self, offer: _Offer) -> None:
        paper = offer.paper
        old = self.latest.get(paper.pmid)
        if old and not self._supersedes(offer, old):
            self.outcome.kept += bool(old.digest)
            self.outcome.outdated += not old.digest and offer.wanted
            return
        if paper.retracts or old:
            self.notices[paper.pmid] = paper.retracts  # stored or not: its paper may come later
        if offer.wanted or paper.pmid in self.curated or any(map(self.holds, paper.retracts)):
            self._keep(offer, old)
        elif old:
            self.outcome.removed += bool(old.digest)
            self.latest[paper.pmid] = offer.copy._replace(digest=None)
            self.changed.pop(paper.pmid, None)

    def holds(self, pmid: int) -> bool:
        return pmid in self.latest and self.latest[pmid].digest is not None

    def _keep(self, offer: _Offer, old: Copy | None) -> None:
        self.outcome.kept += 1
        self.latest[offer.paper.pmid] = offer.copy
        if old is None or old.digest != offer.copy.digest:
            self.outcome.changed += 1
            self.changed[offer.paper.pmid] = offer

    def _supersedes(self, offer: _Offer, old: Copy) -> bool:
        new = offer.copy
        if old.version == 0:
            return new.revised > old.revised
        if new.rank < old.rank:
            return False
        is_revision = self.is_live or (new.rank > old.rank and new.richness >= old.richness)
        return is_revision or old.digest in (None, new.digest) or not self._loses(offer.paper)

    def _loses(self, new: Paper) -> bool:
        """Whether the latest copy has headings, an abstract or a retraction that this one lacks."""
        offer = self.changed.get(new.pmid)
        stored = select(records.c.body).where(records.c.pmid == new.pmid)
        body = offer.body if offer else self.connection.execute(stored).scalar_one()
        old = unpack(body, Paper)
        is_newer = (new.version, new.revised) > (old.version, old.revised)
        if old.standing is Standing.RETRACTED and new.standing.counted and not is_newer:
            return True
        return bool((old.headings and not new.headings) or (old.abstract and not new.abstract))

    def write(self, arrival: Arrival) -> None:
        moved = [copy for pmid, copy in self.latest.items() if copy != self.stored.get(pmid)]
        upsert(self.connection, papers, [copy._asdict() for copy in moved])
        bodies = [{"pmid": pmid, "body": offer.body} for pmid, offer in self.changed.items()]
        upsert(self.connection, records, bodies)
        by_cause = defaultdict(list)
        for pmid, offer in self.changed.items():
            by_cause[_cause(offer.paper, self.stored.get(pmid), arrival)].append(pmid)
        by_cause[Cause.REVISED] += _remove(self.connection, (c.pmid for c in moved if not c.digest))
        affected = _replace_retractions(self.connection, self.notices)
        by_cause[Cause.REVISED] += affected - self.changed.keys()
        for cause, pmids in by_cause.items():
            backlog.add(self.connection, pmids, cause, _PRIORITY[arrival])


def _cause(paper: Paper, old: Copy | None, arrival: Arrival) -> Cause:
    if arrival is Arrival.BACKFILL:
        return Cause.LOADED
    is_news = arrival is Arrival.POLL or (paper.year or 0) >= date.today().year - 1
    if old is None:
        return Cause.NEW if is_news else Cause.LOADED
    # The full record of an old citation adds MeSH headings, but PubMed has revised nothing.
    is_filled_in = old.digest and old.richness == Richness.CITATION < paper.richness
    return Cause.LOADED if is_filled_in and not is_news else Cause.REVISED


def _curated(connection: Connection, pmids: Iterable[int]) -> set[int]:
    linked = curated_links.c.pmid
    queries = (select(linked).where(linked.in_(some)) for some in chunked(pmids))
    return {pmid for query in queries for pmid in connection.scalars(query)}


def _remove(connection: Connection, pmids: Iterable[int]) -> list[int]:
    """Returns those that were there."""
    statements = (sql_delete(records).where(records.c.pmid.in_(some)) for some in chunked(pmids))
    return [p for each in statements for p in connection.scalars(each.returning(records.c.pmid))]


def _replace_retractions(connection: Connection, notices: dict[int, tuple[int, ...]]) -> set[int]:
    """Record what each notice now withdraws. Returns the stored papers that this affects."""
    new = {(pmid, notice) for notice, pmids in notices.items() for pmid in pmids}
    old: set[tuple[int, int]] = set()
    for some in chunked(notices):
        outdated = sql_delete(retractions).where(retractions.c.notice.in_(some))
        old.update(
            (row.pmid, row.notice) for row in connection.execute(outdated.returning(retractions))
        )
    upsert(connection, retractions, [{"pmid": pmid, "notice": notice} for pmid, notice in new])
    affected = copies(connection, {pmid for pmid, _ in old ^ new})
    return {pmid for pmid, copy in affected.items() if copy.digest}


def delete_as_of(db: Database, versions: Mapping[int, int], day: str) -> int:
    """Remove papers, so that only a copy revised after that day brings one back. Returns how many.

    `versions` holds the deleted version of each PMID, and `day` is empty if the file has no date.
    An update file may be old, so a later revision or version stays.
    """
    removed = 0
    for some in chunked(versions):
        with db.write() as connection:
            later = {
                pmid
                for pmid, copy in copies(connection, some).items()
                if copy.version > versions[pmid] or (day and copy.revised > day)
            }
            removed += _delete(connection, set(some) - later, day or date.today().isoformat())
    return removed


def _delete(connection: Connection, pmids: Collection[int], day: str) -> int:
    upsert(connection, papers, [Copy(pmid, 0, day, 0, None)._asdict() for pmid in pmids])
    gone = _remove(connection, pmids)
    reinstated = _replace_retractions(connection, dict.fromkeys(pmids, ()))
    backlog.add(connection, [*gone, *reinstated], Cause.REVISED, Priority.IMPORT)
    return len(gone)


def copies(connection: Connection, pmids: Iterable[int]) -> dict[int, Copy]:
    return {
        row.pmid: Copy(*row)
        for some in chunked(pmids)
        for row in connection.execute(select(papers).where(papers.c.pmid.in_(some)))
    }


def load(connection: Connection, pmids: Iterable[int]) -> dict[int, Paper]:
    """The stored papers. One that a notice withdraws is retracted, and revised on its day."""
    found = {}
    for some in chunked(pmids):
        retracted = _retraction_days(connection, some)
        for pmid, body in connection.execute(select(records).where(records.c.pmid.in_(some))):
            paper = unpack(body, Paper)
            if pmid in retracted and paper.standing is not Standing.NOTICE:
                day = retracted[pmid] or paper.revised
                paper = msgspec.structs.replace(paper, standing=Standing.RETRACTED, revised=day)
            found[pmid] = paper
    return found


def _retraction_days(connection: Connection, pmids: list[int]) -> dict[int, str]:
    """For each paper that a notice withdraws, the day of the notice, if that is stored."""
    notices = retractions.outerjoin(records, records.c.pmid == retractions.c.notice)
    query = select(retractions.c.pmid, records.c.body).select_from(notices)
    rows = connection.execute(query.where(retractions.c.pmid.in_(pmids)))
    return dict(sorted((pmid, unpack(body, Paper).created if body else "") for pmid, body in rows))


def known_pmids(connection: Connection) -> set[int]:
    return set(connection.scalars(select(papers.c.pmid).where(papers.c.digest.is_not(None))))


def count(connection: Connection) -> int:
    return connection.execute(select(func.count(papers.c.digest))).scalar_one()
