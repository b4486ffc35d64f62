import random

import pytest
from msgspec.structs import replace
from sqlalchemy import delete

from mirwatch.records import Heading, Paper, Richness, Standing
from mirwatch.store import curated, papers
from mirwatch.store.changes import Cause
from mirwatch.store.papers import Arrival
from mirwatch.store.schema import untagged
from mirwatch.tags import Origin

INDEXED = Paper(
    pmid=1, title="Wanted", abstract="A.", revised="2020-06-01", headings=(Heading("D1", "Glioma"),)
)
NOTICE = Paper(pmid=2, title="Notice", standing=Standing.NOTICE, retracts=(1,))


def offer(db, *batch, arrival=Arrival.IMPORT):
    return papers.sift(db, batch, arrival, lambda paper: paper.title.startswith("Wanted"))


def stored(db):
    with db.read() as connection:
        found = papers.load(connection, papers.known_pmids(connection))
        assert papers.count(connection) == len(found)
    return found


def take_queue(db):
    with db.write() as connection:
        taken = delete(untagged).returning(untagged.c.pmid, untagged.c.cause)
        return dict(connection.execute(taken).all())


def test_only_a_change_of_content_is_queued(db):
    assert papers.save(db, [INDEXED], Arrival.POLL) == 1
    assert take_queue(db) == {1: Cause.NEW}

    assert papers.save(db, [INDEXED, replace(INDEXED, revised="2021-01-01")], Arrival.POLL) == 0
    assert take_queue(db) == {}

    assert papers.save(db, [replace(INDEXED, title="B", revised="2021-01-01")], Arrival.POLL) == 1
    assert take_queue(db) == {1: Cause.REVISED}


@pytest.mark.parametrize(
    ("changes", "wins"),
    [
        ({}, True),
        ({"revised": "2020-06-02"}, True),
        ({"revised": "2020-05-31"}, False),
        ({"revised": "2019-01-01", "version": 2}, True),
        ({"headings": ()}, False),
        ({"abstract": ""}, False),
        ({"headings": (), "revised": "2020-06-02"}, True),
        ({"richness": Richness.MEDLINE}, False),
        ({"richness": Richness.MEDLINE, "revised": "2021-01-01"}, True),
        ({"richness": Richness.MEDLINE, "revised": "2021-01-01", "headings": ()}, False),
        ({"richness": Richness.CITATION, "revised": "2021-01-01"}, False),
    ],
)
@pytest.mark.parametrize("together", [True, False])
def test_which_copy_wins(db, changes, wins, together):
    other = replace(INDEXED, title="Wanted too", **changes)

    for batch in [[INDEXED, other]] if together else [[INDEXED], [other]]:
        offer(db, *batch)

    assert stored(db) == {1: other if wins else INDEXED}


def test_a_deleted_paper_returns_only_if_revised_after_its_deletion(db):
    offer(db, INDEXED)
    take_queue(db)

    assert papers.delete_as_of(db, {1: 1, 5: 1}, "2020-07-01") == 1
    assert take_queue(db) == {1: Cause.REVISED}
    assert offer(db, INDEXED, replace(INDEXED, pmid=5)).outdated == 2
    assert offer(db, replace(INDEXED, revised="2020-07-02")).changed == 1


def test_an_old_deletion_does_not_weaken_a_newer(db):
    papers.delete_as_of(db, {1: 1}, "2021-01-01")
    papers.delete_as_of(db, {1: 1}, "2019-01-01")

    assert offer(db, INDEXED).kept == 0


def test_only_a_newer_unwanted_copy_removes_a_paper(db):
    offer(db, INDEXED)
    take_queue(db)

    assert offer(db, replace(INDEXED, title="Other", revised="2020-01-01")).removed == 0
    assert offer(db, replace(INDEXED, title="Other", revised="2021-01-01")).removed == 1
    assert (stored(db), take_queue(db)) == ({}, {1: Cause.REVISED})
    assert offer(db, replace(INDEXED, revised="2021-01-01")).changed == 1


def test_a_paper_with_curated_links_is_kept_whatever_it_says(db):
    with db.write() as connection:
        curated.replace(connection, Origin(2), [("miR-21", 1)])

    assert offer(db, replace(INDEXED, title="Other")).kept == 1


@pytest.mark.parametrize("batches", [[[INDEXED], [NOTICE]], [[NOTICE], [INDEXED]]])
def test_a_notice_withdraws_its_paper_whichever_comes_first_until_it_is_deleted(db, batches):
    for batch in batches:
        offer(db, *batch)
    assert stored(db)[1].standing is Standing.RETRACTED
    take_queue(db)

    papers.delete_as_of(db, {2: 1}, "")

    assert stored(db) == {1: INDEXED}
    assert 1 in take_queue(db)


def test_a_notice_queues_its_paper_once(db):
    offer(db, INDEXED)
    take_queue(db)

    offer(db, NOTICE)
    assert set(take_queue(db)) == {1, 2}
    offer(db, NOTICE)
    assert take_queue(db) == {}


@pytest.mark.parametrize("seed", range(5))
def test_replaying_a_history_in_any_order_changes_nothing(db, seed):
    draw, history, expected = random.Random(seed), [], {}
    for year in range(1980, 2020):
        title = draw.choice(["Wanted", "Wanted too", "Other", "Deleted"])
        paper = Paper(pmid=draw.randint(1, 5), title=title, revised=f"{year}-01-01")
        history.append(paper)
        expected[paper.pmid] = paper

    for paper in history + draw.sample(history, len(history)):
        if paper.title == "Deleted":
            papers.delete_as_of(db, {paper.pmid: 1}, paper.revised)
        else:
            offer(db, paper)

    assert {pmid: paper.title for pmid, paper in stored(db).items()} == {
        pmid: paper.title for pmid, paper in expected.items() if paper.title.startswith("Wanted")
    }


def test_only_a_newer_copy_takes_a_retraction_back(library):
    def standing_after(**fields):
        offer(library.db, replace(INDEXED, **fields))
        with library.db.read() as connection:
            return papers.load(connection, [1])[1].standing

    assert standing_after(standing=Standing.RETRACTED) is Standing.RETRACTED
    assert standing_after() is Standing.RETRACTED
    assert standing_after(revised="2021-01-01") is Standing.SOUND
