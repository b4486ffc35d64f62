"""The demo: the whole stack, following a stand-in for PubMed that releases invented papers."""

import os
import threading
from tempfile import TemporaryDirectory

import click

from infra import demo_papers
from infra.pubmed_standin import PubMed
from mirwatch.api.watches import EventFilter, NewWatch
from mirwatch.errors import MirwatchError
from mirwatch.store import events
from mirwatch.store.database import Database
from mirwatch_cli.launcher import up
from mirwatch_cli.target import local
from mirwatch_query.context import Context
from mirwatch_query.watching import keeping

WATCH = NewWatch(name="miR-21", mirna=["miR-21"])


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8421, show_default=True)
@click.option("--seconds", default=240.0, help="Over how long the later papers come.")
def main(port: int, seconds: float) -> None:
    """Run until Ctrl-C, in a data folder of its own that is deleted afterwards."""
    stop = threading.Event()
    with TemporaryDirectory(prefix="mirwatch-demo-") as home, PubMed() as pubmed:
        _use_only(HOME=home, EUTILS_URL=pubmed.url, POLL_SECONDS="5", DEMO="1", PORT=str(port))
        demo_papers.release(pubmed, demo_papers.invent(), stop, seconds=seconds)
        click.echo("The demo's papers are invented. More arrive over the next few minutes.")
        click.echo(f"A watch on {WATCH['name']} reports below and, once you sign in, in the inbox.")
        runtime = local("launcher")
        keeping.create(Context(runtime, None), WATCH)
        teller = threading.Thread(target=_tell_events, args=(runtime.db, stop))
        teller.start()
        try:
            up(runtime, (), port=port, poll=True)
        except MirwatchError as error:
            raise click.ClickException(str(error)) from None
        finally:
            stop.set()
            teller.join()


def _tell_events(db: Database, stop: threading.Event) -> None:
    told = 0
    while not stop.wait(0.5):
        with db.read() as connection:
            fresh = events.newest(connection, None, EventFilter(after=told))["rows"]
        for event in reversed(fresh):
            click.echo(f"Watch {WATCH['name']}: {event['summary']} {event['title']}")
            told = event["number"]


def _use_only(**settings: str) -> None:
    """The user's own settings could lead invented papers into a real database."""
    for name in [name for name in os.environ if name.startswith(("MIRWATCH_", "NCBI_"))]:
        del os.environ[name]
    os.environ.update({f"MIRWATCH_{name}": value for name, value in settings.items()})


if __name__ == "__main__":
    main()
