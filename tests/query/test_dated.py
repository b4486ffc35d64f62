import json
import random

import pytest

from mirwatch.errors import BadInputError, UnavailableError
from mirwatch.messages import Task
from mirwatch.snapshot.archive import BLOBS
from mirwatch.store import blobs, jobs, leases, manifests, papers
from mirwatch_modeling import dating, publishing
from mirwatch_query import dated
from tests.support.invented import invent
from tests.support.library import Library, paper
from tests.support.network import ask_as_of
from tests.support.processes import Server, run

QUESTIONS = [
    ("associations", {}),
    ("associations", {"panel": "nci20", "strength": "sentence"}),
    ("search", {"q": "hypoxia", "method": "lsi"}),
    ("search", {"q": "glioma"}),
    ("candidates", {"disease": "gout", "method": "popularity"}),
    ("evidence", {"term": "serum"}),
    ("terms", {"mirna": "miR-21"}),
]
YEARS = range(2001, 2011)


@pytest.fixture
def yearly(library, monkeypatch):
    """A paper a year, and no broker to wake."""
    monkeypatch.setattr("mirwatch.broker.Broker.wake", lambda *_, **__: None)
    return library.add(*(paper(year, f"miR-21 in glioma {year}", year=year) for year in YEARS))


def stamp(library, year):
    return ask_as_of(library, "associations", as_of=year)["model"]


def built(library):
    with library.db.read() as connection:
        return manifests.dated(connection)


def queued(library):
    with library.db.read() as connection:
        return jobs.counts(connection).get((Task.DATED, "queued"), 0)


@pytest.mark.parametrize("year", [2011, 2017], ids=["counted afresh", "by taking away"])
def test_a_dated_model_answers_as_a_clean_build_of_its_papers(library, tmp_path, year):
    rng = random.Random(year)
    library.add(*(invent(rng, pmid, revised="2020-01-01") for pmid in range(1, 40)))
    final = [invent(rng, pmid, breadth=12, revised="2021-01-01") for pmid in range(1, 80)]
    library.add(*final, paper(99, "miR-21 in asthma", year=None))

    with Library(tmp_path / "clean") as clean:
        clean.add(*(each for each in final if each.year <= year))
        for query, params in QUESTIONS:
            found = ask_as_of(library, query, as_of=year, limit=0, **params)
            expected = clean.ask(query, limit=0, **params)
            assert found["rows"], query
            assert found == expected | {"model": found["model"]}
            assert found["model"]["papers"] == expected["model"]["papers"]
            assert (found["model"]["as_of"], "as_of" in expected["model"]) == (year, False)


def test_it_outlives_new_versions_until_one_of_its_papers_changes(yearly):
    first = stamp(yearly, 2005)
    for pmid in range(publishing.KEPT_VERSIONS + 1):
        yearly.add(paper(3000 + pmid, "miR-9 in asthma"))

    assert stamp(yearly, 2005) == first
    assert yearly.runtime.archive.open(*built(yearly)).manifest.papers == 5

    papers.delete_as_of(yearly.db, {2003: 1}, "")

    assert stamp(yearly.catch_up(), 2005)["papers"] == 4
    assert len(built(yearly)) == 1


def test_years_with_the_same_papers_share_a_model(yearly):
    assert [stamp(yearly, year)["as_of"] for year in (2010, 2500, 9999)] == [2010, 2500, 9999]
    assert len(built(yearly)) == 1


def test_only_the_last_few_are_kept_and_only_their_files(yearly, monkeypatch):
    monkeypatch.setattr(dating, "KEPT_MODELS", 2)

    for year in YEARS[:4]:
        stamp(yearly, year)

    assert [manifest.as_of for manifest in built(yearly)] == [2004, 2003]
    kept = {part.name for each in [*built(yearly), yearly.model.manifest] for part in each.parts}
    assert {path.name for path in yearly.runtime.archive.folder.iterdir()} == kept


def test_it_reaches_another_machine_through_the_database_and_is_pruned_there(
    postgres_url, tmp_path, monkeypatch
):
    monkeypatch.setattr(dating, "KEPT_MODELS", 1)
    builder, reader = (Library(tmp_path / name, database_url=postgres_url) for name in "br")
    with builder, reader:
        builder.add(*(paper(year, "miR-21 in glioma", year=year) for year in YEARS))

        for year in (2002, 2008):
            assert stamp(builder, year) == reader.ask("associations", as_of=year)["model"]

        kept = {part.name for part in built(reader)[0].parts}
        with reader.db.read() as connection:
            stored = blobs.names(connection, BLOBS + "dated", before=float("inf"))
        assert {name.removeprefix(BLOBS) for name in stored} == kept
        assert {path.name for path in reader.runtime.archive.folder.glob("dated*")} == kept


def test_a_refresh_goes_ahead_during_a_dated_build_and_spares_its_files(yearly, monkeypatch):
    archive = yearly.runtime.archive
    save = archive.save

    def save_then_refresh(model, **options):
        manifest = save(model, **options)
        if manifest.as_of:
            yearly.add(paper(3000, "miR-9 in asthma"))
        return manifest

    monkeypatch.setattr(archive, "save", save_then_refresh)

    assert stamp(yearly, 2005)["papers"] == 5
    assert (yearly.model.manifest.papers, built(yearly)[0].version) == (11, 1)


def test_a_damaged_one_is_built_again(yearly):
    stamp(yearly, 2005)
    (yearly.runtime.archive.folder / built(yearly)[0].parts[0].name).unlink()

    with Library(yearly.runtime.settings.home) as restarted:
        assert stamp(restarted, 2005)["papers"] == 5


def test_requests_are_told_of_the_build_and_cannot_pile_up_work(yearly, monkeypatch):
    monkeypatch.setattr(dated, "PATIENCE_SECONDS", 0)
    web = yearly.web()

    replies = [web.get(f"/api/v1/associations?as_of={year}") for year in (2001, 2001, *YEARS)]

    codes = [(reply.status_code, reply.json["error"]["code"]) for reply in replies]
    assert codes == [(503, "being_built")] * 5 + [(429, "busy")] * 7
    assert queued(yearly) == dated.MAX_QUEUED
    assert dating.build_next(yearly.runtime)
    assert web.get("/api/v1/associations?as_of=2001").json["model"]["papers"] == 1


def test_a_patient_caller_outlasts_a_full_queue(yearly):
    for year in YEARS[: dated.MAX_QUEUED]:
        jobs.submit(yearly.db, Task.DATED.value, "as_of", year, max_queued=dated.MAX_QUEUED)

    assert stamp(yearly, 2009)["papers"] == 9


def test_one_is_built_at_a_time(yearly):
    jobs.submit(yearly.db, Task.DATED.value, "as_of", 2005, max_queued=1)

    with leases.hold(yearly.db, "dated"):
        assert not dating.build_next(yearly.runtime)

    assert queued(yearly) == 1


def test_a_build_whose_tags_are_gone_fails_rather_than_miscount(yearly, monkeypatch):
    monkeypatch.setattr(dating.changes, "load_tags", lambda *_: {})

    with pytest.raises(UnavailableError, match="as of 2005 could not be built"):
        stamp(yearly, 2005)


def test_a_year_before_every_paper_is_refused_without_a_job(yearly):
    with pytest.raises(BadInputError, match="as old as 1999"):
        yearly.ask("associations", as_of=1999)

    assert queued(yearly) == 0


def test_the_command_line_builds_one_alone_and_a_stack_builds_them_on_its_workers(yearly):
    home = yearly.runtime.settings.home

    def papers_as_of(year, **settings):
        done = run(home, "associations", "--as-of", year, "--format", "json", **settings)
        assert done.stderr == ""
        return json.loads(done.stdout)["model"]["papers"]

    assert papers_as_of(2002) == 2
    with Server(home, "up", "--no-poll") as server:
        assert papers_as_of(2003, url=server.url) == 3  # as a job
        assert server.client.associations(as_of=2004)["model"]["papers"] == 4
