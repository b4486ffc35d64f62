"""An import's further processes."""

import psutil
import pytest

from mirwatch.records import Paper
from mirwatch.store import changes, papers
from mirwatch_cli.taggers import WAITING_PER_TAGGER, taggers
from tests.support.processes import eventually


@pytest.fixture(autouse=True)
def two_cores(db, monkeypatch):
    monkeypatch.setenv("MIRWATCH_HOME", str(db.file.parent))
    monkeypatch.setattr("os.cpu_count", lambda: 2)


def store(db, count):
    titles = (Paper(pmid=n + 1, title="miR-21 is raised in glioma.") for n in range(count))
    papers.save(db, titles, papers.Arrival.IMPORT)


def tagged(db):
    with db.read() as connection:
        return len(changes.all_current_ids(connection))


def running():
    children = psutil.Process().children()
    return sum("mirwatch_cli.taggers" in c.cmdline() for c in children if c.status() != "zombie")


def test_a_large_backlog_is_tagged_on_the_spare_core_which_is_then_given_back(db):
    store(db, 2 * WAITING_PER_TAGGER)

    with taggers(db) as keep_up:
        keep_up()
        keep_up()
        eventually(lambda: tagged(db) == 2 * WAITING_PER_TAGGER)
        assert running() == 1

    assert running() == 0


def test_a_small_backlog_starts_no_process(db):
    store(db, 10)

    with taggers(db) as keep_up:
        keep_up()
        assert running() == 0
