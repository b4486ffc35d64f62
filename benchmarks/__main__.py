"""Time mirwatch beside its baselines. docs/performance.md explains each row."""

import os
import platform
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

import click
import psutil

from benchmarks import building, fitting, memory, reading, serving, walk, watches, width
from benchmarks.bench import CACHE, Bench
from benchmarks.corpus import FULL_SIZE
from benchmarks.measuring import DisagreementError, Figure
from mirwatch import logs
from mirwatch.errors import MirwatchError
from mirwatch.settings import Settings


def _watches(bench: Bench) -> Iterable[Figure]:
    """It has no baseline, and prints its own lines."""
    older, newer = (bench.data / "corpus" / f"mirna-{n}-2013.xml.gz" for n in ("to", "after"))
    click.get_current_context().invoke(watches.main, older=older, newer=newer)
    return ()


# Those that need the stack come last, since it runs on from the first of them.
ROWS: dict[str, Callable[[Bench], Iterable[Figure]]] = {
    "import": reading.importing,
    "read": reading.reading,
    "cold": building.cold_build,
    "lsi": fitting.lsi_fit,
    "fisher": fitting.fisher,
    "taggers": building.two_taggers,
    "walk": walk.validation,
    "watches": _watches,
    "search": serving.lsi_search,
    "growth": building.growth,
    "width": width.width,
    "refresh": building.new_papers,
    "http": serving.http,
    "busy": serving.http_during_refreshes,
    "memory": memory.memory,
}
ONLY_BY_NAME = {"growth", "width"}
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("data", type=FOLDER)
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--size", default=FULL_SIZE, type=click.IntRange(100), help="Papers, for a trial.")
@click.option("--built", type=FOLDER, help="A data folder to copy, to spare rows the cold build.")
@click.option("--cache", default=CACHE, type=Path, help="Where generated files are kept.")
@click.option("--markdown", type=Path, help="Also write the table to this file.")
def main(
    data: Path,
    rows: tuple[str, ...],
    size: int,
    built: Path | None,
    cache: Path,
    markdown: Path | None,
) -> None:
    """Measure ROWS (all but growth and width, if none is named) on the abstracts in DATA."""
    if not (data / "corpus" / "general.xml.gz").exists():
        raise click.UsageError(f"{data} has no corpus/general.xml.gz. Name the folder with DATA=.")
    for variable in [name for name in os.environ if name.startswith("MIRWATCH_")]:
        del os.environ[variable]  # which could point at somebody's real database
    logs.configure(Settings(), "cli", level="warning")
    click.echo(_hardware())
    figures, failed = [], []
    with ExitStack() as exits:
        bench = Bench(data, cache, exits, size, built)
        for name in (name for name in ROWS if name in (rows or ROWS.keys() - ONLY_BY_NAME)):
            try:
                for figure in ROWS[name](bench):
                    click.echo(_lines(name, figure))
                    figures.append(figure)
                    if markdown:
                        markdown.write_text(_table(figures))
            except (DisagreementError, MirwatchError) as error:
                click.echo(f"{name:8} NOT MEASURED. {error}")
                failed.append(name)
    if failed:
        raise click.ClickException(f"Not measured: {', '.join(failed)}.")


def _hardware() -> str:
    gigabytes = psutil.virtual_memory().total / 1e9
    return (
        f"{os.cpu_count()} cores ({platform.machine()}), {gigabytes:.0f} GB, "
        f"Python {platform.python_version()}, load {os.getloadavg()[0]:.1f} at the start"
    )


def _lines(name: str, figure: Figure) -> str:
    against = f" against {figure.baseline}: {figure.outcome}" if figure.baseline else ""
    verdict = f"target {figure.target}: {'met' if figure.met else 'MISSED'}"
    note = f"\n{'':8} {figure.note}" if figure.note else ""
    return f"{name:8} {figure.work}: {figure.ours}{against} ({verdict}){note}"


def _table(figures: Iterable[Figure]) -> str:
    head = [("Work", "mirwatch", "Baseline", "Ratio", "Target", "Notes"), ("---",) * 6]
    body = [(*f[:4], f.target + ("" if f.met else " (missed)"), f.note) for f in figures]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (*head, *body))


if __name__ == "__main__":
    main()
