"""The real stack follows the papers after 2013, while its alerts worker is killed."""

import shutil
from contextlib import ExitStack, suppress
from datetime import timedelta

import feedparser
import httpx
import psutil
from sqlalchemy import update

from infra.pubmed_standin import PubMed
from mirwatch.store import schema, watch_cursor
from mirwatch_ingest.files import read_papers
from tests.alerts import oracle
from tests.alerts.receivers import Receiver, mail_server, part
from tests.support.library import Library
from tests.support.processes import Server, eventually, program

COLORECTAL, MELANOMA, PANCREATIC, DIABETES = "D015179", "D008545", "D010190", "D003920"
WATCHES = [
    {"mirna": ["miR-21", "miR-155", "miR-34a"], "disease": [COLORECTAL, MELANOMA]},
    {"disease": [PANCREATIC]},
    {"mirna": ["miR-200", "let-7"], "level": "family", "disease": [DIABETES, PANCREATIC]},
    {"mirna": ["miR-21-5p", "miR-146a-5p"], "level": "arm", "disease": [COLORECTAL, DIABETES]},
    {"text": "zebrafish", "forms": {"zebrafish"}},
]
BATCHES = 3


def kill_alerts(server):
    for child in psutil.Process(server.process.pid).children():
        with suppress(psutil.NoSuchProcess):
            if child.cmdline()[-2:] == ["worker", "alerts"]:
                child.kill()
                child.wait(20)
                return True
    return False


def below(q_value, rows):
    return {row["mirna"] for row in rows if row["q_value"] < q_value}


def test_every_event_is_recorded_once_and_reaches_every_receiver(data, to_2013, tmp_path):
    program("redis-server")
    shutil.copytree(to_2013.runtime.settings.home, home := tmp_path / "home")
    earlier, later = (data / "corpus" / f"mirna-{x}-2013.xml.gz" for x in ("to", "after"))
    before, pmids = oracle.tagged(to_2013.db), sorted(each.pmid for each in read_papers(later))
    doomed = to_2013.column("evidence", "pmid", mirna="miR-21", disease=COLORECTAL, limit=BATCHES)

    with ExitStack() as stack:
        pubmed, hook = stack.enter_context(PubMed(second=0.01)), stack.enter_context(Receiver())
        mailbox, db = stack.enter_context(mail_server()), stack.enter_context(Library(home)).db
        pubmed.release(earlier, created=pubmed.today - timedelta(900), only=doomed)
        settings = {"eutils_url": pubmed.url, "poll_seconds": 1, "NCBI_API_KEY": "a-key"}
        settings |= {"webhook_allow": "127.0.0.1", **mailbox.settings}
        server = stack.enter_context(Server(home, **settings))
        client = server.client
        eventually(lambda: client.status()["model"]["complete"])
        receivers = {"email": "lab@example.org", "schedule": "at_once", "webhook": hook.url}
        made = [
            client.create_watch(
                f"Watch {number}",
                **{name: watch[name] for name in watch.keys() - {"level", "forms"}},
                **({} if number else receivers),
            )
            for number, watch in enumerate(WATCHES)
        ]

        size = len(pmids) // BATCHES + 1
        for number, pmid in enumerate(doomed):
            batch = pmids[number * size :][:size]
            hook.status = 503 if number == 0 else 200
            pubmed.release(later, created=pubmed.today - timedelta(3), only=set(batch))
            (pubmed.raise_concern if number == 1 else pubmed.retract)(pmid)
            stored = len(before) + number * size + len(batch) * 0.9
            eventually(lambda enough=stored: client.status()["papers"] > enough)
            eventually(lambda: kill_alerts(server))
            with db.write() as connection:  # rather than wait for the dead worker's to lapse
                dead = schema.leases.c.name.startswith("outbox/")
                connection.execute(update(schema.leases).where(dead).values(held_until=0))

        def is_quiet():
            status, watch = client.status(), client.watch(made[0]["id"])
            with db.read() as connection:
                heard = watch_cursor.get(connection).version == status["model"]["version"]
            return heard and not (
                status["pending"] or any(x["waiting"] for x in watch["deliveries"])
            )

        def last_poll():
            return client.status()["pubmed"]["polled_at"]

        for _ in range(2):  # the second of these began after the last release
            eventually(lambda seen=last_poll(): last_poll() != seen)  # noqa: B008
        eventually(is_quiet)
        told = [client.events(watch["id"], limit=0)["rows"] for watch in made]
        feed = feedparser.parse(httpx.get(made[0]["feed"]).content)
        now_significant = below(0.05, client.associations(disease=PANCREATIC, limit=0)["rows"])
        after = oracle.tagged(db)

    for watch, events in zip(WATCHES, told, strict=True):
        found = [
            (
                x["kind"],
                x["pmid"],
                x["mirna"] if x["kind"] in {"new_link", "contradiction"} else None,
            )
            for x in events
            if x["kind"] != "significant"
        ]
        assert set(found) == oracle.expected(watch, before, after) != set()
        assert len({(x["kind"], x["pmid"], x["mirna"], x["mesh_id"]) for x in events}) == len(
            events
        )
    assert len({event["kind"] for events in told for event in events}) == 5

    at_first = to_2013.rows("associations", disease=PANCREATIC, limit=0)
    was_significant, beyond_doubt = below(0.05, at_first), below(1e-4, at_first)
    crossed = [event["mirna"] for event in told[1] if event["kind"] == "significant"]
    assert len(crossed) == len(set(crossed) - beyond_doubt)
    assert now_significant - was_significant <= set(crossed)

    ids = {event["id"] for event in told[0]}
    assert {x["pmid"] for x in told[0] if x["kind"] == "retraction"} >= set(doomed)
    assert {content["id"] for content in hook.accepted} == ids
    assert not feed.bozo
    assert {entry.id.removeprefix("urn:uuid:").replace("-", "") for entry in feed.entries} == ids
    mailed = "".join(part(message, "plain") for message in mailbox)
    assert all(f"/{event['pmid']}/" in mailed for event in told[0])
