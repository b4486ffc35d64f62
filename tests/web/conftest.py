import pytest

from tests.support.browser import browser, page  # noqa: F401
from tests.support.library import Library
from tests.web import shelf


@pytest.fixture(scope="module")
def stocked(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("pages")) as library:
        yield library.add(*shelf.papers())
