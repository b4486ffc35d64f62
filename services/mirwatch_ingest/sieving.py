"""Going through large files ahead of their turn, on all cores, for their few records on miRNAs.

It only ever saves time. A file that is faulty, or holds too much to keep, is read in its turn.
"""

import multiprocessing
import os
import signal
from array import array
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, cycle, repeat
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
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
    with ExitStack() as stack:
        helpers = cycle([stack.enter_context(_helper()) for _ in range(processes)])
        ahead: deque[Connection | None] = deque()
        for source in sources:
            ahead.append(_ask(next(helpers), source.path) if source.size in SIZES else None)
            if len(ahead) > processes:
                yield _result(ahead.popleft())
        yield from map(_result, ahead)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _helper() -> Iterator[Connection]:
    """Each has a pipe of its own, so that its death is an end of file, and never a wait."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    resource_tracker.ensure_running()  # starting it would undo the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})  # which the helper inherits
    try:
        with theirs:
            process.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    try:
        with ours:
            yield ours
    finally:
        process.kill()
        process.join()


def _ask(helper: Connection, path: Path) -> Connection:
    with suppress(OSError):
        helper.send(path)
    return helper


def _result(helper: Connection | None) -> Sieved | None:
    with suppress(EOFError, OSError):
        return helper.recv() if helper else None
    return None


def _serve(parent: Connection) -> None:
    """Once the import has gone, this ends with the file in hand."""
    with suppress(EOFError, OSError):
        while True:
            parent.send(_sieve(parent.recv()))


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
