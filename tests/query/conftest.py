import pytest

from tests.support.library import Library
from tests.support.themes import DenseSpace, themed_papers


@pytest.fixture(scope="session")
def themed(tmp_path_factory):
    """A mirwatch of four groups of miRNAs with a theme each. Tests must not change it."""
    with Library(tmp_path_factory.mktemp("themed")) as library:
        yield library.add(*themed_papers())


@pytest.fixture(scope="session")
def dense(themed):
    """Its semantic space, computed the slow way."""
    return DenseSpace(themed.model.lsi)
