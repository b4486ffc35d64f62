from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from mirwatch_cli import output

if TYPE_CHECKING:
    from mirwatch.api.routes import Status


@click.command("status")
@output.format_option()
def command(format_: str) -> None:
    """Say what is stored, what is on its way and which model is served."""
    from mirwatch_cli.target import local, remote

    if client := remote():
        found = client.status()
    else:
        from mirwatch_query.status import status

        found = status(local())
    if format_ == "json":
        output.print_json(found)
    else:
        click.echo("\n".join(_lines(found)))


def _lines(status: "Status") -> Iterator[str]:
    model, pubmed = status["model"], status["pubmed"]
    yield f"Papers   {status['papers']:,} stored, {status['pending']:,} pending"
    if model:
        yield f"Model    {model['version']}, of {model['papers']:,} papers, {model['built_at']}"
    if pubmed["backfilling"]:
        yield f"Backfill {pubmed['backfill_done']:,} of {pubmed['backfill_total']:,}"
    yield f"PubMed   {pubmed['problem'] or 'last polled: ' + (pubmed['polled_at'] or 'never')}"
    for paper in status["set_aside"]:
        yield f"Set aside: PMID {paper['pmid']}. {paper['error']}"
