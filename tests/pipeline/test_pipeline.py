"""PubMed in, rankings out, with each service a process of its own."""

import threading
from contextlib import contextmanager

import httpx
import psutil
import pytest

from infra import demo_papers
from infra.pubmed_standin import PubMed
from mirwatch.settings import Settings
from mirwatch_ingest.importing import import_files
from tests.support.answers import assert_same_answers
from tests.support.library import Library
from tests.support.processes import Process, Server, eventually, program


@pytest.fixture
def pubmed():
    with PubMed() as server:
        yield server


@contextmanager
def asked_all_along(url):
    """Fails unless every answer meanwhile is good, and of a model no older than the one before."""
    stop, replies = threading.Event(), []

    def ask():
        with httpx.Client() as http:
            while not stop.wait(0.05):
                replies.append(http.get(f"{url}/api/v1/associations", params={"limit": 1}))

    thread = threading.Thread(target=ask)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
    assert {reply.status_code for reply in replies} == {200}
    versions = [reply.json()["model"]["version"] for reply in replies]
    assert versions == sorted(versions)
    assert versions[0] < versions[-1]


def pmids(server, **params):
    return {row["pmid"]: row for row in server.client.evidence(limit=0, **params)["rows"]}


def live_through_changes(server, pubmed, folder):
    """Revise, index, retract and delete papers; each change reaches the answers unprompted."""
    sound = [pmid for pmid, row in pmids(server, mirna="miR-21").items() if not row["retracted"]]
    revised, indexed, retracted, deleted = sorted(set(sound) & set(pubmed.pmids))[-4:]

    pubmed.revise(revised, title="Serum miR-4488 is raised in scurvy.", abstract="It was high.")
    pubmed.index(indexed, {"D012614": "Scurvy"})
    pubmed.retract(retracted)
    eventually(lambda: pmids(server, disease="scurvy").keys() == {revised, indexed})
    eventually(lambda: pmids(server, mirna="miR-21")[retracted]["retracted"])
    assert revised not in pmids(server, mirna="miR-21")

    pubmed.delete(deleted)
    counts = server.client.import_file(pubmed.write_update_file(folder / "pubmed27n0001.xml.gz"))
    assert counts["deleted"] == 1
    eventually(lambda: deleted not in pmids(server, mirna="miR-21"))


def assert_equals_a_clean_build(server, folder, *files):
    with Library(folder / "clean") as clean:
        stored = import_files(clean.db, files).stored
        server.settled(papers=stored)
        assert_same_answers(server.client, clean.catch_up())


@pytest.mark.parametrize(
    ("transport", "database_kind"),
    [("redis", "sqlite"), ("embedded", "sqlite"), ("redis", "postgresql")],
)
def test_changes_in_pubmed_reach_the_served_answers(tmp_path, pubmed, transport, configured_url):
    program("redis-server")
    settings = {"eutils_url": pubmed.url, "poll_seconds": 1, "database_url": configured_url}
    if transport == "embedded":
        settings["PATH"] = tmp_path  # where there is no redis-server
    invented, home = demo_papers.invent(150), tmp_path / "home"
    demo_papers.release(pubmed, invented[:100], threading.Event(), share_at_once=1).join()

    with Server(home, **settings) as server, Process(home, "worker", "tagging", **settings):
        eventually(lambda: server.settled(papers=100)["model"]["complete"])
        with asked_all_along(server.url):
            for paper in invented[100:]:
                pubmed.publish(paper.pmid, paper.title, paper.abstract)
            server.settled(papers=150)
            live_through_changes(server, pubmed, tmp_path)
        assert_equals_a_clean_build(server, tmp_path, pubmed.write_records(tmp_path / "all.xml"))

        job = server.client.request("POST", "jobs", {"query": "search", "params": {"q": "serum"}})
        assert server.client.wait(job["id"])["rows"] == server.client.search("serum")["rows"]
        programs = [child.name() for child in psutil.Process(server.process.pid).children()]
        assert ("redis-server" in programs) == (transport == "redis")
        assert ("embedded transport" in server.output) == (transport == "embedded")
        assert "Traceback" not in server.output
        assert "restarting" not in server.output


def test_the_real_corpus_grows_and_changes_into_a_clean_build(tmp_path, pubmed, data):
    program("redis-server")
    earlier, later = (data / "corpus" / f"mirna-{x}-2013.xml.gz" for x in ("to", "after"))

    with Server(tmp_path / "home", "up", earlier, eutils_url=pubmed.url, poll_seconds=2) as server:
        before = server.settled(seconds=120)["papers"]
        with asked_all_along(server.url):
            released = pubmed.release(later)
            eventually(lambda: server.settled()["papers"] > before + 0.98 * len(released), 120)
            live_through_changes(server, pubmed, tmp_path)
        followed, _ = pubmed.search(Settings().pubmed_query)
        final = pubmed.write_update_file(tmp_path / "followed.xml", followed)
        assert_equals_a_clean_build(server, tmp_path, earlier, final)
