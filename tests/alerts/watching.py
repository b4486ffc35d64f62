"""Watches over a library in the test's own process."""

from itertools import count

from mirwatch.client import ServerError
from mirwatch.client_watches import WatchMethods
from mirwatch.store.papers import Arrival
from tests.support.library import SIGNED, paper

_pmids = count(5000)


def study(mirna, disease="glioma", change="measured", **fields):
    """Each has a higher PMID than the last."""
    title = f"{mirna} was {change} in {disease} tissues."
    return paper(fields.pop("pmid", None) or next(_pmids), title, **fields)


class Watcher(WatchMethods):
    """The client's methods, over Flask's test client."""

    def __init__(self, library):
        self.library, self.web = library, library.web()

    def request(self, method, path, body=None):
        response = self.web.open(f"/api/v1/{path}", method=method, json=body, headers=SIGNED)
        if response.status_code >= 400:
            raise ServerError(**response.json["error"], status=response.status_code)
        return response.json

    def start(self, name="A watch", **fields):
        return self.create_watch(name, **fields)["id"]

    def poll(self, *papers):
        self.library.add(*papers, arrival=Arrival.POLL)

    def told(self, watch, kind=None):
        """Its events, the oldest first."""
        return self.events(watch, kind=kind, limit=0)["rows"][::-1]

    def pmids(self, watch, kind=None):
        return [event["pmid"] for event in self.told(watch, kind)]
