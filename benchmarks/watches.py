"""Time 1,000 watches against 1,000 new papers: from the published model to committed events.

python -m benchmarks.watches OLDER.xml.gz NEWER.xml.gz
"""

import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from mirwatch import logs
from mirwatch.api.watches import NewWatch
from mirwatch.interests import names_of
from mirwatch.runtime import Runtime
from mirwatch.settings import Settings
from mirwatch.snapshot.model import Model
from mirwatch.store import events, papers, watch_cursor
from mirwatch.store.papers import Arrival
from mirwatch_alerts.recording import find_events, record_events
from mirwatch_cli.catching_up import catch_up
from mirwatch_ingest.files import read_papers
from mirwatch_modeling.publishing import refresh
from mirwatch_query.context import Context
from mirwatch_query.watching import keeping
from mirwatch_tagging.backlog import tag_batch

TEXTS = (
    *("exosomes", "autophagy", "cisplatin resistance", "PTEN", "hypoxia", "stem cells", "serum"),
    *("angiogenesis", "zebrafish", "insulin secretion", "EZH2", "meta-analysis", "macrophages"),
)
File = click.Path(exists=True, dir_okay=False, path_type=Path)


def invent(model: Model, count: int) -> Iterator[NewWatch]:
    """Names are drawn as often as papers use them, since people watch what is being studied."""
    rng = random.Random(0)
    mirnas, diseases = (
        [column.names.all[code] for code in column.codes.tolist()]
        for column in (model.corpus.mirnas.mirna, model.corpus.diseases.mesh_id)
    )
    for number in range(count):
        name, disease, text = f"Watch {number}", [rng.choice(diseases)], rng.choice(TEXTS)
        kinds = [
            NewWatch(name=name, mirna=rng.sample(mirnas, 1)),
            NewWatch(name=name, mirna=rng.sample(mirnas, 3), disease=disease),
            NewWatch(name=name, mirna=rng.sample(mirnas, 40), disease=disease),
            NewWatch(name=name, disease=disease),
            NewWatch(name=name, disease=disease, text=text),
            NewWatch(name=name, text=text),
        ]
        yield rng.choices(kinds, weights=[3, 3, 1, 1, 1, 1])[0]


def _timed(work: Callable[[], object]) -> str:
    cpu, wall = time.process_time(), time.perf_counter()
    work()
    return f"{time.perf_counter() - wall:.2f} s ({time.process_time() - cpu:.2f} s of CPU)"


def _round(runtime: Runtime) -> str:
    """Takes the stored papers to a model, and times only what the alerts worker then does."""
    while tag_batch(runtime):
        pass
    refresh(runtime)
    context = Context(runtime, runtime.archive.current())
    names = names_of(context.vocabularies)
    with runtime.db.read() as connection:
        start, before = watch_cursor.get(connection).change, events.unread(connection)
        finding = _timed(lambda: find_events(connection, context.model, names, start))
    in_all = _timed(lambda: record_events(runtime))
    with runtime.db.read() as connection:
        count = sum(events.unread(connection).values()) - sum(before.values())
    return f"{count:,} events matched and worded in {finding}; with storing them, {in_all}"


@click.command(help=__doc__)
@click.argument("older", type=File)
@click.argument("newer", type=File)
@click.option("--watches", default=1000, show_default=True)
@click.option("--papers", "size", default=1000, show_default=True)
@click.option("--rounds", default=3, show_default=True)
def main(older: Path, newer: Path, watches: int, size: int, rounds: int) -> None:
    with TemporaryDirectory() as home:
        runtime = Runtime(Settings(home=Path(home), database_url=None))
        logs.configure(runtime.settings, "benchmark", level="warning")
        papers.save(runtime.db, read_papers(older), Arrival.BACKFILL)
        catch_up(runtime)
        context = Context(runtime, runtime.archive.current())
        for watch in invent(context.model, watches):
            keeping.create(context, watch)
        fresh = random.Random(0).sample(list(read_papers(newer)), size * rounds)
        for start in range(0, len(fresh), size):
            papers.save(runtime.db, fresh[start : start + size], Arrival.POLL)
            click.echo(f"{watches:,} watches, {size:,} new papers: {_round(runtime)}")


if __name__ == "__main__":
    main()
