"""The demo: the whole stack, following a stand-in for PubMed that releases invented papers."""

import os
import threading
from tempfile import TemporaryDirectory

import click

from infra import demo_papers
from infra.pubmed_standin import PubMed
from mirwatch.errors import MirwatchError
from mirwatch_cli.launcher import up
from mirwatch_cli.target import local


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8421, show_default=True)
@click.option("--seconds", default=240.0, help="Over how long the later papers come.")
def main(port: int, seconds: float) -> None:
    """Run until Ctrl-C, in a data folder of its own that is deleted afterwards."""
    stop = threading.Event()
    with TemporaryDirectory(prefix="mirwatch-demo-") as home, PubMed() as pubmed:
        _use_only(HOME=home, EUTILS_URL=pubmed.url, POLL_SECONDS="5", DEMO="1")
        demo_papers.release(pubmed, demo_papers.invent(), stop, seconds=seconds)
        click.echo("The demo's papers are invented. More arrive over the next few minutes.")
        try:
            up(local("launcher"), (), port=port, poll=True)
        except MirwatchError as error:
            raise click.ClickException(str(error)) from None
        finally:
            stop.set()


def _use_only(**settings: str) -> None:
    """The user's own settings could lead invented papers into a real database."""
    for name in [name for name in os.environ if name.startswith(("MIRWATCH_", "NCBI_"))]:
        del os.environ[name]
    os.environ.update({f"MIRWATCH_{name}": value for name, value in settings.items()})


if __name__ == "__main__":
    main()
