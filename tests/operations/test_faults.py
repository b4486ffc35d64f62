"""What single faults do: to the model, to the database's lock, and to a worker's duties."""

import errno
import socket
import threading
import time
from contextlib import closing, suppress

import pytest
from sqlalchemy.exc import OperationalError, PendingRollbackError
from structlog.testing import capture_logs

from mirwatch import jobs, logs, worker
from mirwatch.messages import ImportOrder, Task
from mirwatch.snapshot import parts
from mirwatch.store import backlog, blobs, leases, manifests, papers, postgresql, write_lock
from mirwatch.store import jobs as stored_jobs
from mirwatch.store.database import Database
from mirwatch.store.papers import Arrival
from mirwatch.worker import Duty, Shift
from mirwatch_ingest import intake, tasks
from mirwatch_ingest.pubmed import following
from mirwatch_modeling import publishing
from mirwatch_query import tasks as query_tasks
from mirwatch_tagging import editions, tagger
from mirwatch_tagging.backlog import tag_batch
from tests.ingest.samples import article, article_set
from tests.support.library import SIGNED, Library, paper
from tests.support.processes import eventually, run
from tests.support.servers import Postgres

GLIOMA = "/api/v1/associations?disease=glioma"


@pytest.fixture(autouse=True)
def nothing_logged_yet(monkeypatch):
    monkeypatch.setattr(logs, "_said", {})


@pytest.fixture
def either(tmp_path, database_url):
    with Library(tmp_path / "home", database_url=database_url) as library:
        yield library.add(paper(1, "miR-21 in glioma."))


def mirnas(library):
    return sorted(library.column("associations", "mirna", disease="glioma"))


def tag_another(library):
    papers.save(library.db, [paper(2, "miR-9 in glioma.")], Arrival.POLL)
    tag_batch(library.runtime)


def newest(library):
    with library.db.read() as connection:
        return manifests.latest(connection)


def stored_files(library):
    with library.db.read() as connection:
        travelling = blobs.names(connection, "snapshot/", before=time.time())
    return {*library.runtime.archive.folder.iterdir(), *travelling}


def test_set_aside_papers_are_retried_by_route_and_by_command(library, monkeypatch):
    web = library.web()
    monkeypatch.setattr(tagger, "tag_papers", lambda *_: 1 / 0)
    library.add(paper(1, "miR-21 in glioma."))
    assert "mirwatch_set_aside 1.0" in web.get("/metrics").text

    assert web.post("/api/v1/retries").status_code == 401
    assert web.post("/api/v1/retries", headers=SIGNED).json == {"papers": 1}
    assert web.get("/api/v1/status").json["pending"] == 1

    library.catch_up()
    monkeypatch.undo()
    assert run(library.runtime.settings.home, "retry").stdout == "Papers queued again: 1\n"
    assert mirnas(library.catch_up()) == ["miR-21"]


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "Full"), MemoryError()], ids=repr)
def test_a_failed_build_leaves_the_last_model_and_does_not_spin(either, monkeypatch, error):
    write, tries, before = parts.write, [], stored_files(either)

    def fail_at_the_second_file(*arguments):
        tries.append(arguments)
        if len(tries) % 2 == 0:
            raise error
        return write(*arguments)

    monkeypatch.setattr(parts, "write", fail_at_the_second_file)
    monkeypatch.setattr(worker, "LONGEST_REST_SECONDS", 0)
    tag_another(either)
    shift = Shift(Duty(Task.REFRESH, publishing.refresh), either.runtime)
    with capture_logs() as said:
        for _ in range(5):
            shift.work()

    assert mirnas(either) == ["miR-21"]
    assert len(stored_files(either) - before) <= 1  # the last try's, until the next
    assert [bool(each["exc_info"]) for each in said] == [not isinstance(error, OSError)]

    monkeypatch.setattr(worker, "LONGEST_REST_SECONDS", 20)
    tries.clear()
    shift.work()
    shift.work()
    assert len(tries) == 2

    monkeypatch.undo()
    assert mirnas(either.catch_up()) == ["miR-21", "miR-9"]


@pytest.mark.parametrize("damage", ["deleted", "rotten"])
def test_a_damaged_model_is_noticed_while_nothing_changes(library, damage):
    library.add(paper(1, "miR-21 in glioma."))
    assert not publishing.inspect(library.runtime)
    file = library.runtime.archive.folder / newest(library).parts[-1].name
    file.unlink() if damage == "deleted" else file.write_bytes(bytes(file.stat().st_size))

    assert publishing.inspect(library.runtime)
    assert "mirwatch_model_usable 0.0" in library.web().get("/metrics").text

    assert library.catch_up().model.manifest.version == 2
    assert library.column("evidence", "pmid", term="glioma") == [1]


def test_a_job_waits_while_a_damaged_model_is_rebuilt(library, monkeypatch):
    library.add(paper(1, "miR-21 in glioma."))
    (library.runtime.archive.folder / newest(library).parts[0].name).unlink()
    monkeypatch.setattr(query_tasks, "sleep", lambda _: library.catch_up())

    with Library(library.runtime.settings.home) as restarted:
        job = jobs.submit(restarted.runtime, Task.QUICK_JOBS, "search", {"q": "glioma"})
        query_tasks.run_job(Task.QUICK_JOBS, restarted.runtime)

    assert library.web().get(f"/api/v1/jobs/{job.id}").json["result"]["model"]["version"] == 2


def test_a_reader_lets_go_of_a_model_whose_file_is_overwritten(library):
    web = library.add(paper(1, "miR-21 in glioma.")).add(paper(2, "miR-9 in glioma.")).web()
    file = library.runtime.archive.folder / library.model.manifest.parts[0].name

    file.write_bytes(b"")
    time.sleep(2 * manifests.SWAP_SECONDS)

    assert web.get(GLIOMA).json["model"]["version"] == 1
    assert library.catch_up().ask("associations")["model"]["version"] == 3
    assert mirnas(library) == ["miR-21", "miR-9"]


def test_a_model_damaged_in_postgresql_is_not_rebuilt_from_a_sound_copy(tmp_path, postgres_url):
    with (
        Library(tmp_path / "modeling", database_url=postgres_url) as modeling,
        Library(tmp_path / "web", database_url=postgres_url) as web,
    ):
        modeling.add(paper(1, "miR-21 in glioma."))
        with modeling.db.write() as connection:
            blobs.delete(connection, f"snapshot/{newest(modeling).parts[-1].name}")
        assert web.model is None

        modeling.catch_up()

        assert mirnas(web) == ["miR-21"]


def test_a_builder_that_stalls_past_its_lease_publishes_nothing(either, monkeypatch):
    build, successors = publishing.build, []

    def stall(*arguments):
        monkeypatch.undo()
        with either.db.write() as connection:
            connection.execute(leases.leases.update().values(held_until=0))
        successors.append(either.add(paper(3, "miR-10b in glioma.")).model.manifest)
        return build(*arguments)

    tag_another(either)
    monkeypatch.setattr(publishing, "build", stall)
    with pytest.raises(leases.LeaseLostError):
        publishing.refresh(either.runtime)

    assert [newest(either)] == successors
    assert mirnas(either) == ["miR-10b", "miR-21", "miR-9"]


def test_a_stuck_holder_of_sqlites_lock_stops_writes_but_not_reads(library, monkeypatch):
    web = library.add(paper(1, "miR-21 in glioma.")).web()
    job = {"query": "search", "params": {"q": "glioma"}}
    monkeypatch.setattr(write_lock, "PATIENCE_SECONDS", 0.1)
    threads = threading.active_count()

    with library.db.write():
        for _ in range(50):
            with pytest.raises(OperationalError, match="stopped or stuck"), library.db.write():
                pass
        assert threading.active_count() <= threads + 1
        assert web.post("/api/v1/jobs", json=job).status_code == 503
        assert web.get(GLIOMA).json["rows"]

    eventually(lambda: web.post("/api/v1/jobs", json=job).status_code == 202)


@pytest.mark.parametrize(("kind", "is_cut_off"), [("write", True), ("long_write", False)])
def test_a_writer_stalled_amid_a_batch_in_postgresql(postgres_url, monkeypatch, kind, is_cut_off):
    monkeypatch.setattr(postgresql, "STALLED", "200ms")
    monkeypatch.setattr(postgresql, "PATIENCE", "300ms")

    def can_write():
        with suppress(OperationalError), db.write():
            return True
        return False

    with (
        closing(Database(postgres_url)) as db,
        suppress(PendingRollbackError),
        getattr(db, kind)() as stalled,
    ):
        wire = stalled.connection.driver_connection.pgconn
        wire.enter_pipeline_mode()
        wire.send_query_params(b"SELECT 1", None)
        wire.send_flush_request()
        wire.flush()
        outcomes = [can_write(), can_write()]
        stalled.invalidate()

    assert outcomes == [False, is_cut_off]


def test_a_database_that_is_away_gives_a_503_and_one_line(tmp_path):
    with Postgres() as server, Library(tmp_path, database_url=server.create_database()) as library:
        web = library.add(paper(1, "miR-21 in glioma.")).web()
        web.get(GLIOMA)
        server.stop()
        with capture_logs() as said:
            for _ in range(3):
                Shift(Duty(Task.TAG, tag_batch), library.runtime).work()
                refusal = web.get("/api/v1/status")
                assert (refusal.status_code, refusal.json["error"]["code"]) == (503, "unavailable")
                assert "mirwatch_database_up 0.0" in web.get("/metrics").text
                assert web.get(GLIOMA).json["rows"]
        server.start()

        assert [each["event"] for each in said] == ["the database failed"]
        assert web.get("/api/v1/status").json["papers"] == 1


def test_queries_and_new_jobs_do_not_wait_for_a_redis_that_is_silent(tmp_path):
    with closing(socket.create_server(("127.0.0.1", 0))) as silent:
        url = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        with Library(tmp_path, redis_url=url) as library, capture_logs() as said:
            web = library.add(paper(1, "miR-21 in glioma.")).web()
            job = web.post("/api/v1/jobs", json={"query": "search", "params": {"q": "glioma"}})
            assert web.get(GLIOMA).json["rows"]
            assert "the broker cannot be reached" not in [each["event"] for each in said]

            silent.close()
            eventually(lambda: said[-1]["event"] == "the broker cannot be reached")
            query_tasks.run_job(Task.QUICK_JOBS, library.runtime)
            assert web.get(job.location).json["state"] == "done"


def test_taggers_that_disagree_do_not_retag_each_other_for_ever(library, monkeypatch):
    library.add(paper(1, "miR-21 in glioma."))
    with Library(library.runtime.settings.home, species="human") as newer:
        assert tag_batch(newer.runtime)
        papers.save(library.db, [paper(2, "miR-9 in glioma.")], Arrival.POLL)
        assert [tag_batch(each.runtime) for each in (library, newer, newer)] == [False, True, False]

    monkeypatch.setattr(editions, "ABANDONED_SECONDS", 0)
    assert mirnas(library.add(paper(3, "miR-10b in glioma."))) == ["miR-10b", "miR-21", "miR-9"]


def test_a_job_that_may_wait_holds_up_no_quick_one(library):
    web = library.add(paper(1, "miR-21 in glioma.")).web()
    slow = [{"limit": 0}, {"as_of": 2020}]
    *heavy, quick = (
        web.post("/api/v1/jobs", json={"query": "search", "params": {"q": "glioma", **more}})
        for more in (*slow, {})
    )

    query_tasks.run_job(Task.QUICK_JOBS, library.runtime)

    assert web.get(quick.location).json["state"] == "done"
    assert {web.get(each.location).json["state"] for each in heavy} == {"queued"}


def test_an_import_waits_for_tagging_but_not_for_a_backfill(library, tmp_path, monkeypatch):
    monkeypatch.setattr(following, "MAX_BACKLOG", 15)
    monkeypatch.setattr(intake, "BATCH_PAPERS", 10)
    monkeypatch.setattr(backlog, "BATCH_SIZES", (10, *backlog.BATCH_SIZES[1:]))
    papers.save(library.db, [paper(n, "miR-9") for n in range(101, 131)], Arrival.BACKFILL)
    (tmp_path / "a.xml").write_bytes(article_set(*map(article, range(1, 51))))
    order = ImportOrder("a.xml", paths=(str(tmp_path / "a.xml"),))
    job, stored_at_each_wait = jobs.submit(library.runtime, Task.IMPORT, "import", order), []

    def tag_instead_of_sleeping(_):
        with library.db.read() as connection:
            stored_at_each_wait.append(papers.count(connection) - 30)
        tag_batch(library.runtime)

    monkeypatch.setattr(tasks, "sleep", tag_instead_of_sleeping)
    tasks.run_import(library.runtime)

    assert stored_at_each_wait == [20, 30, 40, 50]
    with library.db.read() as connection:
        assert stored_jobs.get(connection, job.id).state == "done"
