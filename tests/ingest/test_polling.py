import random
from datetime import timedelta

import pytest
from msgspec.structs import replace

from infra.pubmed_standin import Fault
from mirwatch.records import Standing
from mirwatch.store.changes import Cause
from mirwatch_ingest.files.pubmed_xml import read_xml
from tests.ingest.following import Follower, standin


@pytest.fixture
def pubmed():
    with standin() as pubmed:
        for pmid in (1, 2, 3):
            pubmed.publish(pmid, f"miR-{pmid} in glioma.", created=pubmed.today - timedelta(900))
        yield pubmed


@pytest.fixture
def follower(pubmed, db):
    follower = Follower(pubmed, db)
    follower.catch_up()
    follower.causes()
    return follower


def test_a_poll_finds_new_revised_and_newly_indexed_papers(pubmed, follower):
    pubmed.publish(4, "miR-4 in asthma.")
    pubmed.publish(5, "Bone loss aboard the Mir station.")
    pubmed.revise(1, abstract="Corrected.")
    pubmed.index(2, {"D005910": "Glioma"})
    before = follower.state.polled_at

    assert follower.poll() == {1, 2, 4, 5}

    assert follower.causes() == {1: Cause.REVISED, 2: Cause.REVISED, 4: Cause.NEW}
    assert follower.stored[1].abstract == "Corrected."
    assert follower.stored[2].headings[0].mesh_id == "D005910"
    assert follower.state.polled_at > before


def test_a_late_arrival_is_found(pubmed, follower):
    today = pubmed.today
    pubmed.publish(4, "miR-4", created=today - timedelta(3), entered=today - timedelta(700))
    follower.poll()
    assert follower.causes() == {4: Cause.NEW}


def test_retractions_and_concerns_are_found_whatever_their_dates(pubmed, follower):
    pubmed.raise_concern(1)
    follower.poll()
    assert follower.stored[1].standing == Standing.CONCERN

    notice = pubmed.retract(1)
    follower.poll()
    assert follower.stored[1].standing == Standing.RETRACTED
    assert follower.stored[notice].standing == Standing.NOTICE
    assert 1 not in follower.poll()


@pytest.mark.parametrize("days_later", [0, 1, 30])
def test_a_second_revision_on_the_same_day_is_not_missed(pubmed, follower, days_later):
    pubmed.revise(1, abstract="First.")
    follower.poll()
    pubmed.revise(1, abstract="Second.")
    pubmed.days_ahead += days_later
    follower.poll()
    assert follower.stored[1].abstract == "Second."


def test_what_cannot_have_changed_is_not_fetched_in_every_poll(pubmed, follower):
    pubmed.revise(1, abstract="Corrected.")
    pubmed.publish(4, "Bone loss aboard the Mir station.")
    pubmed.days_ahead += 2
    assert follower.poll() == {1, 4}
    follower.poll()
    wakes = follower.wakes

    assert follower.poll() == set()
    assert follower.wakes == wakes


def test_a_paper_leaves_when_revised_off_topic_and_returns_when_revised_back(pubmed, follower):
    pubmed.revise(1, title="Bone loss aboard the Mir station.")
    follower.poll()
    assert set(follower.stored) == {2, 3}

    pubmed.revise(1, title="miR-1 in bone loss.")
    follower.poll()
    assert set(follower.stored) == {1, 2, 3}


def test_absence_deletes_nothing_and_loses_no_change(pubmed, follower):
    pubmed.retract(1)
    pubmed.faults.inject(*[Fault.EMPTY] * 3, on="efetch")
    follower.poll()
    assert follower.stored[1].standing == Standing.SOUND

    assert 1 in follower.poll()
    assert follower.stored[1].standing == Standing.RETRACTED


def test_months_of_downtime_and_an_outage_are_caught_up(pubmed, follower):
    for pmid in range(10, 20):
        pubmed.days_ahead += 20
        pubmed.publish(pmid, f"miR-{pmid}")
    pubmed.faults.always = Fault.BACKEND
    before = follower.state.polled_at
    follower.step()
    assert follower.state.polled_at == before
    assert follower.state.problem.startswith("PubMed cannot be reached (Search Backend failed")

    pubmed.faults.always = None
    follower.catch_up()
    assert follower.causes() == dict.fromkeys(range(10, 20), Cause.NEW)


@pytest.mark.parametrize("seed", range(3))
def test_any_history_ends_as_pubmed_has_it(pubmed, follower, tmp_path, seed):
    rng = random.Random(seed)
    pubmed.faults.scatter(0.15, seed, set(Fault) - {Fault.SILENCE, Fault.ENDLESS})
    changes = [
        lambda _: pubmed.publish(rng.randrange(4, 10**6), "miR-21 in asthma."),
        lambda pmid: pubmed.revise(pmid, abstract=str(rng.random())),
        lambda pmid: pubmed.index(pmid, {"D001249": "Asthma"}),
        lambda pmid: pubmed.fetch([pmid])[0].count(b"RetractionIn") or pubmed.retract(pmid),
    ]
    for _ in range(40):
        rng.choice(changes)(rng.choice([pmid for pmid in pubmed.pmids if pmid < 10**6]))
        pubmed.days_ahead += rng.choice([0, 0, 0, 1, 12])
        for _ in range(rng.randrange(2)):
            follower.step()
    pubmed.faults.scatter(0)
    follower.catch_up()
    follower.poll()

    with pubmed.write_records(tmp_path / "all.xml").open("rb") as file:
        assert undated(follower.stored.values()) == undated(read_xml(file))


def undated(papers):
    """The store dates a retracted paper by its notice."""
    return {paper.pmid: replace(paper, revised="") for paper in papers}
