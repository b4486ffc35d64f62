"""Proportional set sizes: of the stack, of a further web worker, and of an import."""

import shutil
import signal
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks import processes, serving
from benchmarks.bench import Bench
from benchmarks.building import upload
from benchmarks.measuring import Figure, wait_until
from benchmarks.processes import memory_of

MB = 1_000_000
SAME_MEMORY = 1.2  # the ratio up to which two sizes count as the same


def memory(bench: Bench) -> Iterator[Figure]:
    stack, paths = bench.stack, serving.mixed_addresses(bench.model)

    def use() -> None:
        serving.load(bench, paths, 3)
        upload(stack, bench.new_papers())
        serving.load(bench, paths, 3)

    peak = _peak(stack.launcher, use)
    note = f"The peak through queries and a refresh; {_megabytes(memory_of(stack.launcher))} after."
    yield _under("Memory of the whole stack", peak, 2500 * MB, note)
    at_first, at_rest = _further_worker(bench, paths)
    note = f"Once warmed and used; {_megabytes(at_first)} after its first six seconds under load."
    yield _under("Memory of a further web worker", at_rest, 100 * MB, note)
    yield _of_import(bench)


def _further_worker(bench: Bench, paths: list[str]) -> tuple[int, int]:
    """gunicorn adds a worker on SIGTTIN, and takes one away on SIGTTOU."""
    launcher = bench.stack.launcher
    (server,) = (child for child in launcher.children() if "serve" in child.cmdline())
    bench.stack.rest()
    before, workers = memory_of(launcher), len(server.children())
    server.send_signal(signal.SIGTTIN)
    wait_until(lambda: len(server.children()) > workers)
    for _ in range(3):  # the new worker gets its share of each round's connections
        serving.load(bench, paths, 2)
    at_first = memory_of(launcher) - before
    bench.stack.rest()
    at_rest = memory_of(launcher) - before
    server.send_signal(signal.SIGTTOU)
    return at_first, at_rest


def _of_import(bench: Bench) -> Figure:
    files, joined = bench.general_files[:4], bench.scratch() / "joined.xml.gz"
    with joined.open("wb") as target:
        for file in files:
            with file.open("rb") as source:
                shutil.copyfileobj(source, target)
    small, large = (_import_peak(bench.scratch(), file) for file in (files[0], joined))
    work = f"Memory of an import, of a file {len(files)} times as large"
    sizes, ratio = (_megabytes(large), _megabytes(small)), large / small
    return Figure(work, *sizes, f"{ratio:.2f} times as much", "the same", ratio <= SAME_MEMORY)


def _import_peak(home: Path, file: Path) -> int:
    importer = processes.start(home, "import", file, "--format", "json")
    return _peak(importer, lambda: processes.summary_of(importer))


def _peak(process: psutil.Process, work: Callable[[], object]) -> int:
    peak = 0
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        while not working.done():
            peak = max(peak, memory_of(process))
            time.sleep(0.05)
        working.result()
    return peak


def _under(work: str, size: int, limit: int, note: str = "") -> Figure:
    return Figure(work, _megabytes(size), "", "", f"under {_megabytes(limit)}", size < limit, note)


def _megabytes(size: int) -> str:
    return f"{size / MB:,.0f} MB"
