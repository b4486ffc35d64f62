from contextlib import suppress

import pytest

from mirwatch.store import backlog, papers
from mirwatch_query.status import status
from mirwatch_tagging import tagger
from mirwatch_tagging.backlog import tag_batch
from tests.support.library import paper


def test_raising_the_taggers_version_retags_the_stored_papers(library, monkeypatch):
    library.add(paper(1, "miR-21 in glioma."))
    tag_papers = tagger.tag_papers
    monkeypatch.setattr(
        tagger, "tag_papers", lambda _, *rest: tag_papers([paper(1, "miR-9 in glioma.")], *rest)
    )
    assert library.catch_up().column("associations", "mirna", disease="glioma") == ["miR-21"]

    monkeypatch.setattr(tagger, "VERSION", tagger.VERSION + 1)

    assert library.catch_up().column("associations", "mirna", disease="glioma") == ["miR-9"]


def test_an_outdated_tagger_leaves_the_work_to_newer_ones(library, monkeypatch):
    library.add(paper(1, "miR-21 in glioma."))
    papers.save(library.db, [paper(2, "miR-9 in glioma.")], papers.Arrival.POLL)

    monkeypatch.setattr(tagger, "VERSION", tagger.VERSION - 1)

    assert not tag_batch(library.runtime)
    assert status(library.runtime)["pending"] == 1


def test_a_revision_that_comes_during_tagging_is_not_lost(library, monkeypatch):
    tag_papers = tagger.tag_papers

    def interrupted(*arguments):
        monkeypatch.undo()
        papers.save(library.db, [paper(1, "miR-9 in glioma.")], papers.Arrival.POLL)
        return tag_papers(*arguments)

    monkeypatch.setattr(tagger, "tag_papers", interrupted)

    library.add(paper(1, "miR-21 in glioma."))

    assert library.column("associations", "mirna", disease="glioma") == ["miR-9"]


def test_fresh_papers_are_tagged_before_a_backfill(library, monkeypatch):
    monkeypatch.setattr(backlog, "BATCH_SIZES", (1, *backlog.BATCH_SIZES[1:]))
    papers.save(library.db, [paper(1, "miR-21")], papers.Arrival.BACKFILL)
    papers.save(library.db, [paper(2, "miR-21")], papers.Arrival.POLL)

    assert backlog.claim(library.db).pmids == [2]


@pytest.mark.parametrize("crash", [ValueError("odd"), SystemExit()], ids=["error", "death"])
def test_a_paper_that_always_crashes_the_tagger_is_set_aside_alone(library, monkeypatch, crash):
    tag_papers = tagger.tag_papers

    def fragile(batch, *rest):
        if any(each.pmid == 17 for each in batch):
            raise crash
        return tag_papers(batch, *rest)

    monkeypatch.setattr(tagger, "tag_papers", fragile)
    monkeypatch.setattr(backlog, "LEASE_SECONDS", -1)
    papers.save(library.db, [paper(pmid, "miR-21") for pmid in range(1, 151)], papers.Arrival.POLL)
    while status(library.runtime)["backlog"]["tagging"]:
        with suppress(SystemExit):
            tag_batch(library.runtime)

    assert library.catch_up().model.manifest.papers == 149
    assert [each["pmid"] for each in status(library.runtime)["set_aside"]] == [17]

    monkeypatch.undo()
    with library.db.write() as connection:
        backlog.retry_set_aside(connection)
    assert library.catch_up().model.manifest.papers == 150
