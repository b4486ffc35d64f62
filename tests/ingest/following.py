"""A stand-in, a database and a follower between them, all at a quickened pace."""

import time
from dataclasses import replace

from infra.pubmed_standin import PubMed
from mirwatch.settings import Settings
from mirwatch.store import backlog, following, papers
from mirwatch_ingest.pubmed.client import Client, Pace
from mirwatch_ingest.pubmed.following import follow

KEY = "0123456789abcdef"
SECOND = 0.02
QUICK = Pace(rate_period=SECOND, retry=0.001, pause=0.01, longest_pause=0.02)
IMPATIENT = replace(QUICK, silence=0.3, reply=0.6)
HOUR = 3600


def standin():
    return PubMed(second=SECOND)


class Follower:
    def __init__(self, pubmed, db, pace=QUICK, **settings):
        self.pubmed, self.db, self.pace = pubmed, db, pace
        defaults = {"eutils_url": pubmed.url, "poll_seconds": HOUR, "ncbi_api_key": None}
        self.settings = Settings(**defaults | settings)
        self.wakes = 0
        self._noon = time.time() // (24 * HOUR) * (24 * HOUR) + 12 * HOUR - time.time()
        self._hours = 0

    def client(self):
        return Client(self.settings, self.db, self.pace)

    def clock(self):
        """Starts at noon of the stand-in's day, so that no test depends on when it runs."""
        return time.time() + self._noon + (self.pubmed.days_ahead * 24 + self._hours) * HOUR

    def turn(self, **pace):
        return follow(self.db, self.settings, self._wake, replace(self.pace, **pace), self.clock)

    def step(self):
        return self.turn(turn=0)

    def catch_up(self):
        deadline = time.monotonic() + 120
        while self.turn() or self.state.problem:
            assert time.monotonic() < deadline, self.state

    def next_hour(self):
        self._hours += 1.01

    def poll(self):
        """Let an hour pass and catch up. Gives the PMIDs that were asked for."""
        self.next_hour()
        start = len(self.pubmed.requests)
        self.catch_up()
        return {pmid for request in self.pubmed.requests[start:] for pmid in request.ids}

    def _wake(self):
        self.wakes += 1

    @property
    def state(self):
        with self.db.read() as connection:
            return following.get(connection)

    @property
    def stored(self):
        with self.db.read() as connection:
            return papers.load(connection, papers.known_pmids(connection))

    def causes(self):
        """Empty the tagging queue, and give why each paper was in it."""
        causes = {}
        while claim := backlog.claim(self.db):
            with self.db.write() as connection:
                causes |= {p: cause for p, (cause, _) in backlog.finish(connection, claim).items()}
        return causes
