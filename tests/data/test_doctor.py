"""`mirwatch doctor`."""

import json
import socket

import pytest
from msgspec.structs import replace
from sqlalchemy import delete, update

from infra.pubmed_standin import PubMed
from mirwatch.store import changes, papers, schema
from mirwatch.store.database import pack
from mirwatch_tagging.backlog import tag_batch
from tests.support.library import paper
from tests.support.processes import run
from tests.support.servers import PASSWORD, Redis

PAPERS = [paper(1, "miR-21 in glioma"), paper(2, "miR-9 in asthma"), paper(3, "let-7a in asthma")]


@pytest.fixture
def failures(mirwatch, tmp_path):
    """What is wrong, by check."""

    def examine(*options, **settings):
        result = mirwatch(tmp_path / "home", "doctor", "--format", "json", *options, **settings)
        findings = json.loads(result.stdout[result.stdout.index("[\n") :])
        failed = {each["check"]: each["detail"] for each in findings if each["state"] == "failed"}
        assert result.exit_code == bool(failed)
        assert "s3cret" not in result.output
        return failed

    return examine


@pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])
def test_all_is_well_even_with_changes_on_their_way(mirwatch, library, configured_url, tmp_path):
    library.add(*PAPERS)
    papers.save(library.db, [paper(1, "miR-9 in glioma"), paper(4, "miR-9")], papers.Arrival.POLL)
    papers.delete_as_of(library.db, {2: 1}, "")
    tag_batch(library.runtime)
    papers.save(library.db, [paper(5, "miR-9")], papers.Arrival.POLL)
    papers.delete_as_of(library.db, {3: 1}, "")

    with PubMed() as pubmed, Redis() as redis, socket.create_server(("127.0.0.1", 0)) as listener:
        urls = {"database_url": configured_url, "redis_url": redis.url, "eutils_url": pubmed.url}
        mail = {"smtp_host": "127.0.0.1", "smtp_port": listener.getsockname()[1]}
        result = mirwatch(tmp_path / "home", "doctor", poll=1, **urls | mail)

    assert result.exit_code == 0
    assert [line.split()[1] for line in result.stdout.splitlines()] == ["ok"] * 9
    assert PASSWORD not in result.output
    assert len(pubmed.requests) == 1


def test_a_new_folder_is_well_and_gets_no_database(failures, tmp_path):
    assert failures() == {}
    assert failures(poll=1).keys() == {"pubmed"}
    assert not list(tmp_path.rglob("*.db"))


def test_a_misspelt_or_invalid_setting_is_named_without_its_value(failures):
    found = failures(MIRWATCH_TOKN="s3cret", MIRWATCH_NCBI_API_KEY="s3cret", port="s3cret")

    assert "MIRWATCH_TOKN is not a setting; did you mean MIRWATCH_TOKEN?" in found["variables"]
    assert "did you mean NCBI_API_KEY?" in found["variables"]
    assert "MIRWATCH_PORT" in found["settings"]
    assert "Unknown species" in failures(species="dragons")["settings"]


def test_each_failed_connection_is_named_without_its_secret(failures, library, postgres):
    with Redis() as redis:
        found = failures(
            redis_url=redis.url.replace(PASSWORD, "s3cret"),
            database_url=postgres.url("postgres").replace(PASSWORD, "s3cret"),
        )
    assert "password" in found["redis"]
    assert "password authentication failed" in found["database"]

    found = failures(redis_url=redis.url, poll=1, NCBI_API_KEY="s3cret")
    assert "cannot be reached" in found["redis"]
    assert "cannot be reached" in found["pubmed"]
    assert "SMTP_HOST" in failures(smtp_host="127.0.0.1", smtp_port=redis.port)["mail"]
    for url in ("redis://:s3cret/x@127.0.0.1:9", "reddis://:s3cret@127.0.0.1:9"):
        assert "MIRWATCH_REDIS_URL" in failures(redis_url=url)["redis"]


def test_a_wrong_count_is_found_and_a_rebuild_mends_it(failures, library):
    with library.add(*PAPERS).db.write() as connection:  # behind the change log's back
        tags_id = changes.current_ids(connection, [1])[1]
        tags = changes.load_tags(connection, [tags_id])[tags_id]
        body = pack(replace(tags, diseases=[], terms="other"))
        connection.execute(update(schema.tags).where(schema.tags.c.id == tags_id).values(body=body))

    assert "miscounts its term counts, disease sums, associations" in failures()["model"]
    assert failures("--rebuild") == {}
    assert library.catch_up().rows("associations", disease="glioma") == []


def test_a_damaged_model_is_found(failures, library):
    part = library.add(*PAPERS).model.manifest.parts[-1]
    (library.runtime.archive.folder / part.name).unlink()

    assert "damaged or missing" in failures()["model"]


def test_a_query_with_nothing_running_rebuilds_a_damaged_model(library):
    library.add(*PAPERS)
    for file in library.runtime.archive.folder.iterdir():
        file.unlink()

    result = run(library.runtime.settings.home, "associations", "glioma", "--format", "json")

    assert [row["mirna"] for row in json.loads(result.stdout)["rows"]] == ["miR-21"]
    assert "Rebuilding" in result.stderr


@pytest.mark.parametrize(
    ("table", "fault"),
    [
        (schema.records, "3 listed without a record, 3 tagged but no longer stored"),
        (schema.papers, "3 stored without being listed"),
        (schema.current_tags, "3 neither tagged nor queued"),
        (schema.tags, "3 with their tags missing"),
    ],
)
def test_lost_rows_are_found(failures, library, table, fault):
    with library.add(*PAPERS).db.write() as connection:
        connection.execute(delete(table))

    assert fault in failures()["papers"]


def test_a_damaged_database_file_is_found(failures, library):
    library.add(*PAPERS).db.close()
    with library.db.file.open("r+b") as file:
        file.seek(2 * 16384)
        file.write(bytes(16384))

    assert failures().keys() == {"database"}
