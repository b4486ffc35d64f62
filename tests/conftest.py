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


@pytest.fixture(scope="session")
def data():
    """The folder of real abstracts, vocabularies and gold standards."""
    folder = os.environ.get("MIRWATCH_TEST_DATA")
    if not folder:
        pytest.skip("MIRWATCH_TEST_DATA does not name the folder of real data")
    return Path(folder).resolve()


@pytest.fixture
def db(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/mirwatch.db")
    database.prepare()
    yield database
    database.close()


@pytest.fixture(scope="session")
def postgres():
    """A PostgreSQL server that tests share, so they must not stop it."""
    from tests.support.servers import Postgres

    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    return postgres.create_database()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """An empty database of each kind in turn."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/either.db"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def either_db(database_url):
    """Like `db`, on each kind of database in turn."""
    database = Database(database_url)
    database.prepare()
    yield database
    database.close()


@pytest.fixture
def library(tmp_path):
    """An empty mirwatch."""
    from tests.support.library import Library

    with Library(tmp_path / "home") as library:
        yield library


@pytest.fixture(scope="session")
def to_2013(data, tmp_path_factory):
    """A mirwatch of the real papers up to 2013. Tests share it, so they must not change it."""
    from tests.support.library import Library

    with Library(tmp_path_factory.mktemp("to-2013")) as library:
        yield library.load(data / "corpus" / "mirna-to-2013.xml.gz")
