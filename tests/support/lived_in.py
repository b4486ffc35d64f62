"""A small mirwatch with some of everything that must survive a backup or an upgrade."""

import io
import random

import msgspec
from sqlalchemy import select

from mirwatch.messages import Task
from mirwatch.records import Standing
from mirwatch.store import blobs, curated, events, jobs, outbox, papers, watches
from mirwatch.store import changes as change_log
from mirwatch.store.papers import Arrival
from mirwatch.store.schema import metadata
from mirwatch.store.watches import Topic, Watch
from mirwatch.tags import Origin
from mirwatch_query.tasks import run_job
from tests.support.invented import invent
from tests.support.library import CLOSED_PORT, paper

WATCH_ID = "scurvy-watch"


def live_in(library, webhook=CLOSED_PORT):
    """One job is left waiting, and one paper untagged."""
    rng = random.Random(1)
    library.add(*(invent(rng, pmid) for pmid in range(1, 31)))
    _watch(library.db, webhook)
    news = (paper(pmid, f"miR-4488 is raised in scurvy, study {pmid}.") for pmid in (101, 102))
    hear(library, *news)
    hear(library, paper(103, "Retraction.", standing=Standing.NOTICE, retracts=(101,)))
    papers.delete_as_of(library.db, {30: 1}, "2026-01-01")
    with library.db.write() as connection:
        curated.replace(connection, Origin.MIRBASE, [("miR-21", 1)])
    hear(library)

    for text in ("serum", "hypoxia"):
        jobs.submit(library.db, Task.QUICK_JOBS.value, "search", {"q": text}, max_queued=9)
    run_job(Task.QUICK_JOBS, library.runtime)
    blobs.put(library.db, "upload/example", io.BytesIO(bytes(range(256))))
    papers.save(library.db, [paper(104, "miR-9 is lost in asthma.")], Arrival.POLL)


def hear(library, *new):
    """Take papers from a poll through to the watches' events."""
    library.add(*new, arrival=Arrival.POLL)


def _watch(db, webhook):
    with db.write() as connection:
        bare = Watch(id=WATCH_ID, since=change_log.last_id(connection))
        watch = Watch(
            id=WATCH_ID,
            since=bare.since,
            name="Scurvy",
            topic=Topic(diseases={"D012614": "Scurvy"}),
            feed="an-example-feed",
            webhook=webhook,
            webhook_secret="an-example-secret",
        )
        watches.put(connection, watch)
        outbox.readdress(connection, bare, watch)


def lasting_facts(library):
    """What no later version may change, read as the product reads it."""
    with library.db.read() as connection:
        stored = papers.load(connection, papers.known_pmids(connection))
        watch = watches.get(connection, WATCH_ID)
        heard = events.following(connection, WATCH_ID, 0, 100)
        facts = {
            "papers": {pmid: [p.text, p.year, p.standing] for pmid, p in sorted(stored.items())},
            "watch": [watch.name, watch.topic.diseases, watch.feed, watch.receivers],
            "events": [[each["id"], each["kind"], each["summary"]] for each in heard],
            "owed": list(outbox.waiting(connection).values()),
            "jobs": [
                [job.id, job.state, len(job.result or b"")]
                for job in jobs.recent(connection, "search", 9)
            ],
        }
    return msgspec.json.decode(msgspec.json.encode(facts))


def rows_of(db, without=()):
    """Every table's rows, in order."""
    with db.read() as connection:
        return {
            name: sorted(map(tuple, connection.execute(select(table))))
            for name, table in metadata.tables.items()
            if name not in without
        }
