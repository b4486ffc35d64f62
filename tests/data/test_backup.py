"""`mirwatch backup` and `mirwatch restore`."""

import gzip
import io
import json
import random
import stat
import subprocess
import threading
import tracemalloc
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count

import pytest
from msgspec.structs import replace

from mirwatch.store import blobs, papers
from mirwatch.store.database import Database
from mirwatch_alerts.dispatch import Dispatcher
from mirwatch_cli import backup_file, backups
from tests.support.answers import QUESTIONS
from tests.support.library import Library, paper
from tests.support.lived_in import hear, live_in, rows_of
from tests.support.processes import MIRWATCH, environment

REBUILT = ("snapshots", "blobs")
PRUNED = (*REBUILT, "changes", "tags")  # by the model that follows a restore


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """The bytes of a good one."""
    with Library(tmp_path_factory.mktemp("backed-up")) as library:
        live_in(library)
        backups.back_up(library.db, content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def receiver():
    """The address of a webhook, and the events that it has been sent."""
    heard = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", heard
        server.shutdown()


def deliver(library):
    dispatcher = Dispatcher()
    dispatcher.turn(library.runtime)
    dispatcher.wait()


def answers(library):
    return [library.rows(name, **params) for name, params in QUESTIONS]


@pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])
def test_a_restore_into_either_database_goes_on_where_the_backup_stopped(
    mirwatch, tmp_path, configured_url, receiver, request
):
    (webhook, heard), file = receiver, tmp_path / "backup"
    other_url = "" if configured_url else request.getfixturevalue("postgres_url")
    old, new, allow = tmp_path / "old", tmp_path / "new", {"webhook_allow": "127.0.0.1"}
    with Library(old, database_url=configured_url or None, **allow) as source:
        live_in(source, webhook)
        deliver(source)
        assert mirwatch(old, "backup", file, database_url=configured_url).exit_code == 0
        before, version = (
            (rows_of(source.db, PRUNED), answers(source)),
            source.model.manifest.version,
        )
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert len(heard) == len(before[0]["events"]) > 0

    assert mirwatch(new, "restore", file, database_url=other_url).exit_code == 0

    with Library(new, database_url=other_url or None, **allow) as target:
        assert (rows_of(target.db, PRUNED), answers(target)) == before
        assert target.model.manifest.version == version + 1
        blobs.copy(target.db, "upload/example", upload := io.BytesIO())
        assert upload.getvalue() == bytes(range(256))
        heard.clear()
        hear(target, paper(105, "miR-4488 is raised in scurvy, again."))
        deliver(target)
        assert heard
        assert all("105" in json.dumps(event) for event in heard)
        assert len(rows_of(target.db)["events"]) == len(before[0]["events"]) + len(heard)
    assert mirwatch(new, "doctor", database_url=other_url).exit_code == 0


def test_a_backup_shows_one_moment_and_holds_up_no_writer(database_url, tmp_path, monkeypatch):
    with Library(tmp_path / "source", database_url=database_url) as source:
        live_in(source)
        before = rows_of(source.db, REBUILT)

        kept, pmids = backups._kept, count(1000)

        def after_a_write(table):
            papers.save(source.db, [paper(next(pmids), "miR-9")], papers.Arrival.POLL)
            return kept(table)

        with monkeypatch.context() as patch:
            patch.setattr(backups, "_kept", after_a_write)
            backups.back_up(source.db, content := io.BytesIO())
        assert len(rows_of(source.db)["records"]) > len(before["records"]) + 10

    with closing(Database(f"sqlite:///{tmp_path}/restored.db")) as target:
        backups.restore(target, content, overwrite=False)
        assert rows_of(target, REBUILT) == before


def test_memory_does_not_grow_with_the_database(database_url, tmp_path, monkeypatch):
    monkeypatch.setattr(blobs, "CHUNK_BYTES", 200_000)
    file, size = tmp_path / "backup", 20_000_000
    with closing(Database(database_url)) as db:
        db.prepare()
        blobs.put(db, "upload/large", io.BytesIO(random.Random(0).randbytes(size)))
        tracemalloc.start()
        try:
            backups.back_up_to(db, file)
            with file.open("rb") as source:
                backups.restore(db, source, overwrite=True)
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert peak < size / 3 < file.stat().st_size


def test_a_backup_that_fails_leaves_the_last_one_and_nothing_else(library, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("No space left on device")

    (folder := tmp_path / "backups").mkdir()
    (folder / "last").write_text("good")
    monkeypatch.setattr(backups.os, "fsync", full_disk)

    with pytest.raises(OSError, match="No space"):
        backups.back_up_to(library.db, folder / "last")

    assert [file.read_text() for file in folder.iterdir()] == ["good"]


def test_a_backup_replaces_no_file_unasked_and_is_never_of_nothing(mirwatch, library, tmp_path):
    home, file = library.runtime.settings.home, tmp_path / "backup"
    file.write_text("mine")

    assert "--force" in mirwatch(home, "backup", file).stderr
    assert "nothing to back up" in mirwatch(tmp_path / "typo", "backup", file, "--force").stderr
    assert "not through a server" in mirwatch(home, "backup", "-", url="http://127.0.0.1:9").stderr
    assert file.read_text() == "mine"
    assert mirwatch(home, "backup", file, "--force").exit_code == 0


def test_a_restore_overwrites_data_only_if_asked_and_never_while_it_is_in_use(
    mirwatch, backup, database_url, tmp_path
):
    def restore(*options):
        return mirwatch(tmp_path, "restore", "-", *options, stdin=backup, database_url=database_url)

    with Library(tmp_path, database_url=database_url) as library:
        before = rows_of(library.add(paper(999, "miR-21 in glioma")).db)
        assert "is running" in restore("--force").stderr
        library.db.close()
        assert "already holds data" in restore().stderr
        assert rows_of(library.db) == before
        library.db.close()

        assert restore("--force").exit_code == 0

        with library.db.read() as connection:
            assert papers.known_pmids(connection) == {*range(1, 30), 101, 102, 103, 104}


def test_a_mirwatch_that_has_only_been_started_takes_a_backup_through_a_pipe(library, backup):
    library.catch_up().db.close()
    variables = environment(library.runtime.settings.home)

    subprocess.run([*MIRWATCH, "restore", "-"], input=backup, env=variables, check=True)

    assert library.column("associations", "mirna", disease="scurvy") == ["miR-4488"]


def rewritten(backup, batches=lambda given: given, **header):
    with backup_file.read(io.BytesIO(backup)) as (old, given):
        backup_file.write(content := io.BytesIO(), replace(old, **header), batches(given))
    return content.getvalue()


def test_a_bad_backup_leaves_the_database_untouched(mirwatch, backup, database_url, tmp_path):
    rng = random.Random(0)
    spoilt = [b"", b"text", gzip.compress(b"text"), backup[:-1], backup + b"more"]
    spoilt.append(gzip.compress(gzip.decompress(backup)[:-4]))  # its writer gave up, in good order
    for place in rng.sample(range(10, len(backup)), 10):
        spoilt += [
            backup[:place],
            backup[:place] + bytes([backup[place] ^ 4]) + backup[place + 1 :],
        ]
    refusals = dict.fromkeys(spoilt, "mirwatch backup")
    refusals[rewritten(backup, revision="9999")] = "newer version"
    refusals[rewritten(backup, lambda given: [*given] * 2)] = "failed"  # found only on loading

    with Library(tmp_path, database_url=database_url) as library:
        before = rows_of(library.add(paper(999, "miR-21 in glioma")).db)
        library.db.close()
        for content, cause in refusals.items():
            result = mirwatch(
                tmp_path, "restore", "-", "--force", stdin=content, database_url=database_url
            )
            assert (result.exit_code, cause in result.stderr) == (1, True), result.output
        assert rows_of(library.db) == before
