import logging
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from infra.pubmed_standin import Fault, PubMed
from mirwatch.store import state
from mirwatch_ingest.pubmed import replies
from mirwatch_ingest.pubmed.client import Pace
from mirwatch_ingest.pubmed.replies import OutageError, RefusedError
from tests.ingest.following import IMPATIENT, KEY, SECOND, Follower, standin

PMIDS = range(1, 61)


@pytest.fixture
def pubmed():
    with standin() as pubmed:
        for pmid in PMIDS:
            pubmed.publish(pmid, f"miR-{pmid} in glioma.")
        yield pubmed


@pytest.mark.parametrize("fault", Fault)
def test_a_passing_fault_costs_no_record(pubmed, db, fault):
    client = Follower(pubmed, db, IMPATIENT).client()
    pubmed.faults.inject(fault, on="esearch")
    pubmed.faults.inject(fault, on="efetch")

    assert client.search("glioma").pmids == set(PMIDS)
    assert sorted(paper.pmid for paper in client.fetch(PMIDS)) == list(PMIDS)
    assert pubmed.faults.served == [fault, fault]


@pytest.mark.parametrize("fault", [Fault.BACKEND, Fault.UNSUPPORTED, Fault.HTML_500, Fault.PROXY])
def test_a_lasting_outage_is_an_error_and_never_no_hits(pubmed, db, fault):
    client = Follower(pubmed, db).client()
    pubmed.faults.always = fault
    with pytest.raises(OutageError):
        client.search("glioma")
    with pytest.raises(OutageError):
        list(client.fetch([1]))


def test_a_bad_query_is_refused_at_once_in_ncbis_words(pubmed, db):
    with pytest.raises(RefusedError, match="a wildcard needs 4 or more characters"):
        Follower(pubmed, db).client().search("mir*")
    assert len(pubmed.requests) == 1


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (
            200,
            b"<r><ERROR>Search Backend failed:\n'retstart' is too large</ERROR></r>",
        ),
        (200, b'{"esearchresult":{"ERROR":"Search Backend failed:\nInvalid query"}}'),
        (400, b"<eFetchResult><ERROR>ID list is empty!</ERROR></eFetchResult>"),
        (400, b'{"error":"API key invalid: %b"}' % KEY.encode()),
        (404, b"<html>Not Found</html>"),
    ],
)
def test_a_failure_that_is_our_own_is_permanent(status, body):
    with pytest.raises(RefusedError) as refusal:
        replies.check(status, body, KEY)
    assert KEY not in str(refusal.value)


def test_real_replies_are_understood(data):
    def reply(name):
        return (data / "eutils" / name).read_bytes()

    hits = replies.read_hits(reply("esearch1.xml"), 20)
    assert (hits.total, len(hits.pmids), max(hits.pmids)) == (63, 20, 41282813)
    assert replies.read_hits(reply("esearch8.xml"), 20) == (0, set(), ["abcXYZ"])
    assert [p.pmid for p in replies.read_papers(reply("pubmed1.xml"))[0]] == [12091962, 9997]
    assert replies.read_papers(reply("pubmed3.html")) == ([], False)


def test_an_absent_record_is_asked_for_a_bounded_number_of_times(pubmed, db):
    assert [paper.pmid for paper in Follower(pubmed, db).client().fetch([1, 999, 1])] == [1]
    assert [request.ids for request in pubmed.requests] == [[1, 999], [999], [999], [999]]


def test_an_empty_list_sends_nothing(pubmed, db):
    assert list(Follower(pubmed, db).client().fetch([])) == pubmed.requests == []


def test_the_batch_shrinks_after_a_failure_and_grows_back(pubmed, db):
    for pmid in range(61, 801):
        pubmed.publish(pmid)
    pubmed.faults.inject(Fault.HTML_502, Fault.HTML_500)
    list(Follower(pubmed, db).client().fetch(range(1, 801)))
    assert [len(request.ids) for request in pubmed.requests] == [400, 200, 100, 200, 100, 400]


def test_requests_say_who_asks_and_the_key_reaches_no_log_or_error(pubmed, db, caplog):
    caplog.set_level(logging.DEBUG)
    client = Follower(pubmed, db, ncbi_api_key=KEY, ncbi_email="lab@example.org").client()
    pubmed.faults.always = Fault.RATE
    with pytest.raises(OutageError, match="rate limit") as outage:
        client.search("glioma")

    sent = pubmed.requests[0].params
    assert (sent["tool"], sent["email"], sent["api_key"]) == ("mirwatch", "lab@example.org", KEY)
    assert "esearch.fcgi" in caplog.text
    assert KEY not in caplog.text + repr(outage.value)


@pytest.mark.parametrize(("key", "limit"), [(None, 3), (KEY, 10)])
def test_clients_that_share_a_database_share_the_rate(db, key, limit):
    with PubMed(second=0.3) as pubmed, ThreadPoolExecutor(4) as pool:
        follower = Follower(pubmed, db, Pace(rate_period=0.3), ncbi_api_key=key)
        clients = [follower.client() for _ in range(4)]
        list(pool.map(lambda client: client.search("x"), (clients * limit)[: 2 * limit + 1]))
    times = [request.time for request in pubmed.requests]
    assert len(times) == 2 * limit + 1
    assert min(b - a for a, b in zip(times, times[limit:], strict=False)) >= 0.3


@pytest.mark.parametrize("held_for", [10 * SECOND, 3600], ids=["killed holder", "clock set back"])
def test_slots_that_nobody_frees_do_not_block_for_good(pubmed, db, held_for):
    with db.write() as connection:
        for number in range(3):
            state.put(connection, f"pubmed.slot.{number}", time.time() + held_for)
    assert Follower(pubmed, db).client().search("glioma").total == 60


def test_an_address_that_is_no_url_is_named(pubmed, db):
    with pytest.raises(RefusedError, match="MIRWATCH_EUTILS_URL"):
        Follower(pubmed, db, eutils_url="/entrez/eutils").client().search("glioma")
