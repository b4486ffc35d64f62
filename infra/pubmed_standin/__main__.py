"""python -m infra.pubmed_standin FILE...: serve the records of PubMed XML files."""

import signal
from pathlib import Path

import click

from infra.pubmed_standin import PubMed


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--port", default=0, help="Default: a free one.")
@click.option("--faults", default=0.0, help="The share of requests that fail.")
@click.option("--seed", default=0, help="Decides which ones, and how.")
def main(files: tuple[Path, ...], port: int, faults: float, seed: int) -> None:
    """Serve the records of PubMed XML files as E-utilities would."""
    pubmed = PubMed(port=port)
    for file in files:
        pubmed.release(file, created=None)
    pubmed.faults.scatter(faults, seed)
    with pubmed:
        click.echo(f"MIRWATCH_EUTILS_URL={pubmed.url}")
        signal.pause()


if __name__ == "__main__":
    main()
