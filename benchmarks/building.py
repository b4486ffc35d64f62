"""From files to a served model: cold, by refresh, with more workers, and at ten times the size."""

import statistics
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import corpus, processes
from benchmarks.bench import Bench, model_of
from benchmarks.measuring import RUNS, Figure, agree, duration, slowdown, speedup, timed, wait_until
from mirwatch.messages import Task
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.records import Paper
from mirwatch.runtime import Runtime
from mirwatch.store import backlog, changes, papers
from mirwatch.store.database import chunked
from mirwatch.tags import Tags
from mirwatch_ingest.files import read_papers
from mirwatch_modeling.batches import Batch
from mirwatch_modeling.building import Sums
from mirwatch_modeling.publishing import refresh
from mirwatch_tagging.backlog import tag_batch

GROWTH = 10
BATCH = backlog.BATCH_SIZES[0]
SAME_COST = 1.5  # the ratio up to which two costs count as the same


class Costs(NamedTuple):
    cold: float
    tag: float
    recount: float
    refresh: float


def cold_build(bench: Bench) -> Iterator[Figure]:
    ours, home = bench.cold_build
    built, model = bench.script, model_of(bench.runtime_at(home))
    table = model.contents.associations["mirna"]["all"]
    found = [built.mirna_papers[name] for name in table.tally.columns.names.all[1:]]
    # The script's pattern knows no lists, clusters or old names, so the counts are only close.
    agree(np.corrcoef(table.mirna_papers[1:], found)[0, 1] > 0.95, "the miRNAs' numbers of papers")
    stages = ", ".join(f"{name} {duration(seconds)}" for name, seconds in built.stages.items())
    note = f"{bench.size:,} papers, {len(model.lsi.terms):,} terms; once each. Script: {stages}."
    yield speedup("Cold build, from files to served", ours, built.seconds, 3, note)


def new_papers(bench: Bench) -> Iterator[Figure]:
    theirs, stack = bench.script.seconds, bench.stack
    before = len(bench.model.corpus.papers)
    times, stored = zip(
        *(timed(partial(upload, stack, bench.new_papers())) for _ in range(RUNS)), strict=True
    )
    agree(len(bench.model.corpus.papers) == before + sum(stored), "the number of papers")
    yield speedup("100 new papers, from upload to served", statistics.median(times), theirs, 40)


def upload(stack: processes.Stack, file: Path) -> int:
    """Returns, once they are served, how many papers were stored."""
    stored: int = stack.client.import_file(file)["stored"]
    wait_until(stack.is_idle, pause=0.1)  # asking takes time from the workers
    return stored


def two_taggers(bench: Bench) -> Iterator[Figure]:
    size = bench.scaled(20_000)
    read = chain.from_iterable(map(read_papers, bench.files))
    rounds = list(chunked(islice(read, size * (RUNS + 1)), size))
    (one, tags_of_one), (two, tags_of_two) = (_tag_with(bench, n, rounds) for n in (1, 2))
    agree(tags_of_one == tags_of_two, "the tags")
    yield speedup("Two tagging workers, beside one", two, one, 1.7, f"{size:,} papers.")


def _tag_with(
    bench: Bench, workers: int, rounds: Sequence[list[Paper]]
) -> tuple[float, dict[int, Tags]]:
    """The first round is not timed: it sees the workers start."""
    home, times = bench.scratch(), []
    with processes.redis(home) as url, ExitStack() as running:
        runtime = bench.runtime_at(home, redis_url=url)
        for _ in range(workers):
            worker = processes.start(home, "worker", "tagging", redis_url=url)
            running.enter_context(processes.stopping(worker))
        for batch in rounds:
            papers.save(runtime.db, batch, papers.Arrival.IMPORT)
            times.append(timed(partial(_await_tagging, runtime))[0])
    with runtime.db.read() as connection:
        tagged = changes.load_tags(connection, changes.all_current_ids(connection))
    return statistics.median(times[1:]), {tags.pmid: tags for tags in tagged.values()}


def _await_tagging(runtime: Runtime) -> None:
    def is_done() -> bool:
        runtime.broker.wake(Task.TAG)  # as an import does, batch after batch
        with runtime.db.read() as connection:
            return backlog.oldest(connection) is None

    wait_until(is_done, pause=0.1)


def growth(bench: Bench) -> Iterator[Figure]:
    """Both sizes are of short records, so that only their number differs."""
    usual, large = (_costs(bench, size) for size in (bench.size, GROWTH * bench.size))
    sizes = f"{GROWTH * bench.size:,} short records beside {bench.size:,}, once each."
    refreshes = f"A whole refresh: {duration(large.refresh)} against {duration(usual.refresh)}."
    yield slowdown("Growth: cold build", large.cold, usual.cold, 12, sizes)
    yield slowdown(f"Growth: tagging {BATCH:,} papers", large.tag, usual.tag, SAME_COST)
    yield slowdown("Growth: recounting them", large.recount, usual.recount, SAME_COST, refreshes)


def _costs(bench: Bench, size: int) -> Costs:
    short = partial(corpus.Literature, bench.data, short=True)
    files, home = bench.cached(f"short-{size}", lambda to: short().write(to, size)), bench.scratch()
    cold, summary = timed(lambda: processes.run_import(home, files))
    agree(summary["read"] == size, "the number of records")
    runtime, later, file = bench.runtime_at(home), short(seed=1), home / "new.xml.gz"
    rounds = []
    for start in range(size, size + BATCH * RUNS, BATCH):
        corpus.write_records(file, later.records(range(start, start + BATCH), size))
        papers.save(runtime.db, read_papers(file), papers.Arrival.IMPORT)
        rounds.append([timed(partial(step, runtime))[0] for step in (tag_batch, _recount, refresh)])
        wait_until(partial(_is_served, runtime), 5)
    return Costs(cold, *np.median(rounds, axis=0).tolist())


def _recount(runtime: Runtime) -> None:
    """The step of a refresh that adds the new papers to every count."""
    model = model_of(runtime)
    with runtime.db.read() as connection:
        came = changes.after(connection, model.manifest.last_change)
        tagged = changes.load_tags(connection, (each.tags_id for each in came if each.tags_id))
    sums = Sums.of(model)
    sums.add(Sums.count(Batch.of(tagged), DiseaseVocabulary.bundled(), sums.limit), +1)


def _is_served(runtime: Runtime) -> bool:
    served = model_of(runtime).manifest.last_change
    with runtime.db.read() as connection:
        return backlog.oldest(connection) is None and served == changes.last_id(connection)
