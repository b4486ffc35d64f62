"""What must be alike on SQLite and PostgreSQL."""

import io
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import select

from mirwatch.errors import MirwatchError
from mirwatch.records import Paper
from mirwatch.store import backlog, blobs, jobs, papers, schema, state
from mirwatch.store.database import Database
from mirwatch.store.papers import Arrival
from tests.support.library import Library
from tests.support.processes import run
from tests.support.servers import PASSWORD


def test_writers_take_turns(db):
    def add_one(_):
        with db.write() as connection:
            state.put(connection, "sum", (state.get(connection, "sum", int) or 0) + 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(60)))

    with db.read() as connection:
        assert state.get(connection, "sum", int) == 60


def test_a_read_sees_one_moment(db):
    with db.read() as connection:
        assert papers.count(connection) == 0
        papers.save(db, [Paper(pmid=1, title="A")], Arrival.POLL)
        assert papers.count(connection) == 0


def test_any_text_can_be_stored_and_looked_for(db):
    odd = "a\0b 100% \N{GREEK SMALL LETTER BETA} \U0001f9ec"
    papers.save(db, [Paper(pmid=1, title=odd)], Arrival.POLL)
    claim, job = backlog.claim(db), jobs.submit(db, "queue", "tag", odd, max_queued=1)

    with db.write() as connection:
        backlog.release(connection, claim, odd)
        jobs.fail(connection, job, "error", odd)

        assert connection.scalar(select(schema.untagged.c.error))[2:] == odd[2:]
        assert jobs.get(connection, job.id).error["message"] == odd
        assert papers.load(connection, [1])[1].title == odd
        assert state.get(connection, odd, int) is None
        assert jobs.get(connection, odd) is None


def test_the_largest_numbers_and_more_pmids_than_a_statement_takes(db):
    largest = Paper(pmid=999_999_999, version=999_999_999, title="A")
    papers.save(db, [largest], Arrival.POLL)

    with db.read() as connection:
        assert papers.copies(connection, [*range(66_000), largest.pmid]).keys() == {largest.pmid}
        assert papers.load(connection, [largest.pmid, 2**63 - 1]) == {largest.pmid: largest}


def test_a_file_of_several_chunks_comes_back_whole(db):
    content = random.Random(0).randbytes(blobs.CHUNK_BYTES + 1)

    blobs.put(db, "upload/a", io.BytesIO(content))
    blobs.copy(db, "upload/a", copy := io.BytesIO())

    assert copy.getvalue() == content


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (PASSWORD, "s3cret", 'password authentication failed for user "mirwatch"'),
        (PASSWORD, "a@s3cret", "write a password's @ as %40"),
        (PASSWORD, "a@b/s3cret", "write a password's @ as %40"),
        ("/postgres", "/absent?password=" + PASSWORD, 'database "absent" does not exist'),
        ("@127.0.0.1:", "@127.0.0.1:s3cret", "is not a database URL"),
    ],
)
def test_a_wrong_url_gets_one_line_without_the_password(postgres, old, new, cause):
    url = postgres.url("postgres").replace(old, new)

    with pytest.raises(MirwatchError) as refusal, closing(Database(url)) as db:
        db.prepare()

    [line] = str(refusal.value).splitlines()
    assert cause in line
    assert "s3cret" not in line
    assert PASSWORD not in line


def test_a_command_says_in_one_line_that_the_database_is_away(tmp_path):
    result = run(tmp_path, "status", database_url="postgresql://me:s3cret@127.0.0.1:9/papers")

    [line] = result.stderr.splitlines()
    assert "postgresql://me@127.0.0.1:9/papers failed" in line
    assert "refused" in line


def test_machines_with_no_token_set_agree_on_one(postgres_url, tmp_path):
    with (
        Library(tmp_path / "a", database_url=postgres_url, token=None) as first,
        Library(tmp_path / "b", database_url=postgres_url, token=None) as second,
    ):
        token = first.runtime.settings.access_token()
        assert second.web().get("/signin", query_string={"token": token}).status_code == 303
