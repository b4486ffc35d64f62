"""Measure the rankings: `python -m benchmarks.ranking DATA_FOLDER`.

docs/ranking.md defines each measure.
"""

import logging
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import structlog
from rich.console import Console
from rich.table import Table

from mirwatch.runtime import Runtime
from mirwatch.settings import Settings
from mirwatch.store import papers
from mirwatch_cli.catching_up import catch_up
from mirwatch_ingest.files import read_papers
from mirwatch_query import pairs, walk
from mirwatch_query.context import Context
from mirwatch_query.evaluation import gold, gold_files, protocol
from mirwatch_query.evaluation.gold import Pair
from mirwatch_query.evaluation.protocol import Case, Ranker

CUTOFF = protocol.Cutoff(pmid=24015284)  # the last paper of mirna-to-2013.xml.gz


def load(runtime: Runtime, file: Path) -> Context:
    papers.save(runtime.db, list(read_papers(file)), papers.Arrival.IMPORT)
    catch_up(runtime)
    return Context(runtime, runtime.archive.current())


def curated(context: Context, folder: Path) -> list[Pair]:
    entries = gold_files.read((folder / "gold" / "hmdd.tsv").read_bytes())
    return gold.resolve(entries, context.vocabularies).pairs


def written_later(later: Context) -> Iterator[Pair]:
    """The pairs that share a paper in a later model, as if a curator had recorded them then."""
    table = pairs.table(later)
    linked = protocol.shared_papers(table)
    for mesh_id in later.model.corpus.diseases.mesh_id.names.all:
        yield from (Pair(mirna, mesh_id, "", CUTOFF.pmid + 1, 0) for mirna in linked(mesh_id))


def rankers(context: Context, query: str) -> dict[str, Ranker]:
    table = pairs.table(context)
    return {
        "best": protocol.by_query(context, query),
        "lsi": protocol.by_query(context, "search", method="lsi"),
        "walk": protocol.by_walk(walk.network(context.model, table)),
        "popularity": protocol.popularity(table),
    }


def measure(context: Context, query: str, cases: list[Case]) -> dict[str, protocol.Score]:
    return {name: protocol.mean_score(cases, by) for name, by in rankers(context, query).items()}


def report(runtime: Runtime, folder: Path) -> Table:
    context = load(runtime, folder / "corpus" / "mirna-to-2013.xml.gz")
    later = load(runtime, folder / "corpus" / "mirna-after-2013.xml.gz")
    hmdd, table = curated(context, folder), pairs.table(context)
    tests = {
        "Known": ("search", protocol.known(table, hmdd, CUTOFF)),
        "Future": ("candidates", protocol.future(table, hmdd, CUTOFF)),
        "History": ("candidates", protocol.future(table, list(written_later(later)), CUTOFF)),
    }
    shown = Table("Test", "Diseases", "Method", "AUC", "MAP", "MAP / popularity's", box=None)
    for test, (query, cases) in tests.items():
        scores = measure(context, query, cases)
        for method, (auc, mean) in scores.items():
            ratio = mean / scores["popularity"].average_precision
            shown.add_row(
                test, str(len(cases)), method, f"{auc:.3f}", f"{mean:.3f}", f"{ratio:.2f}"
            )
    return shown


def main(folder: Path) -> None:
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    with TemporaryDirectory() as home:
        runtime = Runtime(Settings(home=Path(home), poll=False))
        try:
            Console().print(report(runtime, folder))
        finally:
            runtime.db.close()


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "gold").is_dir():
        sys.exit("Give the data folder, which holds gold/ and corpus/.")
    main(Path(sys.argv[1]))
