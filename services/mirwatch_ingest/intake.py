"""Applies what a reader finds to the store, in batches that commit as they go."""

from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct, field

from mirwatch.errors import UnavailableError
from mirwatch.records import Paper
from mirwatch.store import papers
from mirwatch.store.database import Database, chunked
from mirwatch_ingest.files.entries import Deletion, Entry, Listed, Rejected, Skipped
from mirwatch_ingest.relevance import is_about_mirnas, may_matter

Fetch = Callable[[Sequence[int]], Iterable[Paper]]

BATCH_PAPERS = 1000
BATCH_CHARACTERS = 16 << 20
MAX_MESSAGES = 50


class ImportSummary(Struct):
    """`read` is `stored` + `skipped` + `rejected`."""

    read: int = 0
    stored: int = 0
    unchanged: int = 0  # of those stored: already there, in this or a better copy
    skipped: int = 0  # not about miRNAs
    outdated: int = 0  # of those skipped: old copies of papers that have since been removed
    deleted: int = 0  # stored papers that a deletion or a revision removed
    rejected: int = 0
    reasons: list[str] = field(default_factory=list)  # of the first records rejected
    notes: list[str] = field(default_factory=list)


class Intake:
    def __init__(
        self,
        db: Database,
        fetch: Fetch | None,
        on_stored: Callable[[], object],
        on_fetched: Callable[[], object],
    ) -> None:
        self.summary = ImportSummary()
        self.source = ""  # the name of the file being read
        self._db, self._fetch = db, fetch
        self._on_stored, self._on_fetched = on_stored, on_fetched
        self._batch: list[Paper] = []
        self._characters = 0
        with db.read() as connection:
            self._watched = papers.known_pmids(connection)

    def wants(self, pmid: int, prose: bytes, terms: bytes) -> bool:
        """Whether a record could change the store: any revision of a stored paper can."""
        return pmid in self._watched or may_matter(prose, terms)

    def would_skip(self, pmids: Sequence[int], among: Iterable[Entry]) -> bool:
        """Whether none of these revises a paper that is stored, or that those entries may store."""
        coming = {entry.pmid for entry in among if isinstance(entry, Paper)}
        return self._watched.isdisjoint(pmids) and coming.isdisjoint(pmids)

    def take(self, entry: Entry) -> None:
        match entry:
            case Skipped():
                self.summary.read += 1
                self.summary.skipped += 1
            case Paper():
                self._add(entry)
            case Rejected(reason):
                self._reject(reason)
            case Deletion():
                self._delete(entry)
            case Listed(pmids):
                for some in chunked(pmids, BATCH_PAPERS):
                    self._add_fetched(some)

    def note(self, message: str) -> None:
        if len(self.summary.notes) < MAX_MESSAGES:
            self.summary.notes.append(message)

    def flush(self) -> None:
        batch, self._batch, self._characters = self._batch, [], 0
        if not batch:
            return
        outcome = papers.sift(self._db, batch, papers.Arrival.IMPORT, is_about_mirnas)
        self._watched -= outcome.absent
        self.summary.stored += outcome.kept
        self.summary.unchanged += outcome.kept - outcome.changed
        self.summary.skipped += len(batch) - outcome.kept
        self.summary.outdated += outcome.outdated
        self.summary.deleted += outcome.removed
        if outcome.changed or outcome.removed:
            self._on_stored()

    def _add(self, paper: Paper) -> None:
        self.summary.read += 1
        self._batch.append(paper)
        self._characters += len(paper.title) + len(paper.abstract) + 64 * len(paper.authors)
        self._watched.add(paper.pmid)
        if len(self._batch) >= BATCH_PAPERS or self._characters >= BATCH_CHARACTERS:
            self.flush()

    def _reject(self, reason: str) -> None:
        self.summary.read += 1
        self.summary.rejected += 1
        if len(self.summary.reasons) < MAX_MESSAGES:
            self.summary.reasons.append(f"{self.source}: {reason}")

    def _delete(self, deletion: Deletion) -> None:
        self.flush()
        if removed := papers.delete_as_of(self._db, deletion.versions, deletion.day):
            self.summary.deleted += removed
            self._on_stored()
        with self._db.read() as connection:
            copies = papers.copies(connection, deletion.versions)
        for pmid in sorted(pmid for pmid, copy in copies.items() if copy.digest):
            self.note(f"{self.source}: PMID {pmid} is kept: its copy is newer than the deletion.")

    def _add_fetched(self, pmids: list[int]) -> None:
        if self._fetch is None:
            raise UnavailableError("It only lists PMIDs, and PubMed cannot be asked for them here.")
        missing = dict.fromkeys(pmids)
        for paper in self._fetch(pmids):
            missing.pop(paper.pmid, None)
            self._add(paper)
        for pmid in missing:
            self._reject(f"PMID {pmid}: PubMed did not return it")
        self.flush()
        self._on_fetched()
