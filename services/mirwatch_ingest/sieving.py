"""Going through large files ahead of their turn, on all cores, for their few records on miRNAs.

It only ever saves time. A file that is faulty, or holds too much to keep, is read in its turn.
"""

import multiprocessing
import os
import signal
import threading
from array import array
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

from mirwatch.errors import MirwatchError
from mirwatch.records import Paper
from mirwatch_ingest.files import folders, formats, streams
from mirwatch_ingest.files.entries import Entry, Listed, Skipped
from mirwatch_ingest.relevance import may_matter

SIZES = range(8 << 20, 512 << 20)  # bytes; a smaller file is read before a process has started
MOST_ENTRIES = 2000
MOST_CHARACTERS = 16 << 20
MOST_PROCESSES = 8


class Sieved(NamedTuple):
    kept: list[Entry]
    skipped: Sequence[int]  # PMIDs

    def entries(self) -> Iterator[Entry]:
        return chain(self.kept, repeat(Skipped(), len(self.skipped)))


def sieved(sources: Sequence[folders.Source]) -> Generator[Sieved | None, None, None]:
    """For each file in turn, what it holds; None if it has yet to be read."""
    processes = min(_cores(), MOST_PROCESSES, sum(source.size in SIZES for source in sources))
    if processes < 2:
        yield from repeat(None, len(sources))
        return
    os.environ["PYTHONSAFEPATH"] = "1"  # or the helpers would import from the working folder
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _follow_parent)
    try:
        ahead: deque[Future[Sieved | None] | None] = deque()
        for source in sources:
            ahead.append(_start(pool, source))
            if len(ahead) > processes:
                yield _result(ahead.popleft())
        yield from map(_result, ahead)
    finally:
        pool.shutdown(cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(pool: ProcessPoolExecutor, source: folders.Source) -> Future[Sieved | None] | None:
    with suppress(BrokenExecutor):
        return pool.submit(_sieve, source.path) if source.size in SIZES else None
    return None


def _result(future: Future[Sieved | None] | None) -> Sieved | None:
    with suppress(BrokenExecutor):
        return future.result() if future else None
    return None


def _follow_parent() -> None:
    """Ctrl-C is for the import to handle, and its helpers end with it even if it is killed."""

    def end_with_it() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_it, daemon=True).start()


def _sieve(path: Path) -> Sieved | None:
    kept: list[Entry] = []
    skipped, characters = array("q"), 0

    def wanted(pmid: int, prose: bytes, terms: bytes) -> bool:
        if not (matters := may_matter(prose, terms)):
            skipped.append(pmid)
        return matters

    with suppress(MirwatchError, OSError), folders.open_verified(path) as stream:
        for entry in formats.read_entries(streams.read_blocks(stream), wanted):
            if isinstance(entry, Skipped):
                continue
            kept.append(entry)
            characters += len(entry.text) if isinstance(entry, Paper) else 0
            if (
                len(kept) > MOST_ENTRIES
                or characters > MOST_CHARACTERS
                or isinstance(entry, Listed)
            ):
                return None
        return Sieved(kept, skipped)
    return None
