"""Migrations, and the data that each released version left behind."""

import json
import lzma
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.metadata import version

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect

from mirwatch.messages import Task
from mirwatch.store import jobs, migrations
from mirwatch.store.database import Database
from mirwatch.store.schema import metadata
from mirwatch_query.tasks import run_job
from tests.data.make_release import RELEASES
from tests.support.library import Library, paper
from tests.support.lived_in import hear, lasting_facts, live_in, rows_of
from tests.support.processes import environment

NEXT_MIGRATION = """
from alembic import op
from sqlalchemy import Column, Text

revision, down_revision = "next", {last!r}


def upgrade():
    op.add_column("records", Column("note", Text))
    op.execute({statement!r})
"""


@pytest.fixture
def empty(database_url):
    with closing(Database(database_url)) as db:
        yield db


@pytest.fixture
def next_version(tmp_path, monkeypatch):
    """Gives mirwatch one more migration, which adds a column and runs a statement."""

    def install(statement="UPDATE records SET note = 'migrated'"):
        scripts = shutil.copytree(migrations.SCRIPTS, tmp_path / "100% scripts")
        script = NEXT_MIGRATION.format(last=migrations.REVISIONS[-1], statement=statement)
        (scripts / "versions" / "next.py").write_text(script)
        monkeypatch.setattr(migrations, "SCRIPTS", scripts)
        monkeypatch.setattr(migrations, "REVISIONS", (*migrations.REVISIONS, "next"))

    return install


def notes(db):
    with db.read() as connection:
        return set(connection.exec_driver_sql("SELECT note FROM records").scalars())


def described(connection):
    found = inspect(connection)
    kinds = ("columns", "pk_constraint", "indexes", "unique_constraints", "foreign_keys")
    return {
        (kind, table): repr(details)
        for kind in kinds
        for (_, table), details in getattr(found, f"get_multi_{kind}")().items()
        if table in metadata.tables
    }


def test_the_listed_revisions_are_those_of_the_scripts():
    scripts = ScriptDirectory(str(migrations.SCRIPTS)).walk_revisions()

    assert tuple(each.revision for each in scripts)[::-1] == migrations.REVISIONS


def test_the_migrations_give_exactly_the_schema(empty):
    with empty.write() as connection:
        migrations.upgrade(connection, migrations.REVISIONS[-1])
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        migrated = described(connection)

        migrations.drop_all(connection)
        migrations.make_current(connection)
        assert described(connection) == migrated


def test_no_key_comes_from_a_sequence_which_a_restore_would_have_to_move():
    assert not [t.name for t in metadata.tables.values() if t.autoincrement_column is not None]


def test_many_may_start_at_once_on_an_empty_or_an_older_database(database_url, next_version):
    def start(_):
        with closing(Database(database_url)) as db:
            db.prepare()
            return db.revision()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(start, range(4))) == {migrations.REVISIONS[-1]}
        next_version()
        assert set(pool.map(start, range(4))) == {"next"}


def test_a_migration_that_fails_changes_nothing(
    mirwatch, empty, database_url, next_version, tmp_path
):
    empty.prepare()
    next_version("UPDATE absent SET note = 1")

    result = mirwatch(tmp_path, "migrate", database_url=database_url)

    assert (result.exit_code, "absent" in result.stderr) == (1, True)
    with empty.read() as connection:
        assert migrations.revision(connection) == migrations.REVISIONS[-2]
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_an_older_database_is_backed_up_as_it_is_and_migrated_on_restoring(
    mirwatch, database_url, next_version, tmp_path
):
    def command(*arguments):
        return mirwatch(tmp_path, *arguments, database_url=database_url)

    with Library(tmp_path, database_url=database_url) as library:
        live_in(library)
        facts = lasting_facts(library)
    next_version()

    assert "mirwatch migrate" in command("doctor").stdout
    assert command("backup", tmp_path / "backup").exit_code == 0
    assert f"from schema {migrations.REVISIONS[-2]} to next" in command("migrate").stdout
    assert "up to date" in command("migrate").stdout
    assert command("restore", "--force", tmp_path / "backup").exit_code == 0

    with Library(tmp_path, database_url=database_url) as library:
        assert lasting_facts(library) == facts
        assert notes(library.db) == {"migrated"}


def test_a_database_from_a_newer_version_is_refused_untouched(mirwatch, database_url, tmp_path):
    with Library(tmp_path, database_url=database_url) as library:
        library.add(paper(1, "miR-21 in glioma"))
        mirwatch(tmp_path, "backup", tmp_path / "backup", database_url=database_url)
        with library.db.write() as connection:
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
        before = rows_of(library.db)
        library.db.close()

        for command in (
            ["migrate"],
            ["status"],
            ["doctor"],
            ["restore", "--force", tmp_path / "backup"],
        ):
            result = mirwatch(tmp_path, *command, database_url=database_url)
            assert (result.exit_code, "newer version" in result.output) == (1, True), command
        assert rows_of(library.db) == before


def test_another_programs_tables_are_refused(mirwatch, empty, database_url, tmp_path):
    with empty.write() as connection:
        connection.exec_driver_sql("CREATE TABLE jobs (title TEXT)")

    result = mirwatch(tmp_path, "migrate", database_url=database_url)

    assert "did not make: jobs" in result.stderr
    assert inspect(empty.engine).get_table_names() == ["jobs"]


def test_alembic_is_not_imported_unless_there_is_something_to_migrate(tmp_path):
    code = (
        "import sys; from mirwatch.runtime import runtime; runtime().db.prepare();"
        "sys.exit('alembic' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", code], env=environment(tmp_path)).returncode == 0


def test_this_version_has_stored_its_data():
    assert (RELEASES / version("mirwatch")).is_dir(), "run python -m tests.data.make_release"


@pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
@pytest.mark.parametrize(
    ("name", "database_kind"),
    [("mirwatch.db", "sqlite"), ("backup", "sqlite"), ("backup", "postgresql")],
)
def test_the_data_of_each_release_opens_whole(mirwatch, tmp_path, release, name, configured_url):
    (tmp_path / name).write_bytes(lzma.decompress((release / f"{name}.xz").read_bytes()))
    facts = json.loads((release / "facts.json").read_text())
    command = ["restore", tmp_path / name] if name == "backup" else ["migrate"]

    assert mirwatch(tmp_path, *command, database_url=configured_url).exit_code == 0

    with Library(tmp_path, database_url=configured_url or None) as library:
        assert lasting_facts(library) == facts
        hear(library)  # no model's files are stored, so it is built from the tags
        [link] = library.rows("associations", disease="scurvy")
        assert (link["mirna"], link["papers"], link["retracted"]) == ("miR-4488", 1, 1)
        assert library.column("evidence", "pmid", mirna="miR-9") == [104]
        assert lasting_facts(library)["events"] == facts["events"]

        hear(library, paper(105, "miR-4488 is raised in scurvy, again."))
        assert len(lasting_facts(library)["events"]) > len(facts["events"])
        assert run_job(Task.QUICK_JOBS, library.runtime)
        with library.db.read() as connection:
            assert [job.state for job in jobs.recent(connection, "search", 9)] == ["done"] * 2
    assert mirwatch(tmp_path, "doctor", database_url=configured_url).exit_code == 0
