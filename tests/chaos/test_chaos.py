"""Papers go through the real stack while seeded faults strike it.

`make chaos` sets MIRWATCH_TEST_FAULTS, and then the corpus and the length of leases are the real
ones. Otherwise each kind of fault strikes once, on invented papers and with short leases.
"""

import os
import random
import statistics
import time
from collections import Counter
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest

from infra import demo_papers
from infra.pubmed_standin import PubMed
from mirwatch import Client
from mirwatch.settings import Settings
from mirwatch.store import papers
from mirwatch_alerts.recording import record_events
from mirwatch_ingest.files import read_papers
from mirwatch_ingest.importing import import_files
from mirwatch_ingest.relevance import is_about_mirnas
from tests.chaos.stack import NCBI_KEY, Stack
from tests.chaos.users import MARKED, Api, Reader, Receiver, Submitter
from tests.support.answers import assert_same_answers
from tests.support.library import SIGNED, TOKEN, Library
from tests.support.processes import eventually
from tests.support.servers import PASSWORD

FAULTS = int(os.environ.get("MIRWATCH_TEST_FAULTS", 0))
SEED = int(os.environ.get("MIRWATCH_TEST_SEED", 1))
RESUME_SECONDS = 60
OVERLAP_SECONDS = 15  # new faults wait while work has not resumed from one that is older
PATIENCE_SECONDS = 240  # a run that is too slow goes on, so that its other checks are made
FIRST_MARKED = 80_000_000
WATCHES = {
    "marked": {"mirna": [MARKED[0]]},
    "miRNA": {"mirna": ["miR-21"]},
    "pair": {"mirna": ["miR-155", "miR-145"], "disease": ["Neoplasms"]},
}


@pytest.fixture
def corpus(request, tmp_path):
    """A file to upload, and one whose papers appear in PubMed bit by bit."""
    if FAULTS:
        folder = request.getfixturevalue("data") / "corpus"
        return folder / "mirna-to-2013.xml.gz", folder / "mirna-after-2013.xml.gz"
    invented = demo_papers.invent(300)
    for name, some in {"earlier": invented[:150], "later": invented[150:]}.items():
        shelf = PubMed()
        for paper in some:
            shelf.publish(paper.pmid, paper.title, paper.abstract, year=2015)
        shelf.write_records(tmp_path / f"{name}.xml")
    return tmp_path / "earlier.xml", tmp_path / "later.xml"


class Run:
    """After each fault comes a marked paper and a job. Work has resumed once both are through."""

    def __init__(self, stack, submitter, corpus, folder):
        self.stack, self.submitter, self.folder = stack, submitter, folder
        self.upload, self.shelf = corpus[0], PubMed()
        self.shelf.release(corpus[1])
        self.struck, self.retracted = {}, set()  # by marked paper: the fault, and when it came

    def strike(self, rng):
        faults = self.stack.deal(rng, FAULTS or 1)
        for number, (name, fault) in enumerate(faults):
            if number in (0, len(faults) // 2):
                file = {"file": (self.upload.name, self.upload.read_bytes())}
                self.submitter.submit(f"upload {number}", "imports", files=file)
            self._release(self.shelf.pmids[number :: len(faults)])
            time.sleep(rng.uniform(0, 1.5 if FAULTS else 0.4))
            eventually(lambda: self._longest_wait() < OVERLAP_SECONDS, PATIENCE_SECONDS)
            print(f"{time.strftime('%T', time.gmtime())} {name}")
            fault(rng)
            self._mark(FIRST_MARKED + number, name)
            if number % 10 == 9:
                self._retract_one()
        eventually(lambda: not self._longest_wait(), PATIENCE_SECONDS)
        self._retract_one()

    def _release(self, pmids):
        """On a day that has ended, since polls fetch all of a running day again."""
        file = self.shelf.write_update_file(self.folder / "released.xml", pmids)
        self.stack.pubmed.release(file, created=self._day())

    def _day(self):
        return self.stack.pubmed.today - timedelta(2)

    def _mark(self, pmid, name):
        self.struck[pmid] = name, time.monotonic()
        title = f"{' and '.join(MARKED)} in scurvy."
        self.stack.pubmed.publish(pmid, title, created=self._day())
        query = {"query": "search", "params": {"q": "cancer", "limit": pmid % 2}}
        self.submitter.submit(pmid, "jobs", json=query)

    def _retract_one(self):
        told = {pmid for pmid in self.struck if ("paper", pmid) in self.stack.receiver.arrived}
        for pmid in sorted(told - self.retracted)[:1]:
            self.stack.pubmed.retract(pmid)
            self.retracted.add(pmid)

    def _resumed_at(self, pmid):
        ends = self.stack.receiver.arrived.get(("paper", pmid)), self.submitter.ended_at.get(pmid)
        return max(ends) if all(ends) else None

    def _longest_wait(self):
        waiting = [at for pmid, (_, at) in self.struck.items() if not self._resumed_at(pmid)]
        return time.monotonic() - min(waiting) if waiting else 0

    def delays(self):
        return sorted((self._resumed_at(p) - at, name) for p, (name, at) in self.struck.items())


def build_calmly(library, pubmed, upload, folder):
    """The same papers in one build with no fault. Gives the papers that each watch is told of."""
    web = library.web()
    ids = {
        name: web.post("/api/v1/watches", json={"name": name, **topic}, headers=SIGNED).json["id"]
        for name, topic in WATCHES.items()
    }
    followed = pubmed.write_update_file(
        folder / "all.xml", pubmed.search(Settings().pubmed_query)[0]
    )
    papers.sift(library.db, read_papers(followed), papers.Arrival.POLL, is_about_mirnas)
    import_files(library.db, [upload])
    record_events(library.catch_up().runtime)
    paths = {name: f"/api/v1/watches/{each}/events?limit=0" for name, each in ids.items()}
    return {n: pmids(web.get(p, headers=SIGNED).json["rows"], "paper") for n, p in paths.items()}


def pmids(events, kind):
    return sorted(event["pmid"] for event in events if event["kind"] == kind)


def settle(api, run, stored):
    def is_calm():
        status, watches = api.insist("GET", "status"), api.insist("GET", "watches")["rows"]
        told = all(("retraction", pmid) in run.stack.receiver.arrived for pmid in run.retracted)
        owed = sum(each["waiting"] for watch in watches for each in watch["deliveries"])
        busy = status["pending"] + sum(status["jobs"].get(s, 0) for s in ("queued", "running"))
        lagging = 'mirwatch_backlog{stage="alerts"} 0.0' not in api.http.get(metrics).text
        return status["papers"] == stored and told and not (owed or busy or lagging) and status

    metrics = f"{run.stack.url}/metrics"
    eventually(lambda: not (run.submitter.unsent or run.submitter.open), PATIENCE_SECONDS)
    return eventually(is_calm, PATIENCE_SECONDS)


def check_events(api, run, watches, expected):
    """Each is recorded once. A webhook may be called again after a crash, with the same id."""
    recorded = {
        name: api.insist("GET", f"watches/{watch['id']}/events", params={"limit": 0})["rows"]
        for name, watch in watches.items()
    }
    assert pmids(recorded["marked"], "retraction") == sorted(run.retracted)
    for name, told in (expected | {"marked": sorted(run.struck)}).items():
        assert told
        assert pmids(recorded[name], "paper") == told, name
        facts = [(e["kind"], e["pmid"], e["mirna"], e["mesh_id"]) for e in recorded[name]]
        assert len(set(facts)) == len(facts)
    ids = {event["id"] for events in recorded.values() for event in events}
    assert {call["id"] for call in run.stack.receiver.calls} == ids
    return len(ids)


@pytest.mark.timeout(1800 if FAULTS else 300)
@pytest.mark.parametrize("database", ["sqlite", "postgresql"] if FAULTS else ["postgresql"])
def test_nothing_is_lost_doubled_or_torn_whatever_breaks(tmp_path, corpus, database):
    with ExitStack() as held:
        receiver = held.enter_context(Receiver())
        leases = {} if FAULTS else {"lease_seconds": 3}
        stack = held.enter_context(Stack(tmp_path / "home", database, receiver, **leases))
        stack.start()
        api = Api(stack.url)
        held.enter_context(closing(api.http))
        eventually(lambda: (api.insist("GET", "status")["model"] or {}).get("complete"))
        hook = {"webhook": receiver.url}
        watches = {
            name: api.insist("POST", "watches", json={"name": name, **topic, **hook})
            for name, topic in WATCHES.items()
        }
        reader, submitter = held.enter_context(Reader(api)), held.enter_context(Submitter(api))
        run, began = Run(stack, submitter, corpus, tmp_path), time.monotonic()

        run.strike(random.Random(f"{SEED} {database}"))

        seconds = time.monotonic() - began
        clean = held.enter_context(Library(tmp_path / "clean"))
        expected = build_calmly(clean, stack.pubmed, corpus[0], tmp_path)
        status = settle(api, run, clean.web().get("/api/v1/status").json["papers"])
        assert_same_answers(held.enter_context(Client(stack.url, TOKEN)), clean)
        events = check_events(api, run, watches, expected)

    delays = run.delays()
    print(
        f"\n{database}, seed {SEED}: {len(delays)} faults in {seconds:.0f} s; "
        f"{status['papers']} papers, {status['model']['version']} models, {events} events "
        f"({len(receiver.calls) - events} calls repeated), jobs {status['jobs']}, "
        f"{reader.answers} answers compared, replies {dict(api.statuses)}; work resumed after "
        f"{statistics.median(d for d, _ in delays):.0f} s in the median, and at worst "
        f"{delays[-1][0]:.0f} s ({delays[-1][1]})"
    )
    assert not status["set_aside"]
    assert Counter(job["state"] for job in submitter.ended.values()) == {"done": len(delays) + 2}
    assert len(reader.seen) > 1
    assert not reader.torn_models()
    assert api.statuses.keys() <= {200, 201, 202, 503, "no answer"}
    assert not [secret for secret in (TOKEN, NCBI_KEY, PASSWORD) if secret in stack.output]
    assert delays[-1][0] < RESUME_SECONDS
