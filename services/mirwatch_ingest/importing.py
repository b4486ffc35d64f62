"""Imports files, folders and streams."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from mirwatch.errors import BadInputError, TooLargeError, UnavailableError
from mirwatch.store.database import Database
from mirwatch_ingest import sieving
from mirwatch_ingest.files import folders, formats, streams
from mirwatch_ingest.files.entries import Entry, Rejected, UnknownFormatError
from mirwatch_ingest.intake import Fetch, ImportSummary, Intake

__all__ = ["Fetch", "ImportSummary", "Progress", "import_files", "import_stream"]

Progress = Callable[[int, int], object]

_PROGRESS_RECORDS = 500


def _ignore(*_: object) -> None:
    pass


def import_files(
    db: Database,
    paths: Iterable[Path | str],
    *,
    fetch: Fetch | None = None,
    progress: Progress = _ignore,
    on_stored: Callable[[], object] = _ignore,
) -> ImportSummary:
    """Import files and folders. The first faulty file stops it; what was stored by then stays.

    `fetch` gets the papers that a list names. `progress(done_bytes, total_bytes)` may raise to
    cancel. `on_stored` is called after each committed batch that changed something.
    """
    named = [Path(path) for path in paths]
    sources = folders.list_sources(named)
    run = _Run(db, fetch, progress, on_stored, sum(source.size for source in sources))
    with closing(sieving.sieved(sources)) as ahead:
        files_read = sum(map(run.read_file, sources, ahead))
    if named and not files_read:
        raise BadInputError(f"{', '.join(map(str, named))}: No file there holds PubMed records.")
    return run.intake.summary


def import_stream(
    db: Database,
    stream: BinaryIO,
    name: str,
    *,
    size: int = 0,
    fetch: Fetch | None = None,
    progress: Progress = _ignore,
    on_stored: Callable[[], object] = _ignore,
) -> ImportSummary:
    """As `import_files`, for standard input or an upload. `size` is 0 where it is not known."""
    run = _Run(db, fetch, progress, on_stored, size)
    with run.reading(name):
        run.read(stream)
    return run.intake.summary


class _Run:
    def __init__(
        self,
        db: Database,
        fetch: Fetch | None,
        progress: Progress,
        on_stored: Callable[[], object],
        total_bytes: int,
    ) -> None:
        self.intake = Intake(db, fetch, on_stored, on_fetched=self._report)
        self._progress, self._done_bytes, self._total_bytes = progress, 0, total_bytes

    def read_file(self, source: folders.Source, sieved: sieving.Sieved | None) -> bool:
        """False if it is one of a folder's other files, such as a README."""
        done_bytes = self._done_bytes + source.size
        if sieved and self.intake.would_skip(sieved.skipped, sieved.kept):
            with self.reading(str(source.path)):
                self._done_bytes = done_bytes
                self._take(sieved.entries())
            return True
        try:
            with self.reading(str(source.path)), folders.open_verified(source.path) as stream:
                self.read(stream)
        except UnknownFormatError as fault:
            if not source.optional:
                raise
            self.intake.note(f"Passed over {fault}")
            self._done_bytes = done_bytes
            self._report()
            return False
        return True

    @contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Stores the whole records that precede a fault, and says so in its message."""
        summary = self.intake.summary
        self.intake.source = name
        whole, stored = summary.stored + summary.skipped, summary.stored
        try:
            yield
        except (BadInputError, TooLargeError, UnavailableError) as fault:
            self.intake.flush()
            sofar = _sofar(
                summary.stored + summary.skipped - whole, summary.stored - stored, stored
            )
            raise type(fault)(f"{name}: {fault}{sofar}") from None
        self.intake.flush()
        self._report()

    def read(self, stream: BinaryIO) -> None:
        blocks = streams.inflate(map(self._counted, streams.raw_blocks(stream)))
        if stream.seekable():
            with closing(streams.read_ahead(blocks)) as ahead:
                self._take(formats.read_entries(ahead, self.intake.wants))
        else:  # a thread could wait on a pipe for ever, and so hold up a cancellation
            self._take(formats.read_entries(blocks, self.intake.wants))

    def _take(self, entries: Iterator[Entry]) -> None:
        """A file with nothing but bad records is a bad file."""
        count, rejected, reason = 0, 0, ""
        for count, entry in enumerate(entries, 1):
            if count % _PROGRESS_RECORDS == 1:
                self._report()
            if isinstance(entry, Rejected):
                rejected, reason = rejected + 1, reason or entry.reason
            self.intake.take(entry)
        if count and rejected == count:
            raise BadInputError(f"None of its records ({count:,}) can be used: {reason}.")

    def _counted(self, block: bytes) -> bytes:
        self._done_bytes += len(block)
        return block

    def _report(self) -> None:
        self._progress(self._done_bytes, self._total_bytes)


def _sofar(read: int, stored: int, stored_earlier: int) -> str:
    here = f" Whole records before that: {read:,} read, {stored:,} stored." if read else ""
    return here + (f" From earlier files: {stored_earlier:,} stored." if stored_earlier else "")
