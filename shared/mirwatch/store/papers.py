"""Stored papers, and the rules for which copy of a record wins."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from enum import Enum, auto
from hashlib import blake2b
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, func, select
from sqlalchemy import delete as sql_delete

from mirwatch.records import Paper, Standing
from mirwatch.store import backlog
from mirwatch.store.backlog import Priority
from mirwatch.store.changes import Cause
from mirwatch.store.database import Database, chunked, pack, unpack, upsert
from mirwatch.store.schema import papers, records, retractions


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
    """A row of the table `papers`."""

    pmid: int
    version: int
    revised: str
    richness: int
    digest: bytes | None


def save(db: Database, arrivals: Iterable[Paper], arrival: Arrival) -> int:
    """Store a batch in one write and queue what changed. Returns how many papers that is."""
    offered = [(paper, _copy_of(paper), pack(paper)) for paper in arrivals]
    with db.write() as connection:
        stored = copies(connection, (paper.pmid for paper, _, _ in offered))
        latest = dict(stored)
        changed: dict[int, tuple[Paper, bytes]] = {}
        for paper, copy, body in offered:
            old = latest.get(paper.pmid)
            if old is None or _supersedes(copy, old):
                latest[paper.pmid] = copy
                if old is None or old.digest != copy.digest:
                    changed[paper.pmid] = paper, body
        upsert(connection, papers, [c._asdict() for p, c in latest.items() if c != stored.get(p)])
        upsert(connection, records, [{"pmid": p, "body": b} for p, (_, b) in changed.items()])
        _queue(connection, [paper for paper, _ in changed.values()], stored, arrival)
    return len(changed)


def _copy_of(paper: Paper) -> Copy:
    """The digest leaves the revision date out: PubMed moves it for fields that we do not keep."""
    content = msgspec.msgpack.encode(msgspec.structs.replace(paper, revised=""))
    digest = blake2b(content, digest_size=16).digest()
    return Copy(paper.pmid, paper.version, paper.revised, paper.richness, digest)


def _supersedes(new: Copy, old: Copy) -> bool:
    if old.digest is None:
        return new.revised > old.revised
    return (new.richness, new.version, new.revised) >= (old.richness, old.version, old.revised)


def _queue(
    connection: Connection, changed: list[Paper], stored: dict[int, Copy], arrival: Arrival
) -> None:
    by_cause = defaultdict(list)
    for paper in changed:
        by_cause[_cause(paper, stored.get(paper.pmid), arrival)].append(paper.pmid)
    notices = {p.pmid: p.retracts for p in changed if p.retracts or p.pmid in stored}
    by_cause[Cause.REVISED] += _replace_retractions(connection, notices)
    for cause, pmids in by_cause.items():
        backlog.add(connection, pmids, cause, _PRIORITY[arrival])


def _cause(paper: Paper, old: Copy | None, arrival: Arrival) -> Cause:
    if arrival is Arrival.BACKFILL:
        return Cause.LOADED
    if old is not None:
        return Cause.REVISED
    recent = (paper.year or 0) >= date.today().year - 1
    return Cause.NEW if recent or arrival is Arrival.POLL else Cause.LOADED


def _replace_retractions(connection: Connection, notices: dict[int, tuple[int, ...]]) -> list[int]:
    """Record what each notice now withdraws. Returns the stored papers that this may affect."""
    rows = [{"pmid": pmid, "notice": n} for n, pmids in notices.items() for pmid in set(pmids)]
    affected = {row["pmid"] for row in rows}
    for some in chunked(notices):
        outdated = sql_delete(retractions).where(retractions.c.notice.in_(some))
        affected.update(connection.scalars(outdated.returning(retractions.c.pmid)))
    upsert(connection, retractions, rows)
    return [pmid for pmid, copy in copies(connection, affected).items() if copy.digest]


def delete(db: Database, pmids: Iterable[int], revised: str | None = None) -> int:
    """Remove papers, so that only a copy revised after that day (today) brings one back.

    Returns how many of them were stored.
    """
    day = revised or date.today().isoformat()
    removed = 0
    for some in chunked(set(pmids)):
        with db.write() as connection:
            gone = sql_delete(records).where(records.c.pmid.in_(some)).returning(records.c.pmid)
            stored = list(connection.scalars(gone))
            upsert(connection, papers, [Copy(pmid, 0, day, 0, None)._asdict() for pmid in some])
            reinstated = _replace_retractions(connection, dict.fromkeys(stored, ()))
            backlog.add(connection, stored + reinstated, Cause.REVISED, Priority.IMPORT)
        removed += len(stored)
    return removed


def copies(connection: Connection, pmids: Iterable[int]) -> dict[int, Copy]:
    return {
        row.pmid: Copy(*row)
        for some in chunked(pmids)
        for row in connection.execute(select(papers).where(papers.c.pmid.in_(some)))
    }


def load(connection: Connection, pmids: Iterable[int]) -> dict[int, Paper]:
    """The stored papers, retracted if either their own record or a stored notice says so."""
    found = {}
    for some in chunked(pmids):
        withdrawn = select(retractions.c.pmid).where(retractions.c.pmid.in_(some))
        retracted = set(connection.scalars(withdrawn))
        for pmid, body in connection.execute(select(records).where(records.c.pmid.in_(some))):
            paper = unpack(body, Paper)
            if pmid in retracted and paper.standing.counted:
                paper = msgspec.structs.replace(paper, standing=Standing.RETRACTED)
            found[pmid] = paper
    return found


def known_pmids(connection: Connection) -> set[int]:
    return set(connection.scalars(select(papers.c.pmid).where(papers.c.digest.is_not(None))))


def count(connection: Connection) -> int:
    return connection.execute(select(func.count(papers.c.digest))).scalar_one()
