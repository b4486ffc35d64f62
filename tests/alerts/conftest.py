import pytest

from tests.alerts.watching import Watcher
from tests.support.browser import browser, page  # noqa: F401


@pytest.fixture
def watcher(library):
    return Watcher(library.catch_up())
