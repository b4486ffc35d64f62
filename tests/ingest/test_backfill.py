from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from infra.pubmed_standin import Fault
from mirwatch.store import leases
from mirwatch.store.changes import Cause
from mirwatch_ingest.pubmed import following
from tests.ingest.following import IMPATIENT, Follower, standin


@pytest.fixture
def pubmed():
    with standin() as pubmed:
        yield pubmed


def publish(pubmed, pmids, days_ago):
    for pmid in pmids:
        pubmed.publish(pmid, f"miR-{pmid} in glioma.", created=pubmed.today - timedelta(days_ago))


def step_until_stored(follower):
    while not follower.stored:
        follower.step()


def test_two_workers_lose_no_record_past_the_cap_through_every_fault(pubmed, db):
    publish(pubmed, range(1, 101), days_ago=9000)
    publish(pubmed, range(101, 10_201), days_ago=400)  # one day that is itself past the cap
    publish(pubmed, range(10_201, 10_301), days_ago=2)
    pubmed.faults.inject(*Fault, on="esearch")
    pubmed.faults.inject(*Fault, on="efetch")
    workers = [Follower(pubmed, db, IMPATIENT) for _ in range(2)]

    def work(worker):
        while not worker.state.complete:
            if not worker.turn(turn=0.2):
                pubmed.closing.wait(0.05)

    with ThreadPoolExecutor() as pool:
        list(pool.map(work, workers))

    state = workers[0].state
    assert sorted(workers[0].stored) == pubmed.pmids
    assert (state.backfill_done, state.backfill_total) == (10_300, 10_300)
    assert sorted(pubmed.faults.served) == sorted([*Fault, *Fault])
    assert pubmed.over_rate == []


def test_the_newest_papers_come_first_and_progress_is_reported(pubmed, db):
    publish(pubmed, range(1, 501), days_ago=100)
    publish(pubmed, [501, 502], days_ago=1)
    follower = Follower(pubmed, db)

    step_until_stored(follower)

    state = follower.state
    assert set(follower.stored) == {501, 502}
    assert (len(pubmed.requests), follower.wakes) == (3, 1)
    assert (state.backfill_done, state.backfill_total, state.backfilling) == (2, 502, True)


def test_a_turn_that_dies_after_storing_resumes_where_it_was(pubmed, db, monkeypatch):
    publish(pubmed, range(1, 901), days_ago=100)
    dying = Follower(pubmed, db)
    step_until_stored(dying)
    monkeypatch.setattr(dying, "_wake", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        dying.turn()
    pubmed.requests.clear()

    follower = Follower(pubmed, db)
    follower.catch_up()

    assert sorted(follower.stored) == pubmed.pmids
    assert sorted(p for request in pubmed.requests for p in request.ids) == list(range(1, 501))
    assert follower.state.backfill_done == 900


def test_a_poll_during_the_backfill_brings_news_but_takes_no_old_paper_for_news(pubmed, db):
    publish(pubmed, range(1, 1001), days_ago=100)
    publish(pubmed, [5000], days_ago=0)
    follower = Follower(pubmed, db)
    follower.step()
    follower.step()
    pubmed.revise(1, abstract="Corrected.")
    publish(pubmed, [4999], days_ago=0)
    follower.next_hour()

    while 4999 not in follower.stored:
        follower.step()

    causes = follower.causes()
    assert follower.state.backfilling
    assert causes.pop(4999) == Cause.NEW
    assert {1, 5000} <= causes.keys()
    assert set(causes.values()) == {Cause.LOADED}


def test_the_backfill_waits_for_tagging_but_polls_do_not(pubmed, db, monkeypatch):
    monkeypatch.setattr(following, "MAX_BACKLOG", 100)
    publish(pubmed, range(1, 501), days_ago=100)
    follower = Follower(pubmed, db)
    follower.catch_up()
    publish(pubmed, [600], days_ago=0)
    follower.poll()
    assert set(follower.causes()) == {*range(101, 501), 600}

    follower.catch_up()
    assert follower.state.complete


def test_a_record_that_stays_away_during_the_backfill_comes_later_and_is_no_news(pubmed, db):
    publish(pubmed, [1], days_ago=100)
    pubmed.faults.inject(*[Fault.EMPTY] * 3, on="efetch")
    follower = Follower(pubmed, db)
    follower.catch_up()
    assert follower.stored == {}

    follower.poll()
    assert follower.causes() == {1: Cause.LOADED}


def test_a_changed_query_starts_a_new_backfill(pubmed, db):
    pubmed.publish(1, "miR-1 in glioma.", created=pubmed.today - timedelta(100))
    pubmed.publish(2, "miR-2 in asthma.", created=pubmed.today - timedelta(100))
    Follower(pubmed, db, pubmed_query="glioma").catch_up()
    follower = Follower(pubmed, db, pubmed_query="asthma")
    assert (set(follower.stored), follower.state.complete) == ({1}, True)

    follower.step()
    assert follower.state.backfilling
    follower.catch_up()
    assert (follower.causes(), follower.state.complete) == (
        dict.fromkeys((1, 2), Cause.LOADED),
        True,
    )


def test_a_query_of_unknown_terms_does_not_backfill_all_of_pubmed(pubmed, db):
    publish(pubmed, [1], days_ago=100)
    pubmed.unknown_terms.add("mirco")
    follower = Follower(pubmed, db, pubmed_query="mirco[tiab]")
    follower.step()
    assert "it knows no term of MIRWATCH_PUBMED_QUERY: mirco" in follower.state.problem
    assert "you should check" in follower.state.problem

    follower = Follower(pubmed, db, pubmed_query="mirco[tiab] OR glioma[tiab]")
    follower.catch_up()
    assert set(follower.stored) == {1}


def test_an_unreachable_pubmed_is_told_in_one_sentence_and_tried_again(db):
    with standin() as pubmed:
        publish(pubmed, [1], days_ago=100)
    follower = Follower(pubmed, db)

    assert not follower.turn(pause=60, longest_pause=60)
    assert follower.state.problem == (
        "PubMed cannot be reached (no connection to 127.0.0.1); mirwatch keeps trying, "
        "and meanwhile you can import files with `mirwatch import FILE`."
    )
    with pubmed:
        assert not follower.turn(pause=60, longest_pause=60)
        assert pubmed.requests == []
        follower.catch_up()
    assert (set(follower.stored), follower.state.problem) == ({1}, "")


def test_nothing_is_sent_while_another_worker_follows_or_nothing_is_due(pubmed, db):
    follower = Follower(pubmed, db)
    with leases.hold(db, "pubmed"):
        assert not follower.turn()
    assert pubmed.requests == []

    follower.catch_up()
    pubmed.requests.clear()
    assert not follower.turn()
    assert (pubmed.requests, follower.state.complete) == ([], True)
