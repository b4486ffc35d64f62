import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mirwatch.errors import BadInputError, NotFoundError, UnavailableError
from mirwatch_cli import output

if TYPE_CHECKING:
    from mirwatch.runtime import Runtime

MESH_URL = "https://nlmpubs.nlm.nih.gov/projects/mesh"
MIRBASE_URL = "https://www.mirbase.org/download"
GENE_URL = "https://ftp.ncbi.nlm.nih.gov/gene/DATA"

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_mirbase_url = click.option("--mirbase-url", default=MIRBASE_URL, show_default=True)


@click.group("vocab")
def command() -> None:
    """Update MeSH and miRBase, and merge curated links."""


def _runtime() -> "Runtime":
    from mirwatch_cli.target import local, remote

    if remote():
        raise BadInputError("`mirwatch vocab` needs the server's database: unset MIRWATCH_URL.")
    return local("cli")


def _retag(runtime: "Runtime") -> None:
    from mirwatch_cli.catching_up import catch_up

    click.echo("Tagging the papers concerned...", err=True)
    catch_up(runtime)


@command.command()
@click.option("--mesh", type=_FILE, help="A local descYYYY.gz or descYYYY.xml.")
@click.option("--mirbase", type=_FOLDER, help="A local folder with mature.fa and the like.")
@click.option("--mesh-url", default=MESH_URL, show_default=True)
@_mirbase_url
def update(mesh: Path | None, mirbase: Path | None, mesh_url: str, mirbase_url: str) -> None:
    """Download MeSH and miRBase, or read the given copies; check them, and retag."""
    from mirwatch_ingest.vocab.update import from_files, from_makers

    runtime = _runtime()
    if mesh or mirbase:
        changed = from_files(runtime.db, mesh, mirbase)
    else:
        click.echo("Downloading MeSH and miRBase...", err=True)
        changed = from_makers(runtime.db, mesh_url, mirbase_url)
    _retag(runtime)
    click.echo("The vocabularies are updated." if changed else "The vocabularies are unchanged.")


@command.command()
@click.option("--mirbase", type=_FILE, help="A local miRNA.dat, of release 22 or earlier.")
@click.option("--gene2pubmed", type=_FILE, help="A local gene2pubmed, plain or gzipped.")
@click.option("--clear", is_flag=True, help="Drop the links of every origin that is not given.")
@_mirbase_url
@click.option("--gene-url", default=GENE_URL, show_default=True)
def links(
    mirbase: Path | None, gene2pubmed: Path | None, clear: bool, mirbase_url: str, gene_url: str
) -> None:
    """Merge curators' links between miRNAs and papers, and fetch those papers."""
    from mirwatch_ingest.vocab import curated

    runtime = _runtime()
    if mirbase or gene2pubmed or clear:
        found = curated.from_files(runtime.db, mirbase, gene2pubmed)
    else:
        click.echo("Downloading the links of miRBase and NCBI Gene...", err=True)
        found = curated.from_makers(runtime.db, mirbase_url, gene_url)
        if len(found) < len(curated.ORIGINS):
            click.echo("miRBase offers no miRNA.dat; give release 22's with --mirbase.", err=True)
    missing = curated.merge(runtime.db, found, drop_others=clear)
    for origin, pairs in found.items():
        click.echo(f"{curated.ORIGINS[origin]}: {len(pairs):,} links.")
    try:
        if missing:
            _fetch(runtime, missing)
    finally:
        _retag(runtime)


def _fetch(runtime: "Runtime", pmids: list[int]) -> None:
    from mirwatch_ingest.pubmed.client import Client
    from mirwatch_ingest.vocab.curated import fetch_papers

    client = Client(runtime.settings, runtime.db)
    try:
        with click.progressbar(length=len(pmids), label="Fetching", file=sys.stderr) as bar:
            fetched = fetch_papers(runtime.db, client, pmids, bar.update)
    except UnavailableError as error:
        remedy = "The links are stored; run this again to fetch the rest of their papers."
        raise UnavailableError(f"{error} {remedy}") from None
    click.echo(f"Fetched {fetched:,} of the {len(pmids):,} papers that were not stored.")


@command.command()
@output.format_option(*output.FORMATS)
def report(format_: str) -> None:
    """Give each miRNA's recall and information gain against the curated links."""
    from mirwatch_ingest.vocab.report import compare

    model = _runtime().archive.current()
    if not (rows := compare(model.corpus) if model else []):
        raise NotFoundError("The model has no curated links: run `mirwatch vocab links` first.")
    output.print_rows(rows, format_)


@command.command()
@output.format_option()
def status(format_: str) -> None:
    """Say which vocabularies and curated links are in force."""
    from mirwatch_ingest.vocab.status import parts

    output.print_rows(parts(_runtime().db), format_)
