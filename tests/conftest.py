import os
from pathlib import Path

import pytest
from hypothesis import settings

from mirwatch.store.database import Database

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

# A developer's own settings must not reach the tests.
for name in [name for name in os.environ if name.startswith(("MIRWATCH_", "NCBI_"))]:
    if not name.startswith("MIRWATCH_TEST_"):
        del os.environ[name]

DATABASES = ("sqlite", "postgresql")
# The tests, by the start of their id, whose `db` or `library` is of each kind in turn.
ON_BOTH_DATABASES = (
    "tests/store/",
    "tests/tagging/test_backlog.py",
    "tests/ingest/test_client.py::test_clients_that_share_a_database",
    "tests/ingest/test_client.py::test_slots",
    "tests/modeling/test_history.py::test_deleting",
)


def pytest_generate_tests(metafunc):
    on_both = metafunc.definition.nodeid.startswith(ON_BOTH_DATABASES)
    if on_both and "database_kind" in metafunc.fixturenames:
        metafunc.parametrize("database_kind", DATABASES)


@pytest.fixture(scope="session")
def data():
    """The folder of real abstracts, vocabularies and gold standards."""
    folder = os.environ.get("MIRWATCH_TEST_DATA")
    if not folder:
        pytest.skip("MIRWATCH_TEST_DATA does not name the folder of real data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def postgres():
    """A PostgreSQL server that tests share, so they must not stop it."""
    from tests.support.servers import Postgres

    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    url = postgres.create_database()
    yield url
    postgres.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")


@pytest.fixture
def database_kind():
    """SQLite, unless the test is parametrized by this name or is among ON_BOTH_DATABASES."""
    return "sqlite"


@pytest.fixture
def configured_url(request, database_kind):
    """MIRWATCH_DATABASE_URL for an empty database of that kind: empty for SQLite."""
    return request.getfixturevalue("postgres_url") if database_kind == "postgresql" else ""


@pytest.fixture(params=DATABASES)
def database_url(request, tmp_path):
    """An empty database of each kind in turn."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/either.db"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def db(tmp_path, configured_url):
    database = Database(configured_url or f"sqlite:///{tmp_path}/mirwatch.db")
    database.prepare()
    yield database
    database.close()


@pytest.fixture
def library(tmp_path, configured_url):
    """An empty mirwatch."""
    from tests.support.library import Library

    with Library(tmp_path / "home", database_url=configured_url or None) as library:
        yield library


@pytest.fixture(scope="session")
def to_2013(data, tmp_path_factory):
    """A mirwatch of the real papers up to 2013. Tests share it, so they must not change it."""
    from tests.support.library import Library

    with Library(tmp_path_factory.mktemp("to-2013")) as library:
        yield library.load(data / "corpus" / "mirna-to-2013.xml.gz")
