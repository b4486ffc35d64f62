"""Nothing but the papers themselves takes more room as the years go by."""

import os
import subprocess
import sys
from contextlib import closing

import pytest
from sqlalchemy import func, select

from mirwatch import jobs, run_files
from mirwatch.errors import BusyError, TooLargeError
from mirwatch.messages import Task
from mirwatch.store import jobs as stored_jobs
from mirwatch.store import papers, schema
from mirwatch.store.database import Database
from mirwatch_ingest.tasks import tidy
from mirwatch_modeling.publishing import refresh
from mirwatch_tagging.backlog import tag_batch
from tests.support.library import Library, paper

REFRESHES = int(os.environ.get("MIRWATCH_TEST_REFRESHES", 0))
QUEUE = Task.QUICK_JOBS


def census(library):
    """The rows of each table, and the files in each folder."""
    with library.db.read() as connection:
        tables = schema.metadata.tables.items()
        rows = {n: connection.scalar(select(func.count()).select_from(t)) for n, t in tables}
    folders = (library.runtime.archive.folder, library.runtime.settings.folder("run", "messages"))
    return rows | {folder.name: len([*folder.iterdir()]) for folder in folders}


def test_a_thousand_refreshes_leave_no_more_behind_than_fifty(tmp_path, database_url):
    """On PostgreSQL it is 150, unless MIRWATCH_TEST_REFRESHES asks for more."""
    refreshes = REFRESHES or (1000 if database_url.startswith("sqlite") else 150)
    with Library(tmp_path, database_url=database_url, job_expiry_seconds=1e-6) as library:
        runtime, early = library.runtime, []
        for number in range(1, refreshes + 1):
            revision = paper(1 + number % 10, f"miR-21 in glioma, trial{number}.")
            papers.save(library.db, [revision], papers.Arrival.POLL)
            assert tag_batch(runtime) and refresh(runtime)
            if number % 10 == 0:
                jobs.submit(runtime, QUEUE, "search", {})
                jobs.run_next(runtime, QUEUE, lambda *_: "a result")
                tidy(runtime)
            if number <= 50:
                early.append(census(library))

        assert library.model.manifest.version == refreshes
        for name, count in census(library).items():
            assert count <= max(each[name] for each in early), name


def test_the_files_of_killed_processes_go_when_another_starts(library):
    settings = library.runtime.settings
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as dead:
        targets, counters = (settings.folder("run", name) for name in ("targets", "counters"))
    living = targets / f"query-{os.getppid()}.json"
    for file in (living, targets / f"tagging-{dead.pid}.json"):
        file.touch()
    (settings.folder("run", "counters", f"web-{dead.pid}") / "histogram_0.db").touch()

    own = run_files.list_target(settings, "tagging", "0.0.0.0", 9100)
    run_files.own(settings, "counters", "web")

    assert set(targets.iterdir()) == {living, own}
    assert not any(counters.iterdir())


@pytest.fixture
def db(database_url):
    with closing(Database(database_url)) as database:
        database.prepare()
        yield database


def finish(db, result):
    job = stored_jobs.submit(db, QUEUE.value, "search", {}, max_queued=9)
    claimed = stored_jobs.claim(db, QUEUE.value)
    with db.write() as connection:
        stored_jobs.finish(connection, claimed, result)
    return job.id


def kept(db, ids):
    with db.read() as connection:
        return [each for each in ids if stored_jobs.get(connection, each)]


def test_the_oldest_results_make_room_for_new_ones(db, monkeypatch):
    monkeypatch.setattr(stored_jobs, "MAX_KEPT_BYTES", 250_000)
    monkeypatch.setattr(stored_jobs, "MAX_KEPT_JOBS", 3)

    bulky = [finish(db, "x" * 100_000) for _ in range(4)]
    assert kept(db, bulky) == bulky[-2:]

    small = [finish(db, "x") for _ in range(4)]
    with db.write() as connection:
        stored_jobs.expire(connection, ended_before=0)
    assert kept(db, bulky + small) == small[-3:]


def test_neither_waiting_jobs_nor_one_result_can_fill_the_database(db, monkeypatch):
    monkeypatch.setattr(stored_jobs, "MAX_WAITING_BYTES", 1000)
    monkeypatch.setattr(stored_jobs, "MAX_RESULT_BYTES", 1000)
    with pytest.raises(TooLargeError):
        finish(db, "x" * 1000)

    stored_jobs.submit(db, QUEUE.value, "tag", "x" * 600, max_queued=9)
    with pytest.raises(BusyError):
        stored_jobs.submit(db, QUEUE.value, "tag", "x" * 600, max_queued=9)
