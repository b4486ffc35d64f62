"""One turn of following PubMed: steps of the backfill and of a poll, by turns."""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property, partial

import structlog

from mirwatch.records import Paper
from mirwatch.settings import Settings
from mirwatch.store import backlog, leases, papers
from mirwatch.store.database import Database
from mirwatch.store.papers import Arrival
from mirwatch_ingest.pubmed import cursor as cursors
from mirwatch_ingest.pubmed.backfill import Backfill
from mirwatch_ingest.pubmed.client import BATCH, USUAL_PACE, Client, Pace
from mirwatch_ingest.pubmed.cursor import Cursor
from mirwatch_ingest.pubmed.polling import Poll, first_running_day
from mirwatch_ingest.pubmed.replies import OutageError, RefusedError
from mirwatch_ingest.relevance import is_about_mirnas

MAX_BACKLOG = 20_000  # untagged papers, above which the backfill waits
MAX_ABSENCES = 10  # polls that ask again for a record which was listed but not delivered

log = structlog.get_logger()


def follow(
    db: Database,
    settings: Settings,
    on_stored: Callable[[], object],
    pace: Pace = USUAL_PACE,
    clock: Callable[[], float] = time.time,
) -> bool:
    """Do what is due, for a bounded time. Returns whether more is due at once.

    `on_stored` is called after each batch that changed a paper.
    """
    turn = partial(_Turn, db, settings, on_stored, pace, clock)
    if not turn().due():
        return False
    with leases.hold(db, "pubmed") as lease:
        return lease is not None and turn().run(lease)


@dataclass
class _Turn:
    db: Database
    settings: Settings
    on_stored: Callable[[], object]
    pace: Pace
    clock: Callable[[], float]
    began: float = field(default_factory=time.monotonic)

    @cached_property
    def cursor(self) -> Cursor:
        with self.db.read() as connection:
            return cursors.load(connection, self.settings.pubmed_query)

    @cached_property
    def client(self) -> Client:
        return Client(self.settings, self.db, self.pace)

    @property
    def today(self) -> date:
        return datetime.fromtimestamp(self.clock(), UTC).date()

    def run(self, lease: leases.Lease) -> bool:
        previous = ""
        while steps := self.due():
            previous = next((name for name in steps if name != previous), previous)
            self._attempt(steps[previous])
            with self.db.write() as connection:
                lease.confirm(connection)
                cursors.save(connection, self.cursor)
            if time.monotonic() - self.began > self.pace.turn:
                break
        return bool(self.due())

    def due(self) -> dict[str, Callable[[], None]]:
        cursor, backfill = self.cursor, self.cursor.backfill
        pause = min(self.pace.pause * 2 ** min(cursor.failures - 1, 20), self.pace.longest_pause)
        if cursor.failures and self._within(cursor.failed_at, pause):
            return {}
        if backfill is None:
            return {"backfill": self._begin}
        steps: dict[str, Callable[[], None]] = {}
        resting = self._within(cursor.polled_at or 0, self.settings.poll_seconds)
        if not backfill.recent and (cursor.poll or not resting):
            steps["poll"] = partial(self._poll, backfill)
        if backfill.recent or not (backfill.finished or self._tagging_is_behind()):
            steps["backfill"] = partial(self._backfill, backfill)
        return steps

    def _within(self, moment: float, seconds: float) -> bool:
        return abs(self.clock() - moment) < seconds  # clocks differ, and can be set back

    def _tagging_is_behind(self) -> bool:
        with self.db.read() as connection:
            return backlog.size(connection) > MAX_BACKLOG

    def _attempt(self, step: Callable[[], None]) -> None:
        cursor = self.cursor
        try:
            step()
        except (OutageError, RefusedError) as error:
            problem = _sentence(error)
            if problem != cursor.problem:
                log.warning(problem)
            cursor.problem, cursor.failed_at = problem, self.clock()
            cursor.failures += 1
        else:
            if cursor.problem:
                log.info("PubMed answers again")
            cursor.problem, cursor.failures = "", 0

    def _begin(self) -> None:
        cursor, now = self.cursor, self.clock()
        since = first_running_day(now)
        cursor.backfill = Backfill.begin(self.client, cursor.search, since, self.today)
        cursor.covered = cursor.polled_at = now
        log.info("backfill begun", records=cursor.backfill.total)

    def _backfill(self, backfill: Backfill) -> None:
        if backfill.must_search:
            backfill.search(self.client, self.today)
        else:
            waiting = len(backfill.pending)
            try:
                backfill.old |= self._fetch(backfill.pending, lambda *_: Arrival.BACKFILL)
            finally:
                backfill.done += waiting - len(backfill.pending)
        if backfill.finished:
            log.info("backfill finished", records=backfill.done)

    def _poll(self, backfill: Backfill) -> None:
        cursor = self.cursor
        since = first_running_day(cursor.covered)
        poll = cursor.poll = cursor.poll or Poll.begin(
            cursor.search, since, self.today, self.clock()
        )
        if poll.windows:
            poll.search(self.client, self.today)
            if not poll.windows:
                wanted = poll.changed_since(cursor.listed) | cursor.absent.keys()
                poll.pending = sorted(wanted, reverse=True)
        else:
            self._fetch(poll.pending, partial(_arrival, backfill, poll.listed[cursor.search]))
        if not (poll.windows or poll.pending):
            cursor.poll, cursor.listed = None, poll.settled
            cursor.covered, cursor.polled_at = poll.began, self.clock()

    def _fetch(self, pending: list[int], arrival: Callable[[int, bool], Arrival]) -> set[int]:
        """Store the list's first batch and take it off. Returns the PMIDs that were absent."""
        batch, found = pending[:BATCH], []
        try:
            for reply in self.client.fetch_by_reply(batch):
                found += reply
                if reply and time.monotonic() - self.began > 2 * self.pace.turn:
                    return set()
        finally:
            self._store(found, arrival)
            came = {paper.pmid for paper in found}
            pending[:BATCH] = absent = [pmid for pmid in batch if pmid not in came]
        del pending[: len(absent)]
        self._note_absences(absent)
        return set(absent)

    def _store(self, found: list[Paper], arrival: Callable[[int, bool], Arrival]) -> None:
        with self.db.read() as connection:
            stored = papers.copies(connection, (paper.pmid for paper in found))
        groups = defaultdict(list)
        for paper in found:
            groups[arrival(paper.pmid, paper.pmid in stored)].append(paper)
            self.cursor.absent.pop(paper.pmid, None)
        outcomes = [
            papers.sift(self.db, each, how, is_about_mirnas) for how, each in groups.items()
        ]
        if any(outcome.changed or outcome.removed for outcome in outcomes):
            self.on_stored()

    def _note_absences(self, pmids: list[int]) -> None:
        """Absence is no proof of deletion, so nothing stored is removed for it."""
        absent = self.cursor.absent
        for pmid in pmids:
            absent[pmid] = absent.get(pmid, 0) + 1
            if absent[pmid] > MAX_ABSENCES:
                log.warning("PubMed lists a record that it does not deliver", pmid=pmid)
                del absent[pmid]


def _sentence(error: OutageError | RefusedError) -> str:
    remedy = "meanwhile you can import files with `mirwatch import FILE`"
    if isinstance(error, RefusedError):
        remedy = "you should check MIRWATCH_PUBMED_QUERY, MIRWATCH_EUTILS_URL and NCBI_API_KEY"
    return f"{str(error).removesuffix('.')}; mirwatch keeps trying, and {remedy}."


def _arrival(backfill: Backfill, created: set[int], pmid: int, is_stored: bool) -> Arrival:
    """A paper that the backfill owes us is no news, even if a poll comes upon it first."""
    owed = pmid in backfill.old or not (backfill.finished or pmid in created)
    return Arrival.BACKFILL if owed and not is_stored else Arrival.POLL
