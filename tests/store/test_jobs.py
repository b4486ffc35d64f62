import pytest

from mirwatch import jobs
from mirwatch.messages import Task
from mirwatch.store import jobs as stored

QUEUE = Task.QUICK_JOBS


@pytest.fixture
def submit(library):
    return lambda: stored.submit(library.db, QUEUE.value, "search", {}, max_queued=9)


def reread(library, job):
    with library.db.read() as connection:
        return stored.get(connection, job.id)


def test_a_running_job_shows_progress_and_stops_when_cancelled(library, submit, monkeypatch):
    monkeypatch.setattr(jobs, "PROGRESS_SECONDS", -1)
    job, seen = submit(), []

    def work(_, progress):
        progress(0.5)
        seen.append(reread(library, job)[3:5])
        with library.db.write() as connection:
            stored.cancel(connection, job)
        progress(0.6)
        seen.append("went on")

    jobs.run_next(library.runtime, QUEUE, work)

    assert seen == [("running", 0.5)]
    assert reread(library, job).state == "cancelled"


def test_a_dead_workers_job_runs_again_and_its_late_result_is_dropped(library, submit, monkeypatch):
    monkeypatch.setattr(stored, "LEASE_SECONDS", -1)
    job = submit()
    stalled, current = (stored.claim(library.db, QUEUE.value) for _ in range(2))

    with library.db.write() as connection:
        stored.finish(connection, stalled, "late")
        stored.finish(connection, current, "good")

    assert reread(library, job).result == b'"good"'


def test_a_job_that_keeps_killing_its_worker_fails(library, submit, monkeypatch):
    monkeypatch.setattr(stored, "LEASE_SECONDS", -1)
    job = submit()

    claims = [stored.claim(library.db, QUEUE.value) for _ in range(stored.MAX_ATTEMPTS + 1)]

    assert claims[-1] is None
    assert reread(library, job).error["code"] == "crashed"


def test_an_unforeseen_error_fails_the_job_without_showing_its_text(library, submit):
    job = submit()

    def work(*_):
        raise RuntimeError("a secret")

    jobs.run_next(library.runtime, QUEUE, work)

    assert reread(library, job).state == "failed"
    assert "secret" not in reread(library, job).error["message"]
