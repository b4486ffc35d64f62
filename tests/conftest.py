import os
from pathlib import Path

import pytest
from hypothesis import settings

from mirwatch.store.database import Database

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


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
