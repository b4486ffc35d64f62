"""A whole mirwatch in the test's own process, with no broker."""

from mirwatch.api import catalog
from mirwatch.records import Paper
from mirwatch.runtime import Runtime
from mirwatch.settings import Settings
from mirwatch.store import papers
from mirwatch_cli.catching_up import catch_up
from mirwatch_ingest.files import read_papers
from mirwatch_query.answering import answer
from mirwatch_query.web.app import create_app

TOKEN = "a-token-for-tests"
SIGNED = {"Authorization": f"Bearer {TOKEN}"}
CLOSED_PORT = "http://127.0.0.1:9"


def paper(pmid, title, abstract="", **fields):
    return Paper(pmid=pmid, title=title, abstract=abstract, **{"year": 2020} | fields)


class Library:
    def __init__(self, home, **settings):
        defaults = {"token": TOKEN, "eutils_url": CLOSED_PORT, "poll": False}
        self.runtime = Runtime(Settings(home=home, **defaults | settings))
        self.db = self.runtime.db

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.db.close()

    def add(self, *new, arrival=papers.Arrival.IMPORT):
        """Store papers and take them through to the served model."""
        papers.save(self.db, new, arrival)
        return self.catch_up()

    def load(self, *files):
        return self.add(*(each for file in files for each in read_papers(file)))

    def catch_up(self):
        catch_up(self.runtime)
        return self

    @property
    def model(self):
        return self.runtime.archive.current()

    def ask(self, query, **params):
        return answer(self.runtime, catalog.find(query).parse(params))

    def rows(self, query, **params):
        return self.ask(query, **params)["rows"]

    def column(self, query, name, **params):
        return [row[name] for row in self.rows(query, **params)]

    def web(self):
        """Flask's test client."""
        return create_app(self.runtime).test_client()
